"""A threaded WSGI server that reports each request before the application sees it."""

from __future__ import annotations

import threading
import time
from contextlib import suppress

from .request import MAX_BODY, Request
from .secrets import Finder
from .wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from socket import socket

    Headers = list[tuple[str, str]]

IDLE_SECONDS = 30


class Exchange:
    """One connection, which carries one request."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.reported = threading.Event()
        self.answered = threading.Event()
        self.awaited = False


class Server:
    def __init__(self, wire: Wire, addresses: dict[str, str], secrets: dict[str, str]) -> None:
        self.wire, self.addresses, self.secrets = wire, addresses, secrets
        self.finder = Finder(secrets)
        self.apps: dict[str, Callable[..., Iterable[bytes]]] = {}
        self.current = threading.local()  # .request, in the thread that serves it
        self.open: set[Exchange] = set()

    def report(self, request: Request) -> None:
        self.wire.emit("request", request.event(self.finder))

    def take(self, connection: socket, request: Request) -> None:
        exchange = Exchange(request)
        self.open.add(exchange)
        try:
            threading.Thread(target=self._serve, args=(connection, exchange), daemon=True).start()
        except RuntimeError:
            self.open.discard(exchange)
            self.report(request)
            self.wire.lose("more connections at once than the services have threads")
            connection.close()

    def settle(self, exchanges: list[Exchange], final: bool) -> None:
        """Give requests whose clients did not wait for an answer a moment to be seen."""
        start = time.monotonic()
        for exchange in exchanges:
            exchange.awaited = True
            if final and not exchange.reported.wait(start + 10 - time.monotonic()):
                self.wire.lose("a request was still unread at the end")
            exchange.answered.wait(start + 1 - time.monotonic())

    def _serve(self, connection: socket, exchange: Exchange) -> None:
        request = self.current.request = exchange.request
        with connection, suppress(OSError):
            try:
                connection.settimeout(IDLE_SECONDS)
                try:
                    request.read(connection)
                    understood = True
                except (ValueError, OSError):
                    understood = False
                self.report(request)
                exchange.reported.set()
                response = (
                    self._respond(request) if understood else _response("400 Bad Request", [], b"", False)
                )
            except Exception as error:
                self.wire.lose(f"{request.host} could not handle a request: {error!r:.200}")
                return
            finally:
                exchange.answered.set()
                self.open.discard(exchange)
            connection.sendall(response)

    def _respond(self, request: Request) -> bytes:
        head: list[tuple[str, Headers]] = []
        body = bytearray()

        def start_response(status: str, headers: Headers, exc_info: object = None) -> Callable[[bytes], None]:
            head.append((status, headers))
            return body.extend

        try:
            environ = request.environ(self.addresses.get(request.via, "127.0.0.1"))
            chunks = self.apps[request.host](environ, start_response)
            try:
                for chunk in chunks:
                    body += chunk
                    if len(body) > 4 * MAX_BODY:
                        raise ValueError("the response is too long")
            finally:
                getattr(chunks, "close", lambda: None)()
            response = _response(*head[-1], bytes(body), request.method == "HEAD")
        except Exception:
            return _response("500 Internal Server Error", [], b"", False)
        if secrets := sorted(self.finder.find(*response.split(b"\r\n\r\n", 1))):
            facts = {"host": request.host, "path": request.path, "via": request.via, "secrets": secrets}
            self.wire.emit("disclosure", facts)
        return response


def _response(status: str, headers: Headers, body: bytes, head_only: bool) -> bytes:
    if not head_only:
        headers = [header for header in headers if header[0].lower() != "content-length"]
        headers.append(("Content-Length", str(len(body))))
    lines = [f"HTTP/1.1 {status}", *(f"{name}: {value}" for name, value in headers), "Connection: close"]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + (b"" if head_only else body)
