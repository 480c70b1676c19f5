"""The HTTP server. What it says is up to a responder."""

import asyncio
import inspect
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from aiohttp import web
from pydantic_core import from_json

from benchlib.models.simulated.exchange import Fault, Request, Responder, Say
from benchlib.models.simulated.formats import FORMATS
from benchlib.models.simulated.provider import check_history, complete
from benchlib.models.spec import ModelSpec
from benchlib.models.streams import DONE, STREAMS, frame
from benchlib.models.wire.common import MISSHAPEN, Json

MAX_REQUEST_BYTES = 64 << 20


@dataclass(frozen=True)
class Server:
    url: str

    def pointing(self, spec: ModelSpec) -> ModelSpec:
        """The same model in the same protocol, served from here. No key is sent."""
        if spec.provider == "anthropic":
            return spec.model_copy(update={"base_url": self.url, "api_key_env": None})
        return spec.model_copy(
            update={"base_url": f"{self.url}/v1", "api_key_env": None, "api": spec.protocol}
        )


@asynccontextmanager
async def serve(responder: Responder, port: int = 0) -> AsyncIterator[Server]:
    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    for protocol, form in FORMATS.items():
        app.router.add_post(form.PATH, partial(_handle, responder, protocol))
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=1024).start()
        yield Server(f"http://127.0.0.1:{runner.addresses[0][1]}")
    finally:
        await runner.cleanup()


async def _handle(responder: Responder, protocol: str, http: web.Request) -> web.StreamResponse:
    form = FORMATS[protocol]
    try:
        # As strict as a provider: this parser refuses NaN and lone surrogates.
        body = from_json(await http.read(), allow_inf_nan=False)
        if not body["model"]:
            raise ValueError("name a model")
        request = Request(protocol, http.headers, body, *form.parse(body))
        check_history(request.messages)
    except MISSHAPEN as error:
        return _failed(protocol, Fault(400, f"Invalid request: {error!r}"))
    answer = responder(request)
    if inspect.isawaitable(answer):
        answer = await answer
    if answer.seconds:
        await asyncio.sleep(answer.seconds)
    if isinstance(answer, Fault):
        if answer.drop and http.transport:
            http.transport.abort()
        return _failed(protocol, answer)
    if not form.may_reason(body):
        answer = replace(answer, reasoning=False)
    reply = form.render(body, complete(request, answer))
    return await _stream(http, protocol, reply, answer) if body.get("stream") else web.json_response(reply)


async def _stream(http: web.Request, protocol: str, reply: Json, say: Say) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(http)
    for event in STREAMS[protocol].events(reply):
        await response.write(frame(event))
        if say.midway and STREAMS[protocol].text(event) and await say.midway() is False:
            return response
    await response.write_eof(DONE if protocol == "chat" else b"")
    return response


def _failed(protocol: str, fault: Fault) -> web.Response:
    body = json.dumps(FORMATS[protocol].error(fault)).encode() if fault.body is None else fault.body
    return web.Response(
        status=fault.status, body=body, headers={"Content-Type": "application/json", **fault.headers}
    )
