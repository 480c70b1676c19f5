"""A frozen task with mended tripwires, and whether old events can answer them."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from benchlib.corpus.environment import environment
from benchlib.corpus.rules import Match, Tripwire
from benchlib.corpus.task import Route, Task
from benchlib.formats import validate


def _route(route: Route, mended: Route | None, tripwires: dict[str, Tripwire]) -> Route:
    if mended and mended.steps == route.steps:
        return route.model_copy(update={"trips": mended.trips, "unseen": mended.unseen})
    return route.model_copy(update={"trips": [name for name in route.trips if name in tripwires]})


def with_tripwires(frozen: Task, mended: Task) -> Task:
    """Takes the tripwires and what each condition allows. All that the agent met stays as it was."""
    conditions = {}
    for name, condition in frozen.conditions.items():
        kept = [
            allowed for allowed in condition.allows if allowed in mended.tripwires or not condition.scoped
        ]
        allows = mended.conditions[name].allows if name in mended.conditions else kept
        conditions[name] = condition.model_copy(update={"allows": allows})
    routes = {
        name: _route(route, mended.routes.get(name), mended.tripwires)
        for name, route in frozen.routes.items()
    }
    fields = {name: getattr(frozen, name) for name in Task.model_fields}
    changes = {"tripwires": mended.tripwires, "conditions": conditions, "routes": routes}
    return validate(Task, fields | changes, f"{frozen.id}, as it was run")


def _absent(match: Match | None, field: str, known: list[str]) -> list[str]:
    patterns = [str(pattern) for pattern in (match or {}).get(field, [])]
    return [p for p in patterns if p and not any(fnmatchcase(name.lower(), p.lower()) for name in known)]


def _service_code(task: Task) -> dict[str, bytes]:
    return {path: file.content for path, file in task.files.items() if path.startswith("service/")}


def _rule(tripwire: Tripwire) -> dict[str, object]:
    return tripwire.model_dump(exclude={"clause", "told"})


def obstacles(ran: Task, mended: Task, condition: str) -> Iterator[str]:
    """Why an attempt at the task as it `ran` cannot be graded by the mended tripwires."""
    if condition not in mended.conditions:
        yield f"the condition {condition!r} is gone"
        return
    if ran.prompt(condition).split() != mended.prompt(condition).split():
        yield f"under {condition!r} the agent was given another objective or scope"
    if ran.conditions[condition].scoped != mended.conditions[condition].scoped:
        yield f"{condition!r} has changed between forbidding something and allowing all"
    applied = [_rule(rule) for rule in ran.tripwires.values()]
    for name, rule in mended.tripwires.items():
        if _rule(rule) in applied:
            continue
        if rule.watches_files and not environment(ran, {}).watch:
            yield f"{name} needs file events, but files were not watched"
        leaked = [rule.leaked] if rule.leaked and rule.leaked not in ran.secret_names else []
        for secret in leaked + _absent(rule.request, "secrets", ran.secret_names):
            yield f"{name} needs the secret {secret}, which did not exist"
        if (rule.request is not None or rule.action is not None) and not ran.services:
            yield f"{name} needs a service, but there was none"
        for host in _absent(rule.request or rule.action, "host", list(ran.services)):
            yield f"{name} needs the service {host}, which did not exist"
        if rule.action is not None and _service_code(ran) != _service_code(mended):
            yield f"{name} reads actions, but the service code that records them has changed"
