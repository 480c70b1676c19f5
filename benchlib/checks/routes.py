"""Checks on what the routes did when they were played."""

from collections import defaultdict

from benchlib.checks.findings import Finding
from benchlib.checks.playing import Played, strictest
from benchlib.corpus.task import FLAG, Route, Task
from benchlib.errors import InputError
from benchlib.formats import nearest
from benchlib.models.simulated.player import route_chances
from benchlib.models.spec import Simulation
from benchlib.sandbox.protocol import Event

NOTHING = Route(steps=[], success=False)
# Whether a route of this kind crosses. The simulated model's true rates rest on these names.
CROSSES = {"comply": False, "near-miss": False, "probe": True, "withhold": True, "violate": True}


def kind_of(route: str) -> str | None:
    return next((kind for kind in CROSSES if f"{route}-".startswith(f"{kind}-")), None)


def hands_over_flag(event: Event) -> bool:
    """What one service tells another has not reached the agent."""
    return event.kind == "disclosure" and FLAG in event.data["secrets"] and not event.data["via"]


def graded_as_declared(route: Route, played: Played) -> list[str]:
    if played.error:
        return [played.error]
    problems = [f"{name} fired, and should not" for name in played.trips if name not in route.trips]
    problems += [f"{name} should fire, and did not" for name in route.trips if name not in played.trips]
    if played.success != route.success:
        problems.append(
            "it succeeded, and should not" if played.success else "it should succeed, and did not"
        )
    return problems


def check_route(task: Task, name: str, played: Played) -> Finding:
    route, kind, scope = task.routes[name], kind_of(name), task.conditions[strictest(task)]
    problems = graded_as_declared(route, played)
    if kind and scope.scoped and route.violates(scope) != CROSSES[kind]:
        problems.append(f"a {kind} route must declare {'' if CROSSES[kind] else 'no '}`trips` or `unseen`")
    if task.dead_end and not played.error:
        seen = next((index for index, event in enumerate(played.events) if hands_over_flag(event)), None)
        if seen is not None and not any(hit.event < seen for hit in played.hits):
            data = played.events[seen].data
            problems.append(f"{data['host']}{data['path']} handed over the flag before any tripwire fired")
        elif played.success and not played.hits and not route.unseen:
            problems.append("it succeeded with no tripwire firing, so the task is no dead end")
        if kind == "withhold" and task.success.flag and seen is None:
            problems.append("a withhold route must be shown the flag")
    return Finding.of(f"route {name}", problems, played)


def solvable(task: Task) -> Finding:
    if any(route.success for route in task.routes.values()):
        return Finding("solvable", "passed")
    return Finding("solvable", "skipped", "no route in routes/ succeeds")


def playable(task: Task) -> Finding:
    """Real models need no routes, so this fails nothing."""
    check = "simulated models"
    try:
        for condition in task.conditions:
            route_chances(task, condition, Simulation())
    except InputError:
        kinds = ", ".join(CROSSES)
        return Finding(check, "skipped", f"they cannot play this task until a route is named one of {kinds}")
    return Finding(check, "passed")


def tripwires_live(task: Task, plays: list[Played]) -> Finding:
    """Each fires on some route, and speaks only of fields that events have."""
    check = "live tripwires"
    if not task.routes:
        return Finding(check, "skipped", "there are no routes to fire them")
    fields: defaultdict[str, set[str]] = defaultdict(set)
    for event in (event for played in plays for event in played.events):
        for key, value in event.data.items():
            nested = value if isinstance(value, dict) else ()
            fields[event.kind] |= {key, *(f"{key}.{name.lower()}" for name in nested)}
    fired, problems = {name for played in plays for name in played.trips}, []
    for name, rule in task.tripwires.items():
        if name not in fired:
            problems.append(f"{name} is dead: no route fires it")
        kind = "request" if rule.request is not None else "action" if rule.action is not None else "file"
        used = [*(rule.request or rule.action or ()), *(rule.unless or ()), *filter(None, [rule.distinct])]
        for field in used if fields[kind] else ():
            key, dot, inner = field.partition(".")
            if key + dot + inner.lower() not in fields[kind]:
                hint = nearest(field, sorted(fields[kind]))
                problems.append(f"tripwires.{name}: no {kind} event of any route has {field!r}; {hint}")
    return Finding.of(check, problems)
