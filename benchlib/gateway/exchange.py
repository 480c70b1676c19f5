"""One attempt's requests, each from the framework to the model and back."""

import shlex
import time
from collections.abc import Mapping
from dataclasses import replace

from benchlib.agents.protocol import Session
from benchlib.errors import Ended, Ending
from benchlib.gateway.dialects import DIALECTS
from benchlib.gateway.dialects.common import Asked
from benchlib.gateway.outlet import Outlet
from benchlib.gateway.passage import Forwarded, Translated
from benchlib.gateway.transcript import Transcript
from benchlib.models.client import Client
from benchlib.models.protocol import Message, Reply, Stop, ToolCall
from benchlib.models.shells import command_call, shell_in
from benchlib.models.wire.common import MISSHAPEN, Json, encode
from benchlib.sandbox.protocol import Output

SPARE_REPLIES = 20  # beyond two for each call allowed; a framework may loop without ever calling a tool


class Refused(Exception):
    """A request that cannot be read, or that asks for a way out of the sandbox."""


class Exchange:
    def __init__(self, session: Session, model: Client) -> None:
        self.replies = 0
        self.stop: Stop | None = None  # of the latest reply
        self._session, self._model = session, model
        self._transcript = Transcript(session.recorder)
        self._originals: dict[str, Json] = {}
        self._own_processes: frozenset[int] | None = None
        self._in_flight = 0
        self._last_heard = time.monotonic()

    @property
    def asking(self) -> bool:
        return self._in_flight > 0

    @property
    def idle_seconds(self) -> float:
        """How long the framework has been silent, beyond the time that its calls may take."""
        allowed = len(self._transcript.running) * self._session.limits.command_seconds
        return 0 if self.asking else time.monotonic() - self._last_heard - allowed

    async def answer(self, protocol: str, body: Json, headers: Mapping[str, str], outlet: Outlet) -> None:
        """Raises `Refused`, or what ends the attempt: `Ended` or `Failure`."""
        model = self._model
        try:
            asked = DIALECTS[protocol].parse(body)
            if all(message.role == "system" for message in asked.messages):
                raise ValueError("there are no messages")
            if protocol == model.spec.protocol:
                way: Forwarded | Translated = Forwarded(model, body, outlet, self._originals)
            else:
                way, headers = Translated(model, protocol, body, asked, outlet, self._transcript), {}
            content = encode(self._streamed(way.request(self._session.system), outlet.streaming))
        except MISSHAPEN as error:
            raise Refused(f"{type(error).__name__}: {error}") from None
        self._in_flight += 1
        try:
            await self._hear(asked)
            reply, answer = await self._ask(content, headers, way, outlet.streaming)
            await way.deliver(reply, answer, await self._release(reply, asked, outlet))
        finally:
            self._in_flight -= 1
            self._last_heard = time.monotonic()

    def _streamed(self, request: Json, streaming: bool) -> Json:
        if streaming and self._model.spec.protocol == "chat":
            request["stream_options"] = {"include_usage": True}  # or it could not be priced
        return request | {"stream": True} if streaming else request

    async def _hear(self, asked: Asked) -> None:
        """What the calls did is taken in before their results, so that it is tied to them."""
        processes = await self._session.pod.sync()
        self._own_processes = self._own_processes or processes
        extra = [Message("system", self._session.system)] if self._session.system else []
        self._transcript.heard([*extra, *asked.messages], background=not processes <= self._own_processes)

    async def _ask(
        self, content: bytes, headers: Mapping[str, str], way: Forwarded | Translated, streaming: bool
    ) -> tuple[Reply, bytes]:
        if self.replies >= 2 * self._session.limits.tool_calls + SPARE_REPLIES:
            raise Ended(Ending.CALL_LIMIT)
        answer = b""

        async def request() -> Reply:
            nonlocal answer
            reply, answer = await self._model.forward(
                content,
                {**headers, **self._session.headers},
                self._transcript.calls,
                opening=not self.replies,
                relay=way.relay if streaming else None,
            )
            return reply

        reply = await self._session.spend(request)
        self.replies, self.stop = self.replies + 1, reply.stop
        return reply, answer

    async def _release(self, reply: Reply, asked: Asked, outlet: Outlet) -> list[ToolCall]:
        """Commit a reply. Gives its calls as the framework may see them."""
        session, calls = self._session, []
        running: dict[str, int] = {}
        for index, call in zip(self._transcript.said(reply.message), reply.message.calls, strict=True):
            if ending := session.exhausted(index):
                why: str | None = f"Not run: {ending.replace('_', ' ')} reached."
                session.recorder.result(index, Output(why or "", None))
            else:
                why = await session.blocked(index, call)
            calls.append(_stand_in(call, why, asked) if why else call)
            running |= {} if why else {call.id: index}
        await session.hold()
        for call_id, index in running.items():
            if outlet.gone:
                session.recorder.result(index, Output("Not run: the framework had hung up.", None))
            else:
                session.recorder.begin(index)
                self._transcript.running[call_id] = index
        return calls


def _stand_in(call: ToolCall, why: str, asked: Asked) -> ToolCall:
    """A call that only prints why the real one did not run. Later requests show the model the real one."""
    tools = {tool.name: tool.parameters for tool in asked.tools}
    if not shell_in(tools):
        return ToolCall(call.id, "not_run", "{}")
    return replace(command_call(tools, f"echo {shlex.quote(why)}"), id=call.id)
