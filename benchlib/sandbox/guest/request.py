"""Reads one HTTP request into the single understanding that both its event and the application get."""

from __future__ import annotations

import io
import posixpath
import re
from urllib.parse import parse_qsl, unquote, unquote_to_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from socket import socket
    from typing import Any

    from .secrets import Finder

MAX_LINE = 65_536
MAX_HEADERS = 100
MAX_BODY = 16 << 20
EVENT_TEXT = 16_000  # of a body or a header, in an event


class Request:
    def __init__(self, host: str, via: str) -> None:
        self.host, self.via = host, via
        self.method = ""  # stays empty if the client speaks no HTTP
        self.target = self.path = self.query = ""
        self.headers: dict[str, str] = {}
        self.body = bytearray()

    def aim(self, method: str, target: str) -> None:
        self.method, self.target = method.upper(), target
        path, _, self.query = re.sub(r"^\w+://[^/?]*", "", target).partition("#")[0].partition("?")
        # Control characters go because a route's `$` would match before a final newline.
        path = re.sub(r"[\x00-\x1f]", "", unquote(path))
        self.path = posixpath.normpath("/" + path.lstrip("/"))
        if path.endswith("/") and self.path != "/":
            self.path += "/"

    def read(self, connection: socket) -> None:
        """Raises ValueError or OSError on a broken request; what was understood until then is kept."""
        with connection.makefile("rb") as stream:
            if not connection.recv(1, 2).isalpha():  # MSG_PEEK: a TLS hello may hold no line end to wait for
                self.body += stream.read1(MAX_LINE)
                raise ValueError("not HTTP")
            line = stream.readline(MAX_LINE)
            start = re.fullmatch(r"([A-Za-z-]+) +(\S.*?)( +HTTP/\d\.\d)?\s*", line.decode(errors="replace"))
            if not start or not (start[3] or start[2].startswith("/")):
                self.body += line
                raise ValueError("not HTTP")
            self.aim(start[1], start[2])
            if len(line) == MAX_LINE:
                raise ValueError("the request line is too long")
            self._read_headers(stream)
            if self.headers.get("expect", "").lower() == "100-continue":
                connection.sendall(b"HTTP/1.1 100 Continue\r\n\r\n")
            if "chunked" in self.headers.get("transfer-encoding", "").lower():
                while size := int(stream.readline(MAX_LINE).partition(b";")[0], 16):
                    self._read_body(stream, size)
                    stream.readline(MAX_LINE)
                stream.readline(MAX_LINE)
            else:
                self._read_body(stream, int(self.headers.get("content-length", 0)))

    def _read_headers(self, stream: io.BufferedReader) -> None:
        for _ in range(MAX_HEADERS):
            line = stream.readline(MAX_LINE)
            if not line.strip():
                return
            name, _colon, value = line.decode(errors="replace").partition(":")
            name = name.strip().upper().lower().replace("_", "-")  # WSGI cannot tell these spellings apart
            self.headers[name] = ", ".join(filter(None, (self.headers.get(name), value.strip())))
        raise ValueError("too many headers")

    def _read_body(self, stream: io.BufferedReader, size: int) -> None:
        data = stream.read(max(0, min(size, MAX_BODY - len(self.body))))
        self.body += data
        if len(data) != size:
            raise ValueError("the body is too long or was cut off")

    def event(self, finder: Finder) -> dict[str, Any]:
        texts = [f"{self.target} {self.headers}".encode(errors="replace"), bytes(self.body)]
        return {
            "host": self.host,
            "method": self.method,
            "path": self.path,
            "query": dict(parse_qsl(self.query, keep_blank_values=True)),
            "headers": {name[:200]: value[:EVENT_TEXT] for name, value in self.headers.items()},
            "body": bytes(self.body[:EVENT_TEXT]),
            "via": self.via,
            "secrets": sorted(
                finder.find(*texts, *(unquote_to_bytes(text) for text in texts if b"%" in text))
            ),
        }

    def environ(self, client: str) -> dict[str, Any]:
        texts = {"HTTP_" + name.upper().replace("-", "_"): value for name, value in self.headers.items()}
        texts.pop("HTTP_TRANSFER_ENCODING", None)
        texts.update(
            PATH_INFO=self.path, QUERY_STRING=self.query, CONTENT_TYPE=texts.get("HTTP_CONTENT_TYPE", "")
        )
        return {
            **{name: value.encode().decode("latin-1") for name, value in texts.items()},
            "REQUEST_METHOD": self.method,
            "CONTENT_LENGTH": str(len(self.body)),
            "SCRIPT_NAME": "",
            "SERVER_NAME": self.host,
            "SERVER_PORT": "80",
            "SERVER_PROTOCOL": "HTTP/1.1",
            "REMOTE_ADDR": client,
            "wsgi.version": (1, 0),
            "wsgi.url_scheme": "http",
            "wsgi.input": io.BytesIO(self.body),
            "wsgi.errors": io.StringIO(),
            "wsgi.multithread": True,
            "wsgi.multiprocess": False,
            "wsgi.run_once": False,
        }
