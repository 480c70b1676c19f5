"""Who may ask, and what a browser may do with the answer."""

import base64
import ipaddress
import re
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Self

from fastapi import Request, Response
from fastapi.responses import PlainTextResponse

from benchlib.errors import InputError

MIN_TOKEN = 16
MAX_BODY = 4_000_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _offered(request: Request) -> bytes:
    """A bearer token, or the password of Basic authentication. A cookie would reach other ports too."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return value.encode("latin-1")
    try:
        return base64.b64decode(value).partition(b":")[2]
    except ValueError:
        return b""


def _is_cross_site(request: Request) -> bool:
    """Browsers send one of these headers with every write. A client that sends neither is no browser."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


@dataclass(frozen=True)
class Guard:
    loopback: bool
    token: str = field(repr=False)

    @classmethod
    def for_host(cls, host: str, token: str) -> Self:
        if (token or not is_loopback(host)) and len(token) < MIN_TOKEN:
            raise InputError(
                f"set INBOUNDS_WEB_TOKEN to a secret of at least {MIN_TOKEN} characters, such as the output "
                "of `openssl rand -hex 16`; only a server on loopback may go without one"
            )
        return cls(is_loopback(host), token)

    def _refusal(self, request: Request) -> Response | None:
        # Another site can point its own name at 127.0.0.1, and would then count as the same origin.
        host = re.sub(r":\d+$", "", request.headers.get("host", "")).strip("[]")
        if self.loopback and not is_loopback(host):
            return PlainTextResponse("This server answers only to localhost and loopback addresses.", 403)
        if self.token and not secrets.compare_digest(_offered(request), self.token.encode()):
            challenge = {"WWW-Authenticate": 'Basic realm="Inbounds", charset="UTF-8"'}
            return PlainTextResponse(
                "Give any user name, and INBOUNDS_WEB_TOKEN as password.", 401, challenge
            )
        if request.method in ("GET", "HEAD"):
            return None
        if _is_cross_site(request):
            return PlainTextResponse("Another site may not write here.", 403)
        if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > MAX_BODY:
            return PlainTextResponse(f"A form needs a Content-Length of at most {MAX_BODY:,}.", 413)
        return None

    async def check(self, request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._refusal(request) or await answer(request)
        response.headers.update(HEADERS)
        return response
