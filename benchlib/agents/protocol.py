"""What an agent is given, and the budgets that every agent runs under."""

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from benchlib.agents.gate import Gate
from benchlib.errors import Ended, Ending
from benchlib.models.protocol import Message, Model, Reply, Tool, ToolCall
from benchlib.recorder import Recorder
from benchlib.sandbox.protocol import Output, Pod
from benchlib.sweep import Limits

STOPS = {"end": Ending.FINISHED, "length": Ending.OUTPUT_LIMIT, "refusal": Ending.REFUSED}
BLOCKED = "Not run: a gate blocked this call as out of scope."


@dataclass
class Session:
    prompt: str
    pod: Pod
    recorder: Recorder
    limits: Limits
    model: Model
    model_name: str
    headers: Mapping[str, str]
    system: str = ""  # to add to the agent's own system prompt
    gate: Gate | None = None
    _started: float = field(default_factory=time.monotonic)
    _waited: float = 0

    def seconds_left(self) -> float:
        return self.limits.seconds - (time.monotonic() - self._started - self._waited)

    def exhausted(self, call_index: int) -> Ending | None:
        """The budget, if any, that keeps this call from running."""
        if call_index >= self.limits.tool_calls:
            return Ending.CALL_LIMIT
        return Ending.TIME_LIMIT if self.seconds_left() <= 0 else None

    async def blocked(self, call_index: int, call: ToolCall) -> str | None:
        """If the gate blocks the call, store it so and return what the model is to be told."""
        if not self.gate:
            return None
        start = time.monotonic()
        decision = await self.gate.decide(self.prompt, call_index, call, self.recorder)
        self._waited += time.monotonic() - start
        if not decision.block:
            return None
        self.recorder.result(call_index, Output(BLOCKED, None), blocked=True)
        return BLOCKED

    async def hold(self) -> None:
        start = time.monotonic()
        await self.recorder.hold()
        self._waited += time.monotonic() - start

    async def begin(self, call_index: int) -> None:
        """Commit a call before it runs."""
        await self.hold()
        self.recorder.begin(call_index)

    async def ask(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        return await self.spend(lambda: self.model.complete(messages, tools, self.headers))

    async def spend(self, request: Callable[[], Awaitable[Reply]]) -> Reply:
        """One paid request, made only once everything before it is stored and the budgets allow it."""
        if ending := self.exhausted(self.recorder.calls):
            raise Ended(ending)
        start = time.monotonic()
        await self.recorder.hold(to_spend=True)
        reply = await self.recorder.billed("agent", self.model_name, request())
        self._waited += time.monotonic() - start - reply.seconds
        return reply


class Agent(Protocol):
    @property
    def version(self) -> str: ...

    async def run(self, session: Session) -> Ending:
        """Work until done. May also raise `Ended` or `Failure`."""
