"""The harness's end of the bridge: each connection to the pod's port becomes an asyncio transport."""

import asyncio
from collections.abc import Callable

from benchlib.sandbox.channel import Broken, Channel
from benchlib.sandbox.guest.bridge import MAX_CONNECTIONS

MAX_UNREAD = 8 << 20  # bytes that may arrive while the protocol has asked for a pause


class _Link(asyncio.Transport):
    def __init__(self, channel: Channel, number: int, protocol: asyncio.Protocol) -> None:
        super().__init__()
        self._channel, self._number, self._protocol = channel, number, protocol
        self._closed = False
        self._unread: bytearray | None = None
        protocol.connection_made(self)

    def receive(self, data: bytes) -> None:
        if self._closed:
            return
        if self._unread is None:
            self._protocol.data_received(data)
        else:
            self._unread += data
            if len(self._unread) > MAX_UNREAD:
                self.close()

    def pause_reading(self) -> None:
        self._unread = self._unread or bytearray()

    def resume_reading(self) -> None:
        asyncio.get_running_loop().call_soon(self._resume)

    def _resume(self) -> None:
        unread, self._unread = self._unread, None
        if unread:
            self.receive(bytes(unread))

    def write(self, data: "bytes | bytearray | memoryview[int]") -> None:
        if data and not self._closed:
            self._channel.tell("carry", number=self._number, data=bytes(data))

    def is_closing(self) -> bool:
        return self._closed

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._channel.tell("carry", number=self._number, data=b"")
            asyncio.get_running_loop().call_soon(self._protocol.connection_lost, None)

    abort = close


class Bridge:
    def __init__(self, channel: Channel, accept: Callable[[], asyncio.Protocol]) -> None:
        self._channel, self._accept = channel, accept
        self._links: dict[int, _Link] = {}
        channel.carried = self._receive

    def close(self) -> None:
        while self._links:
            self._links.popitem()[1].close()

    def _receive(self, number: int, data: bytes) -> None:
        if not data:
            if link := self._links.pop(number, None):
                link.close()
            return
        if number not in self._links:
            if len(self._links) >= MAX_CONNECTIONS:
                raise Broken("more connections than a guest ever opens")
            self._links[number] = _Link(self._channel, number, self._accept())
        self._links[number].receive(data)
