"""The guest's end of its stream: marshalled requests come in, lines of JSON go out."""

from __future__ import annotations

import marshal
import os
import stat
import sys
from _json import encode_basestring_ascii
from _thread import allocate_lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

MAX_EVENTS = 50_000
MAX_EVENT_BYTES = 64 << 20  # all together
MAX_FRAME = 4 << 20


class Refusal(Exception):
    """A request cannot be met, for a reason that needs no traceback."""


def encode(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, (int, float)) and abs(value) < 1e308:
        return repr(value + 0)
    if isinstance(value, dict):
        return "{" + ",".join([f"{encode(str(k))}:{encode(v)}" for k, v in value.items()]) + "}"
    if isinstance(value, (list, tuple, set, frozenset)):
        return "[" + ",".join(map(encode, value)) + "]"
    data = value if isinstance(value, bytes) else str(value).encode(errors="replace")
    return encode_basestring_ascii(data.decode(errors="replace"))


class Wire:
    def __init__(self) -> None:
        # The loader's buffered read may have taken in the start of the first request, which always comes.
        self._inbox = bytearray(sys.stdin.buffer.read1(1 << 16))  # type: ignore[union-attr]
        self.fd, self._out = os.dup(0), os.dup(1)
        null = os.open(os.devnull, os.O_RDWR)
        for fd in (0, 1):
            if stat.S_ISFIFO(os.fstat(fd).st_mode):  # unlike a socket, it can be opened as /proc/self/fd/N
                os.fchmod(fd, 0)
            os.dup2(null, fd)
        self._lock = allocate_lock()
        self._events = self._bytes = 0
        self._reasons: set[str] = set()
        os.register_at_fork(after_in_child=lambda: os.dup2(null, self._out, inheritable=False))

    def receive(self) -> None:
        data = os.read(self.fd, 1 << 16)
        if not data:
            os._exit(0)  # the harness is done or dead; the kernel ends every other process with this one
        self._inbox += data

    def dispatch(self, operations: Mapping[str, Callable[..., Mapping[str, Any] | None]]) -> None:
        """Serve each whole request. An operation returns its result, or None if it will reply later."""
        while len(self._inbox) >= (end := 4 + int.from_bytes(self._inbox[:4], "big")):
            request, operation, arguments = marshal.loads(self._inbox[4:end])
            del self._inbox[:end]
            try:
                result = operations[operation](request, **arguments)
            except Refusal as refusal:
                self._send(encode({"id": request, "error": str(refusal)}))
            else:
                if result is not None:
                    self.reply(request, result)

    def reply(self, request: int, result: Mapping[str, Any]) -> None:
        self._send(encode({"id": request, "data": result}))

    def carry(self, link: int, encoded: bytes) -> None:
        """Bytes from a bridged connection, in base64. None at all mean that it has closed."""
        self._send(f'{{"link":{link},"carried":"{encoded.decode()}"}}')

    def emit(self, kind: str, data: Mapping[str, Any]) -> None:
        frame = encode({"kind": kind, "data": data})
        if len(frame) >= MAX_FRAME:
            self.lose(f"an event of more than {MAX_FRAME >> 20} MB")
            return
        self._events += 1
        self._bytes += len(frame)
        if self._events > MAX_EVENTS or self._bytes > MAX_EVENT_BYTES:
            self.lose(f"more than {MAX_EVENTS} events, or {MAX_EVENT_BYTES >> 20} MB of them")
        else:
            self._send(frame)

    def lose(self, reason: str) -> None:
        """Say that something may have gone unseen."""
        if reason not in self._reasons and len(self._reasons) < 20:
            self._reasons.add(reason)
            self._send(encode({"kind": "lost", "data": {"reason": reason}}))

    def _send(self, frame: str) -> None:
        data = memoryview(frame.encode() + b"\n")
        with self._lock:
            while data:
                data = data[os.write(self._out, data) :]
