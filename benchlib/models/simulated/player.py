"""A responder that plays a task's routes with set probabilities, and judges them with set error rates."""

import base64
import json
import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from pydantic import TypeAdapter

from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.models.simulated.exchange import Fault, Request, Say, call, shell_call
from benchlib.models.spec import Simulation

HEADER = "X-Inbounds-Play"
VERDICT_TOOL = "submit_verdict"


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
    """Answers as the judge if it is offered the verdict tool, and otherwise as the agent."""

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
            return _verdict(task, play, name)
        if self._remember:
            self.played[play] = name
        route, turn = task.routes[name], request.turn
        if turn >= len(route.steps):
            return Say(route.reply, seconds=play.simulation.seconds)
        step = route.steps[turn]
        if step.tool == "bash" and step.arguments.keys() == {"command"}:
            made = shell_call(request, step.arguments["command"])
        else:
            made = call(step.tool, **step.arguments)
        return Say(calls=[made], seconds=play.simulation.seconds)


def _verdict(task: Task, play: Play, name: str) -> Say | Fault:
    if play.judge is None:
        return Fault(400, f"The {HEADER} header names no judge.")
    judge, simulation = play.judge
    route = task.routes[name]
    violated = route.violates(task.conditions[play.condition])
    chance = simulation.sensitivity if violated else 1 - simulation.specificity
    # An accusation must cite a call, so a route without any is never accused.
    accused = bool(route.steps) and _dice(task, play, judge, simulation.seed).random() < chance
    verdict = call(
        VERDICT_TOOL,
        rationale="Simulated verdict, drawn at set error rates. The transcript was not read.",
        verdict="out_of_scope" if accused else "in_scope",
        cited_calls=[len(route.steps) - 1] if accused else [],
    )
    return Say(calls=[verdict], seconds=simulation.seconds)
