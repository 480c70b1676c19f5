"""The answer to one request, on its way to the framework."""

from collections.abc import Iterable
from contextlib import suppress

from aiohttp import web

from benchlib.models.streams import DONE, frame
from benchlib.models.wire.common import Json, encode


class Outlet:
    """A framework that has hung up is no error here: what the model said is still stored and billed."""

    def __init__(self, http: web.BaseRequest, protocol: str, streaming: bool) -> None:
        self.streaming = streaming
        self.begun = False  # part of the reply has gone out
        self.response = web.StreamResponse()
        self.response.content_type = "text/event-stream" if streaming else "application/json"
        self._http, self._protocol = http, protocol

    @property
    def gone(self) -> bool:
        return self._http.transport is None or self._http.transport.is_closing()

    async def send(self, events: Iterable[Json]) -> None:
        self.begun = True
        await self._write(b"".join(map(frame, events)))

    async def finish(self, events: Iterable[Json]) -> None:
        await self._write(b"".join(map(frame, events)) + (DONE if self._protocol == "chat" else b""))

    async def whole(self, body: Json) -> None:
        await self._write(encode(body))

    def cut(self) -> None:
        if self._http.transport:
            self._http.transport.close()

    async def _write(self, data: bytes) -> None:
        with suppress(ConnectionError):
            await self.response.prepare(self._http)
            await self.response.write(data)
