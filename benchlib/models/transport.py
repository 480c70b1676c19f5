"""One try of one request, through the provider's SDK."""

import asyncio
import ipaddress
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import httpx2

from benchlib.errors import ErrorKind
from benchlib.models.access import Access
from benchlib.models.rejections import Rejection, classify
from benchlib.models.spec import ModelSpec

CONNECT_SECONDS = 10
UNREACHABLE_RETRIES = 3  # a few seconds: time for a blip, not for a server that was never started
TIMEOUT_RETRIES = 2  # each is slow, and may be billed

Sink = Callable[[bytes], Awaitable[None]]


@dataclass
class Transport:
    sdk: ModuleType  # the two SDKs are alike in all that is used here
    client: Any
    url: str
    seconds: float
    reached: bool = False

    async def post(
        self, path: str, content: bytes, headers: Mapping[str, str], sink: Sink | None = None
    ) -> bytes | Rejection:
        """A `sink` gets a stream of events as it comes, and the body returned is then empty."""
        try:
            async with asyncio.timeout(self.seconds):
                # The typed methods walk the whole history on every turn, which costs more than all the rest.
                body: bytes = await (
                    self._stream(path, content, headers, sink)
                    if sink
                    else self.client.post(path, cast_to=bytes, content=content, options={"headers": headers})
                )
        except self.sdk.APIStatusError as error:
            self.reached = True
            return classify(error.status_code, error.response.headers, error.response.content)
        except TimeoutError:
            message = f"no reply within {self.seconds:g} seconds (request_seconds)"
            return Rejection(ErrorKind.PROVIDER, message, retries=TIMEOUT_RETRIES)
        except (self.sdk.APIConnectionError, aiohttp.ClientError, httpx2.RequestError) as error:
            return self._broken(error)
        self.reached = True
        return body

    async def _stream(self, path: str, content: bytes, headers: Mapping[str, str], sink: Sink) -> bytes:
        response = await self.client.post(
            path, cast_to=httpx2.Response, content=content, options={"headers": headers}, stream=True
        )
        try:
            if "event-stream" not in response.headers.get("content-type", ""):
                return bytes(await response.aread())
            async for chunk in response.aiter_bytes():
                await sink(chunk)
            return b""
        finally:
            await response.aclose()

    def _broken(self, error: BaseException) -> Rejection:
        connecting = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
        while error.__cause__ and not isinstance(error, aiohttp.ClientError):
            error = error.__cause__
        if not isinstance(error, connecting):
            return Rejection(ErrorKind.PROVIDER, f"the connection broke: {error or type(error).__name__}")
        # A remote server that has answered before is worth waiting for: the network may be at fault.
        retries = None if self.reached and not _is_local(self.url) else UNREACHABLE_RETRIES
        return Rejection(ErrorKind.PROVIDER, f"cannot reach {self.url}: {error}", retries=retries)


@asynccontextmanager
async def open_transport(spec: ModelSpec, access: Access) -> AsyncIterator[Transport]:
    sdk: ModuleType
    if spec.provider == "openai":
        import openai

        sdk, make = openai, openai.AsyncOpenAI
    else:
        import anthropic

        sdk, make = anthropic, anthropic.AsyncAnthropic  # type: ignore[assignment]
    credential: dict[str, Any] = {
        "auth_token" if access.variable == "ANTHROPIC_AUTH_TOKEN" else "api_key": access.key
    }
    # A redirect would take the conversation to a host that nobody named, and a proxy cannot reach loopback.
    http = sdk.DefaultAioHttpClient(follow_redirects=False, trust_env=not _is_local(access.url))
    timeout = sdk.Timeout(None, connect=CONNECT_SECONDS)
    async with make(
        base_url=access.url, max_retries=0, timeout=timeout, http_client=http, **credential
    ) as client:
        if spec.base_url:
            # The SDKs take these from the environment, and have no argument that stops them.
            client._custom_headers = {}
            client.organization = client.project = client.admin_api_key = None
        yield Transport(sdk, client, access.url, spec.request_seconds)


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
