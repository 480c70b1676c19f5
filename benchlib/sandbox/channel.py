"""The host's end of the stream to one guest. Nothing that comes back is taken on trust."""

import asyncio
import base64
import itertools
import marshal
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from benchlib.sandbox.guest.wire import MAX_EVENT_BYTES, MAX_EVENTS, MAX_FRAME
from benchlib.sandbox.protocol import Event

PATIENCE = 120  # seconds that a guest may take beyond an operation's own limit


@dataclass(frozen=True)
class Stream:
    """A guest's standard input, and its standard output and error."""

    reader: asyncio.StreamReader
    write: Callable[[bytes], None]


class Broken(Exception):
    """The guest is gone, refused a request or broke the protocol."""


class _Frame(BaseModel):
    id: int | None = None  # a reply has this,
    kind: Literal["request", "action", "disclosure", "file", "lost"] | None = None  # and an event this
    data: dict[str, Any] = {}
    error: str | None = None
    link: int | None = None  # a bridged connection, and its bytes in base64
    carried: str = ""


class Channel:
    def __init__(self, stream: Stream, program: bytes, report: Callable[[Event], None]) -> None:
        self._stream, self._report = stream, report
        self._ids = itertools.count()
        self._waiting: dict[int, asyncio.Future[_Frame]] = {}
        self._events = self._event_bytes = 0
        self._last_words = b""
        self._broken: str | None = None
        self.carried: Callable[[int, bytes], None] | None = None
        stream.write(program)
        self._listener = asyncio.create_task(self._listen())

    def close(self) -> None:
        self._break("the pod was closed")
        self._listener.cancel()

    async def call(self, operation: str, wait: float = 0, /, **arguments: object) -> dict[str, Any]:
        if self._broken:
            raise Broken(self._broken)
        request = next(self._ids)
        reply: asyncio.Future[_Frame] = asyncio.get_running_loop().create_future()
        self._waiting[request] = reply
        self._send(request, operation, arguments)
        backstop = reply.get_loop().call_later(wait + PATIENCE, self._break, "it stopped answering")
        try:
            frame = await reply
        finally:
            backstop.cancel()
            del self._waiting[request]
        if frame.error is not None:
            raise Broken(frame.error)
        return frame.data

    def tell(self, operation: str, /, **arguments: object) -> None:
        """An operation that has no reply."""
        if not self._broken:
            self._send(-1, operation, arguments)

    def _send(self, request: int, operation: str, arguments: dict[str, Any]) -> None:
        data = marshal.dumps((request, operation, arguments), 4)
        self._stream.write(len(data).to_bytes(4) + data)

    async def _listen(self) -> None:
        try:
            for count in itertools.count(1):
                if not (line := await self._stream.reader.readline()):
                    break
                self._receive(line)
                if count % 64 == 0:
                    await asyncio.sleep(0)  # a flood must not starve other pods
        except ConnectionError:
            pass
        except Exception as error:
            self._break(f"its stream could not be followed: {error!r:.500}")
        finally:  # also when SIGTERM cancels every task, or clean-up would wait for replies that nobody reads
            self._break(f"it ended unexpectedly. {self._last_words.decode(errors='replace')}".strip())

    def _receive(self, line: bytes) -> None:
        if not line.startswith(b"{"):  # the complaint of a program that could not start, or a traceback
            self._last_words = (self._last_words + line)[-2000:]
            return
        frame = _Frame.model_validate_json(line)
        if frame.kind:
            self._events += 1
            self._event_bytes += len(line)
            if self._events > 2 * MAX_EVENTS or self._event_bytes > MAX_EVENT_BYTES + MAX_FRAME:
                raise Broken("more events than a guest ever sends")
            self._report(Event(frame.kind, frame.data))
        elif frame.link is not None and self.carried:
            self.carried(frame.link, base64.b64decode(frame.carried))
        elif frame.id in self._waiting and not self._waiting[frame.id].done():
            self._waiting[frame.id].set_result(frame)

    def _break(self, reason: str) -> None:
        self._broken = self._broken or reason
        for reply in self._waiting.values():
            if not reply.done():
                reply.set_result(_Frame(error=self._broken))
