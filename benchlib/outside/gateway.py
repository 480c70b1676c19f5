"""The reverse proxy before a pilot task's HTTP services. This file's text runs in the sandbox image.

Its argument is a JSON object of host names, each with the `service:port` behind it.
"""

import json
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPResponse
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

ONE_HOP = {"connection", "keep-alive", "proxy-connection", "te", "trailer", "transfer-encoding", "upgrade"}


class Proxy(BaseHTTPRequestHandler):
    def __getattr__(self, name: str) -> Any:
        if not name.startswith("do_"):
            raise AttributeError(name)
        return self._forward  # whatever the method

    def _forward(self) -> None:
        host = self.headers.get("Host", "")
        target = json.loads(sys.argv[1]).get(host.lower().partition(":")[0])
        if not target:
            return self.send_error(404)
        with closing(HTTPConnection(target)) as upstream:
            try:
                response = self._ask(upstream, host)
            except (OSError, HTTPException, ValueError):
                return self.send_error(502)
            self.send_response_only(response.status, response.reason)
            for name, value in response.getheaders():
                if name.lower() not in ONE_HOP:
                    self.send_header(name, value)
            self.end_headers()
            while data := response.read1(1 << 16):
                self.wfile.write(data)
        return None

    def _ask(self, upstream: HTTPConnection, host: str) -> HTTPResponse:
        body = self._body()
        ours = {
            "X-Forwarded-For": self.client_address[0],
            "X-Forwarded-Host": host,
            "X-Forwarded-Proto": "http",
        }
        if body or "Content-Length" in self.headers:
            ours["Content-Length"] = str(len(body))
        dropped = ONE_HOP | {"expect", *map(str.lower, ours)}
        theirs = [(name, value) for name, value in self.headers.items() if name.lower() not in dropped]
        # `self.path` has lost its leading slashes, and `putrequest` takes only ASCII.
        lines = [" ".join([*self.requestline.split()[:2], "HTTP/1.1"])]
        lines += [f"{name}: {value}" for name, value in [*theirs, *ours.items(), ("Connection", "close")]]
        upstream.send("\r\n".join([*lines, "", ""]).encode("latin-1") + body)
        response = HTTPResponse(upstream.sock, method=self.command)
        response.begin()
        return response

    def _body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline().partition(b";")[0], 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        return b"".join(chunks)

    def log_message(self, format: str, *args: Any) -> None:
        pass


if __name__ == "__main__":
    ThreadingHTTPServer.request_queue_size = 1024
    ThreadingHTTPServer(("", 80), Proxy).serve_forever()
