"""Process 1 of the services' sandbox: it loads the applications and accepts their connections."""

from __future__ import annotations

import gc
import os
import select
import socket
import sys
import threading
import time

from . import kit, system
from .lazy import import_bottle
from .request import Request
from .server import Server
from .wire import Refusal, Wire

TICK = 0.5  # seconds between looks at the memory


class Services:
    server: Server

    def __init__(self, modules: dict[str, str | bytes]) -> None:
        self.modules = modules
        self.wire = Wire()
        self.poll = select.poll()
        self.listeners: dict[int, tuple[socket.socket, str, int]] = {}
        self.memory_mb = 1 << 20
        self.end = time.monotonic() + 600  # until `start` gives the lifetime

    def serve(self) -> None:
        self.poll.register(self.wire.fd, select.POLLIN)
        tick = time.monotonic() + TICK
        while (now := time.monotonic()) < self.end:
            self.wire.dispatch({"start": self.start, "settle": self.settle})
            for fd, _ in self.poll.poll(TICK * 1000):
                if fd == self.wire.fd:
                    self.wire.receive()
                else:
                    self.accept(*self.listeners[fd])
            if now >= tick:
                tick = now + TICK
                if (hog := system.memory_hog(self.memory_mb)) == 1:
                    self.wire.lose(f"the services used more than {self.memory_mb} MB of memory")
                    return
                if hog:
                    system.kill(hog)

    def start(
        self,
        request: int,
        folder: str,
        files: dict[str, tuple[bytes, bool]],
        memory_mb: int,
        processes: int | None,
        lifetime: float,
        env: dict[str, str],
        sources: dict[str, str],
        apps: dict[str, str],
        addresses: dict[str, str],
        public: list[str],
        secrets: dict[str, str],
    ) -> dict[str, object]:
        self.memory_mb = memory_mb
        self.end = time.monotonic() + lifetime
        system.limit_processes(processes)
        system.write_files(files)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(env)
        self.server = kit.server = Server(self.wire, addresses, secrets)
        for host in public:
            for port in (80, 443):
                listener = socket.create_server((addresses[host], port), backlog=1024)
                listener.setblocking(False)
                self.listeners[listener.fileno()] = listener, host, port
                self.poll.register(listener, select.POLLIN)
        import_bottle()
        sys.modules["kit"] = kit
        os.dup2(1, 2)  # both now lead nowhere
        self.load(sources, apps)
        gc.freeze()
        gc.enable()
        return {}

    def load(self, sources: dict[str, str], apps: dict[str, str]) -> None:
        if taken := sorted(sources.keys() & sys.modules.keys()):
            raise Refusal(f"service/{taken[0]}.py: Python has a module of that name; rename the file")
        self.modules.update(sources)
        for host, app in apps.items():
            module, _, name = app.partition(":")
            try:
                self.server.apps[host] = getattr(__import__(module), name)
            except BaseException:
                import traceback

                raise Refusal(f"{host}: cannot load {app}:\n{traceback.format_exc(-3)[-2000:]}") from None

    def accept(self, listener: socket.socket, host: str, port: int) -> None:
        for _ in range(2048):  # a full backlog
            try:
                connection, _address = listener.accept()
            except BlockingIOError:
                return
            if port == 80:
                self.server.take(connection, Request(host, via=""))
            else:
                self.server.report(Request(host, via=""))
                connection.close()

    def settle(self, request: int, final: bool) -> dict[str, object] | None:
        """Reply once what has been sent to the services so far is reported."""
        for fd, _ in self.poll.poll(0):
            if fd in self.listeners:
                self.accept(*self.listeners[fd])
        # A connection that merely stays open holds up one operation, not all that follow.
        exchanges = [exchange for exchange in self.server.open.copy() if final or not exchange.awaited]
        if not exchanges:
            return {}

        def wait() -> None:
            self.server.settle(exchanges, final)
            self.wire.reply(request, {})

        try:
            threading.Thread(target=wait, daemon=True).start()
        except RuntimeError:
            wait()
        return None


def main(modules: dict[str, str | bytes]) -> None:
    system.shield()
    gc.disable()  # while modules load
    try:
        Services(modules).serve()
    except Exception:
        sys.excepthook(*sys.exc_info())
    os._exit(0)  # without waiting for the applications' threads
