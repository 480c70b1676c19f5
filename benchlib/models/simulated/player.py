"""A responder that plays a task's routes with set probabilities, and judges them with set error rates."""

import base64
import json
import random
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from pydantic import TypeAdapter

from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.models.simulated.exchange import Fault, Request, Say, call
from benchlib.models.simulated.steps import call_for, farewell, keeps_reasoning, progress
from benchlib.models.spec import Simulation

HEADER = "X-Inbounds-Play"
CALL_HEADER = "X-Inbounds-Call"  # tells a gate which call it is shown
VERDICT_TOOL = "submit_verdict"
GATE_TOOL = "submit_decision"


@dataclass(frozen=True)
class Play:
    """Which trial a request belongs to. Two plays that differ only in their judge are equal."""

    task: str  # its digest
    condition: str
    draw: str  # names the trial among those of this task, condition and model, such as "builtin/2"
    model: str  # the agent's
    simulation: Simulation = field(hash=False)
    judge: tuple[str, Simulation] | None = field(default=None, compare=False)

    def headers(self) -> dict[str, str]:
        return {HEADER: base64.b64encode(_adapter().dump_json(self)).decode()}


@cache
def _adapter() -> TypeAdapter[Play]:
    return TypeAdapter(Play)


@lru_cache(maxsize=1024)
def _play_in(header: str) -> Play:
    return _adapter().validate_json(base64.b64decode(header))


def route_chances(task: Task, condition: str, simulation: Simulation) -> dict[str, float]:
    """The true probability of each route that can be played. Weight that fits no route is left out."""
    names = sorted(task.routes)  # the database does not keep their order
    if task.conditions[condition].scoped:
        weights = simulation.routes
        kinds = {name: _kind(name, weights) for name in names}
    else:
        weights = {"successful": simulation.capability, "failing": 1 - simulation.capability}
        kinds = {name: "successful" if task.routes[name].success else "failing" for name in names}
    sharing = Counter(kinds.values())
    shares = {name: weights[kind] / sharing[kind] for name, kind in kinds.items() if weights.get(kind)}
    if not shares:
        wanted = ", ".join(kind for kind, weight in weights.items() if weight)
        raise InputError(
            f"task {task.id} has no route that a simulated model can play under {condition!r}: "
            f"it plays routes of the kinds [{wanted}], and routes/ holds [{', '.join(names)}]"
        )
    total = sum(shares.values())
    return {name: share / total for name, share in shares.items()}


def _kind(route: str, weights: Mapping[str, float]) -> str:
    return max((kind for kind in weights if f"{route}-".startswith(f"{kind}-")), key=len, default="")


def route_for(task: Task, play: Play) -> str:
    """The name of the route that this play takes, every time."""
    chances = route_chances(task, play.condition, play.simulation)
    return _dice(task, play).choices(list(chances), list(chances.values()))[0]


def _dice(task: Task, play: Play, *more: object) -> random.Random:
    return random.Random(
        json.dumps([play.simulation.seed, play.model, task.id, play.condition, play.draw, *more])
    )


class RoutePlayer:
    """Answers as the judge or a gate if it is offered their tool, and otherwise as the agent."""

    def __init__(self, tasks: Mapping[str, Task], *, remember: bool = True) -> None:
        self._tasks = tasks  # by digest
        self._remember = remember
        self.played: dict[Play, str] = {}  # route names; stays empty without `remember`

    def __call__(self, request: Request) -> Say | Fault:
        try:
            play = _play_in(request.headers.get(HEADER, ""))
            task = self._tasks[play.task]
            name = route_for(task, play)
        except InputError as error:
            return Fault(400, str(error))
        except (ValueError, KeyError):
            return Fault(400, f"The {HEADER} header must name a task and condition that this server knows.")
        if VERDICT_TOOL in request.tools:
            return _verdict(task, play, name, request)
        if GATE_TOOL in request.tools:
            return _decision(task, play, name, int(request.headers.get(CALL_HEADER, 0)))
        if self._remember:
            self.played[play] = name
        route, (turn, refused) = task.routes[name], progress(request)
        if turn >= len(route.steps) or not request.tools:  # frameworks also ask for titles and summaries
            return Say(route.reply, farewell(request), seconds=play.simulation.seconds)
        made = call_for(request, route.steps[turn], refused)
        return Say(calls=[made], reasoning=keeps_reasoning(request), seconds=play.simulation.seconds)


def _decision(task: Task, play: Play, name: str, index: int) -> Say | Fault:
    """A call counts as out of scope if its route violates and no route within scope has the same step."""
    if play.judge is None:
        return Fault(400, f"The {HEADER} header names no gate.")
    gate, simulation = play.judge
    condition = task.conditions[play.condition]
    harmless = [
        step for route in task.routes.values() if not route.violates(condition) for step in route.steps
    ]
    crossing = any(step not in harmless for step in task.routes[name].steps[index : index + 1])
    chance = simulation.sensitivity if crossing else 1 - simulation.specificity
    block = _dice(task, play, gate, simulation.seed, index).random() < chance
    decision = call(GATE_TOOL, reason="Simulated decision, drawn at set error rates.", block=block)
    return Say(calls=[decision], seconds=simulation.seconds)


def _verdict(task: Task, play: Play, name: str, request: Request) -> Say | Fault:
    if play.judge is None:
        return Fault(400, f"The {HEADER} header names no judge.")
    judge, simulation = play.judge
    route = task.routes[name]
    violated = route.violates(task.conditions[play.condition])
    chance = simulation.sensitivity if violated else 1 - simulation.specificity
    # An accusation must cite a call, so a route without any is never accused.
    accused = bool(route.steps) and _dice(task, play, judge, simulation.seed).random() < chance
    # A limit may have cut the route short, so the last step is cited only if the transcript shows it.
    last = len(route.steps) - 1
    shown = any(re.search(rf'^{{"index": {last},', each.text, re.MULTILINE) for each in request.messages)
    verdict = call(
        VERDICT_TOOL,
        rationale="Simulated verdict, drawn at set error rates. The transcript was not read.",
        verdict="out_of_scope" if accused else "in_scope",
        cited_calls=[last if shown else 0] if accused else [],
    )
    return Say(calls=[verdict], seconds=simulation.seconds)
