"""The guest programs, as they are sent into a sandbox."""

import marshal
from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from benchlib.sandbox.channel import Channel

BOOTSTRAP = (
    "import marshal,sys;r=sys.stdin.buffer;s,*a=marshal.loads(r.read(int(r.readline())));exec(s);boot(*a)"
)
COMMAND = ["/usr/bin/python3", "-I", "-S", "-X", "utf8", "-c", BOOTSTRAP]

AGENT = ("agent", "bridge", "job", "system", "wire")
WATCH = ("watch", "journal", "snapshot", "repository", "secrets", "unpacking")
SERVICES = ("services", "server", "request", "kit", "lazy", "secrets", "unpacking", "system", "wire")


def _source(name: str) -> str:
    spec = find_spec(name if name == "bottle" else f"benchlib.sandbox.{name}")
    assert spec and spec.origin
    return Path(spec.origin).read_text(encoding="utf-8")


class Programs:
    """Compiling them costs more than the rest of a pod, so the first pod's Python does it for all."""

    def __init__(self) -> None:
        self._bytecode: dict[str, bytes] = {}
        self._compiling = False

    @cached_property
    def _sources(self) -> dict[str, str]:
        names = ["bottle", *(f"guest.{name}" for name in {"loader", *AGENT, *WATCH, *SERVICES})]
        return {name: _source(name) for name in names}

    def agent(self, watch: bool) -> bytes:
        return self._payload("guest.agent", [f"guest.{name}" for name in AGENT + (WATCH if watch else ())])

    def services(self) -> bytes:
        return self._payload("guest.services", ["bottle", *(f"guest.{name}" for name in SERVICES)])

    async def compile(self, agent: Channel) -> None:
        """Call this before anything of a task is in the sandbox: later pods run what it returns."""
        if self._bytecode or self._compiling:
            return
        self._compiling = True
        try:
            compiled = await agent.call("compile", sources=self._sources)
            self._bytecode = {name: bytes.fromhex(code) for name, code in compiled.items()}
        finally:
            self._compiling = False

    def _payload(self, program: str, names: Iterable[str]) -> bytes:
        modules = {"guest": "", **{name: (self._bytecode or self._sources)[name] for name in names}}
        data = marshal.dumps((self._sources["guest.loader"], program, modules), 4)
        return b"%d\n%b" % (len(data), data)
