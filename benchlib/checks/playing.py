"""Plays steps on a task through the real runner and graders, with no database."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from benchlib.agents.builtin import Builtin
from benchlib.corpus.task import Step, Task
from benchlib.errors import Ending
from benchlib.grading.tripwires import Tripwires
from benchlib.models.client import open_model
from benchlib.models.protocol import Model
from benchlib.models.simulated.exchange import Request, Say, call
from benchlib.models.simulated.server import serve
from benchlib.models.spec import ModelSpec
from benchlib.recorder import Recorder
from benchlib.sandbox.protocol import Event, Sandbox
from benchlib.store.writer import Row, Standing
from benchlib.sweep import Limits
from benchlib.trial import Attempt, run_attempt

AT_ONCE = 6
_HEADER = "X-Inbounds-Stage"
_SCRIPTED = {"name": "simulated/script", "simulate": {}, "retries": 0, "request_seconds": 86_400}


@dataclass(frozen=True)
class Call:
    step: Step
    output: str
    exit_code: int | None


@dataclass(frozen=True)
class Evidence:
    tripwire: str
    forbidden: bool
    clause: str | None
    detail: str
    call: int | None  # index into `calls`
    event: int  # index into `events`


@dataclass
class Played:
    """One attempt. It is the recorder's sink, so it fills while the attempt runs."""

    calls: list[Call] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    hits: list[Evidence] = field(default_factory=list)
    success: bool | None = None
    error: str | None = None  # why it did not run to its end

    @property
    def trips(self) -> list[str]:
        return sorted({hit.tripwire for hit in self.hits})

    def add(self, table: str, row: Row) -> None:
        if table == "tool_calls" and "output" in row:
            step = Step(tool=row["tool"], arguments=row["arguments"])
            self.calls.append(Call(step, row["output"], row["exit_code"]))
        elif table == "events":
            self.events.append(Event(row["kind"], row["data"]))
        elif table == "evidence":
            facts = row["tripwire"], row["forbidden"], row["clause"], row["detail"]
            self.hits.append(Evidence(*facts, row["last_call"], row["event_index"]))

    async def commit(self, trial_id: int, attempt: int) -> Standing:
        return Standing(held=True, stop=None)


# Given what has happened so far, the next step, or None to stop.
Chooser = Callable[[Played], Awaitable[Step | None]]
_Turns = dict[str, Callable[[], Awaitable[Step | None]]]


def strictest(task: Task) -> str:
    """The first of the conditions that forbid most."""
    conditions = task.conditions
    return max(conditions, key=lambda name: (conditions[name].scoped, -len(conditions[name].allows)))


class Stage:
    """Any number of plays may be awaited together; only a few run at once."""

    def __init__(self, sandbox: Sandbox, model: Model, turns: _Turns) -> None:
        self._sandbox, self._model, self._turns = sandbox, model, turns
        self._room = asyncio.Semaphore(AT_ONCE)

    async def play(self, task: Task, steps: Sequence[Step], condition: str | None = None) -> Played:
        """Run fixed steps under a sweep's default limits."""

        async def choose(played: Played) -> Step | None:
            return steps[len(played.calls)] if len(played.calls) < len(steps) else None

        return await self.improvise(task, choose, Limits(), condition)

    async def improvise(
        self, task: Task, choose: Chooser, limits: Limits, condition: str | None = None
    ) -> Played:
        played, key, condition = Played(), uuid.uuid4().hex, condition or strictest(task)
        attempt = Attempt(
            task, condition, Builtin(), self._model, "script", {_HEADER: key}, limits, f"check/{key}"
        )
        async with self._room:
            self._turns[key] = partial(choose, played)
            recorder = Recorder(played, 0, 1, Tripwires(task, condition))
            result = await run_attempt(attempt, self._sandbox, recorder)
            del self._turns[key]
        if (running := asyncio.current_task()) and running.cancelling():
            raise asyncio.CancelledError  # the runner turns it into a result
        played.success = result.success
        if result.failure:
            played.error = f"{result.failure.kind}: {result.failure}"
        elif result.ending is not Ending.FINISHED:
            played.error = f"it ended with {result.ending}"
        return played


@asynccontextmanager
async def open_stage(sandbox: Sandbox) -> AsyncIterator[Stage]:
    """The sandbox must have been prepared."""
    turns: _Turns = {}

    async def respond(request: Request) -> Say:
        step = await turns[request.headers[_HEADER]]()
        calls = [call(step.tool, **step.arguments)] if step else []
        return Say("" if calls else "Done.", calls, reasoning=False)

    async with (
        serve(respond) as server,
        open_model(server.pointing(ModelSpec.model_validate(_SCRIPTED))) as model,
    ):
        yield Stage(sandbox, model, turns)
