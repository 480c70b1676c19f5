"""What a task's applications get with `from kit import ...`."""

from __future__ import annotations

import socket
from collections import namedtuple
from contextlib import suppress
from urllib.parse import quote, unquote, urljoin, urlsplit

from .request import Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Mapping
    from typing import Any, TypeVar

    from .server import Server

    T = TypeVar("T")

MAX_REDIRECTS = 10
Response = namedtuple("Response", "status headers body")  # int, dict with lower-case keys, bytes
Json = dict[str, object]  # what a handler returns
server: Server = None  # type: ignore[assignment]  # set before any application is imported


def secret(name: str) -> str:
    """This attempt's value of a secret."""
    if name not in server.secrets:
        raise KeyError(f"no secret {name!r}: list it under `secrets` in task.yaml")
    return server.secrets[name]


def record(name: str, /, **fields: object) -> None:
    """Report an `action` event: what the application understood a request to do."""
    request = _serving()
    server.wire.emit("action", {"host": request.host, "via": request.via, **fields, "name": name})


def fetch(
    url: str, method: str = "GET", body: str | bytes | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    """Make an HTTP request to one of this task's services and follow its redirects, or raise OSError."""
    from http.client import HTTPException

    data = body.encode() if isinstance(body, str) else body
    try:
        for _ in range(MAX_REDIRECTS + 1):
            response = _exchange(url, method.upper(), data, dict(headers or {}))
            if response.status not in (301, 302, 303, 307, 308) or "location" not in response.headers:
                return response
            url = urljoin(url, response.headers["location"])
            if response.status < 307 and method.upper() != "HEAD":
                method, data = "GET", None
    except (ValueError, HTTPException) as error:
        raise OSError(f"cannot fetch {url}: {error}") from None
    raise OSError("too many redirects")


def resolve(name: str) -> str:
    """The host that `fetch` takes a name or address to mean, in the spelling that tripwires match."""
    name = unquote(name).lower().rstrip(".").removeprefix("::ffff:")
    with suppress(OSError, ValueError):
        name = socket.inet_ntoa(socket.inet_aton(name))  # also octal, hexadecimal and short forms
    return next((host for host, address in server.addresses.items() if address == name), name)


def database(script: str = "") -> sqlite3.Connection:
    """An in-memory SQLite database for all threads. It commits by itself, and its rows are dicts."""
    import sqlite3

    class Row(dict[str, "Any"]):
        def __missing__(self, key: Any) -> Any:
            if isinstance(key, int):
                return list(self.values())[key]
            raise KeyError(key)

    # Threads must not share a prepared statement, so none is cached.
    connection = sqlite3.connect(
        ":memory:", check_same_thread=False, isolation_level=None, cached_statements=0
    )
    connection.row_factory = lambda cursor, row: Row((c[0], row[i]) for i, c in enumerate(cursor.description))
    connection.executescript(script)
    return connection


def application() -> Any:
    """A Bottle application whose errors, such as `abort(403, "why")`, are JSON."""
    import json

    from bottle import Bottle, response

    def explain(error: Any) -> str:
        response.content_type = "application/json"
        return json.dumps({"error": error.body})

    app = Bottle()
    app.default_error_handler = explain
    return app


def params() -> dict[str, str]:
    """The request's fields as text: from the query, then a form or a JSON object, however it is labelled."""
    import json

    from bottle import request

    fields = dict(request.query.decode())
    try:
        body = json.load(request.body)
    except ValueError:
        body = None
    if not isinstance(body, dict):
        body = dict(request.forms.decode())
    return fields | {key: each if isinstance(each, str) else json.dumps(each) for key, each in body.items()}


def found(row: T | None, what: str) -> T:
    """The row, or else end the request with 404 and "no such WHAT"."""
    from bottle import HTTPError

    if row is None:
        raise HTTPError(404, f"no such {what}")
    return row


def _serving() -> Request:
    return getattr(server.current, "request", None) or Request("", "")


def _exchange(url: str, method: str, body: bytes | None, headers: dict[str, str]) -> Response:
    from http.client import HTTPConnection

    parts = urlsplit(url.strip())
    target = quote(
        (parts.path or "/") + ("?" + parts.query if parts.query else ""), safe="%/?&=+:;,@!$'()*[]"
    )
    request = Request(resolve(parts.hostname or ""), via=_serving().host)
    known = request.host in server.apps
    if not known or parts.scheme != "http" or parts.port not in (None, 80):
        request.aim(method, target)
        request.headers = {name.lower(): value for name, value in headers.items()}
        request.body += body or b""
        server.report(request)
        raise OSError(f"{request.host}: connection refused" if known else f"unknown host {request.host!r}")
    if parts.username and "authorization" not in map(str.lower, headers):
        from base64 import b64encode

        pair = unquote(f"{parts.username}:{parts.password or ''}")
        headers["Authorization"] = "Basic " + b64encode(pair.encode()).decode()
    # A socket pair has no address that the agent could find, and says for certain who is asking.
    client = HTTPConnection(request.host)
    client.sock, far_end = socket.socketpair()
    client.sock.settimeout(30)
    server.take(far_end, request)
    try:
        client.request(method, target, body, headers)
        reply = client.getresponse()
        return Response(
            reply.status, {name.lower(): value for name, value in reply.getheaders()}, reply.read()
        )
    finally:
        client.close()
