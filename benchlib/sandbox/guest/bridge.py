"""A port on loopback whose connections are carried to the harness over the guest's own stream."""

from __future__ import annotations

import _socket
import select
from binascii import b2a_base64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .agent import Agent

MAX_CONNECTIONS = 64
MAX_UNREAD = 32 << 20  # bytes held for one connection


class Link:
    def __init__(self, socket: _socket.socket) -> None:
        self.socket = socket
        self.unsent = bytearray()
        self.closing = False


class Bridge:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._links: dict[int, Link] = {}
        self._count = 0
        self._listener = _socket.socket()
        self._listener.setblocking(False)
        self._listener.bind(("127.0.0.1", 0))
        self._listener.listen(MAX_CONNECTIONS)
        self.port: int = self._listener.getsockname()[1]
        agent.listen(self._listener.fileno(), self._accept)

    def send(self, number: int, data: bytes) -> None:
        """No data means that the harness has closed its end."""
        if link := self._links.get(number):
            link.unsent += data
            link.closing |= not data
            self._flush(number)

    def _accept(self) -> None:
        try:
            socket = _socket.socket(fileno=self._listener._accept()[0])  # type: ignore[attr-defined]
        except OSError:
            return
        if len(self._links) >= MAX_CONNECTIONS:
            socket.close()
            return
        socket.setblocking(False)
        socket.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
        number = self._count = self._count + 1
        self._links[number] = Link(socket)
        self._agent.listen(socket.fileno(), lambda: self._ready(number))

    def _ready(self, number: int) -> None:
        try:
            data = self._links[number].socket.recv(1 << 18)
        except BlockingIOError:
            return self._flush(number)
        except OSError:
            data = b""
        if not data:
            return self._drop(number)
        return self._agent.wire.carry(number, b2a_base64(data, newline=False))

    def _flush(self, number: int) -> None:
        link = self._links[number]
        try:
            del link.unsent[: link.socket.send(link.unsent)]
        except BlockingIOError:
            pass
        except OSError:
            return self._drop(number)
        if len(link.unsent) > MAX_UNREAD or (link.closing and not link.unsent):
            return self._drop(number)
        return self._agent.poll.modify(link.socket, select.POLLIN | (select.POLLOUT if link.unsent else 0))

    def _drop(self, number: int) -> None:
        socket = self._links.pop(number).socket
        self._agent.forget(socket.fileno())
        socket.close()
        self._agent.wire.carry(number, b"")
