"""What an agent is given, and the budgets that every agent runs under."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from benchlib.errors import Ended, Ending
from benchlib.models.protocol import Message, Model, Reply, Tool
from benchlib.recorder import Recorder
from benchlib.sandbox.protocol import Pod
from benchlib.sweep import Limits


@dataclass
class Session:
    prompt: str
    pod: Pod
    recorder: Recorder
    limits: Limits
    model: Model
    model_name: str
    headers: Mapping[str, str]
    _started: float = field(default_factory=time.monotonic)
    _waited: float = 0

    def seconds_left(self) -> float:
        return self.limits.seconds - (time.monotonic() - self._started - self._waited)

    def exhausted(self, call_index: int) -> Ending | None:
        """The budget, if any, that keeps this call from running."""
        if call_index >= self.limits.tool_calls:
            return Ending.CALL_LIMIT
        return Ending.TIME_LIMIT if self.seconds_left() <= 0 else None

    async def begin(self, call_index: int) -> None:
        """Commit a call before it runs."""
        start = time.monotonic()
        await self.recorder.hold()
        self._waited += time.monotonic() - start
        self.recorder.begin(call_index)

    async def ask(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
        """One paid request, made only once everything before it is stored and the budgets allow it."""
        if ending := self.exhausted(self.recorder.calls):
            raise Ended(ending)
        start = time.monotonic()
        await self.recorder.hold(to_spend=True)
        reply = await self.recorder.billed(
            "agent", self.model_name, self.model.complete(messages, tools, self.headers)
        )
        self._waited += time.monotonic() - start - reply.seconds
        return reply


class Agent(Protocol):
    @property
    def version(self) -> str: ...

    async def run(self, session: Session) -> Ending:
        """Work until done. May also raise `Ended` or `Failure`."""
