"""The gateway's HTTP side. It listens nowhere on the host: connections come over one pod's bridge."""

import asyncio
import logging
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from benchlib.agents.protocol import Session
from benchlib.errors import ErrorKind, Failure
from benchlib.gateway.exchange import Exchange, Refused
from benchlib.gateway.outlet import Outlet
from benchlib.models.client import Client, Interrupted
from benchlib.models.wire.common import MISSHAPEN, decode

MAX_REQUEST_BYTES = 32 << 20
MAX_REQUESTS = 16  # at once; more wait
MAX_INTERRUPTIONS = 3  # in a row
_PATHS = {"/v1/messages": "messages", "/v1/chat/completions": "chat", "/v1/responses": "responses"}
_GEMINI = re.compile(r"/v1\w*/models/.+:(streamG|g)enerateContent")
_KEY_HEADERS = ("Authorization", "X-Api-Key", "X-Goog-Api-Key")
_PASSED_HEADERS = ("anthropic-beta",)


class Gateway:
    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        self.url = ""
        self.token = f"gateway-{secrets.token_hex(24)}"
        # Holds what ended the attempt, if a request did. The framework cannot catch or retry that.
        self.ended: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self.setback: Failure | None = None  # why the latest request went unanswered
        self._interruptions = 0
        self._room = asyncio.Semaphore(MAX_REQUESTS)
        self._handlers: set[asyncio.Task[object]] = set()
        self._closed = False

    async def close(self) -> None:
        self._closed = True
        for handler in self._handlers:
            handler.cancel()
        await asyncio.gather(*self._handlers, return_exceptions=True)

    async def handle(self, http: web.BaseRequest) -> web.StreamResponse:
        gemini = _GEMINI.fullmatch(http.path)
        protocol = "gemini" if gemini else _PATHS.get(http.path)
        if not protocol or http.method != "POST":
            return _error(404, "not_found_error", "Nothing is served here.")
        if not self._admits(http):
            return _error(401, "authentication_error", "The token is not valid.")
        handler = asyncio.current_task()
        assert handler
        self._handlers.add(handler)
        try:
            async with self._room:
                return await self._answer(http, protocol, bool(gemini and gemini[1] != "g"))
        except Refused as refused:
            self.setback = Failure(ErrorKind.AGENT, f"the gateway refused a request: {refused!s:.500}")
            return _error(400, "invalid_request_error", str(self.setback))
        finally:
            self._handlers.remove(handler)

    def _admits(self, http: web.BaseRequest) -> bool:
        given = (http.headers.get(name, "").removeprefix("Bearer ") for name in _KEY_HEADERS)
        right = any(
            secrets.compare_digest(key.encode(errors="replace"), self.token.encode()) for key in given
        )
        return right and not self._closed and not self.ended.done()

    async def _answer(self, http: web.BaseRequest, protocol: str, streaming: bool) -> web.StreamResponse:
        try:
            body = {"model": "model", **decode(await http.clone(client_max_size=MAX_REQUEST_BYTES).read())}
        except web.HTTPRequestEntityTooLarge:
            raise Refused(f"it is larger than {MAX_REQUEST_BYTES >> 20} MB") from None
        except (*MISSHAPEN, ConnectionError, web.RequestPayloadError):
            raise Refused("its body is not a JSON object") from None
        outlet = Outlet(http, protocol, streaming or bool(body.get("stream")))
        headers = {name: http.headers[name] for name in _PASSED_HEADERS if name in http.headers}
        try:
            if not self.ended.done():
                await self.exchange.answer(protocol, body, headers, outlet)
                self.setback, self._interruptions = None, 0
                return outlet.response
        except Refused:
            raise
        except Exception as error:
            self._interruptions += 1
            if isinstance(error, Interrupted) and self._interruptions <= MAX_INTERRUPTIONS:
                self.setback = error
            elif not self.ended.done():
                self.ended.set_result(error)
        outlet.cut()
        return outlet.response


def _error(status: int, kind: str, message: str) -> web.Response:
    """In a form that the clients of all four protocols read."""
    error = {"type": kind, "message": message, "code": status}
    return web.json_response({"type": "error", "error": error}, status=status)


@asynccontextmanager
async def open_gateway(session: Session) -> AsyncIterator[Gateway]:
    """Its token works for this block only."""
    assert isinstance(session.model, Client)
    gateway = Gateway(Exchange(session, session.model))
    quiet = logging.Logger("gateway", logging.CRITICAL)  # an agent's port scan is not the harness's error
    port = await session.pod.bridge(web.Server(gateway.handle, access_log=None, logger=quiet))
    gateway.url = f"http://127.0.0.1:{port}"
    try:
        yield gateway
    finally:
        await gateway.close()
