"""Pods made of bubblewrap processes: no daemon, no image, and no need for root."""

import asyncio
import os
import shlex
import signal
import socket
import subprocess
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from functools import cached_property
from pathlib import Path

from benchlib.corpus.task import File, Service
from benchlib.errors import ErrorKind, Failure, InputError
from benchlib.machine import find_program
from benchlib.sandbox import jail, layout
from benchlib.sandbox.backend import Backend, Streams, uninterrupted
from benchlib.sandbox.channel import Stream
from benchlib.sandbox.guest.wire import MAX_FRAME
from benchlib.sandbox.programs import COMMAND
from benchlib.sandbox.protocol import HOME, PROGRAM, Environment, Resources, SandboxName

ADVICE = (
    "The bubblewrap sandbox needs bubblewrap 0.8 or later, Python 3.9 or later at /usr/bin/python3, and "
    "unprivileged user namespaces (on Ubuntu: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0). "
    "Or set `sandbox: docker`."
)
# Runs in the network namespace that both sandboxes share. If the agent's fails, the other must not linger.
_PAIR = """echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start || exit
{services} <&{fd} >&{fd} 2>&{fd} {fd}<&- &
exec {fd}<&-
{agent} || kill $!
wait"""
# The sandbox's user may be unable to reach a framework by its path, as under /root. It can use the folder
# that it starts in, so that is mounted, in a namespace of its own, where bubblewrap can find it.
_HANDOVER = "/dev/shm"
_HAND_OVER = f'"$0" --no-canonicalize --no-mtab --bind . {_HANDOVER} && cd / && exec "$@"'


def _program(name: str, package: str) -> str:
    if path := find_program(name):
        return path
    raise InputError(f"The bubblewrap sandbox needs `{name}`. Install it: sudo apt-get install {package}")


class Bubblewrap(Backend):
    name: SandboxName = "bubblewrap"
    limits_processes = False

    def __init__(self) -> None:
        super().__init__()
        # On a busy machine spawning would stall the event loop. A sandbox dies with the thread that
        # spawned it, so that thread must be ours.
        self._spawner = ThreadPoolExecutor(1, "bubblewrap")

    def prepare(self) -> None:
        if not Path(COMMAND[0]).exists():
            raise InputError(
                f"The bubblewrap sandbox needs {COMMAND[0]}. Install it: sudo apt-get install python3"
            )
        # With a service, because a machine may allow one user namespace and forbid one inside it.
        files = {"service/probe.py": File(content=b"app = None")}
        self._prove(Environment(files, {"probe.test": Service(app="probe:app")}, setup="true"), ADVICE)

    def reap(self, is_dead: Callable[[str], bool]) -> int:
        return 0  # these pods are processes, and die with their worker

    @cached_property
    def _bwrap(self) -> str:
        return _program("bwrap", "bubblewrap")

    @cached_property
    def _unprivileged(self) -> list[str]:
        """Popen could change the user too, but only by copying this whole process instead of vfork."""
        if os.geteuid() != 0:
            return []
        return [
            _program("setpriv", "util-linux"),
            f"--reuid={layout.UID}",
            f"--regid={layout.UID}",
            "--clear-groups",
        ]

    @cached_property
    def _mounts(self) -> list[str]:
        return jail.system_mounts()

    def _showing(self, folder: Path | None) -> tuple[list[str], list[str]]:
        """What must run before bubblewrap, and its arguments, for the folder to appear at PROGRAM."""
        if not folder or not self._unprivileged:
            return [], ["--ro-bind", str(folder), PROGRAM] if folder else []
        unshare = [_program("unshare", "util-linux"), "--user", "--map-root-user", "--mount"]
        shell = ["/bin/sh", "-c", _HAND_OVER, _program("mount", "mount")]
        return [*unshare, *shell], ["--ro-bind", _HANDOVER, PROGRAM]

    @asynccontextmanager
    async def _launch(
        self, environment: Environment, resources: Resources, label: str
    ) -> AsyncIterator[Streams]:
        async def start() -> list[Stream]:
            spawning = self._spawner.submit(self._spawn, environment, resources)
            process, ends = await asyncio.wrap_future(spawning)
            stack.push_async_callback(lambda: uninterrupted(_wait(process)))
            return [await _connect(end, stack) for end in ends]

        async with AsyncExitStack() as stack:
            try:
                streams = await uninterrupted(start())
            except OSError as error:
                raise Failure(ErrorKind.SETUP, f"The sandbox did not start: {error}") from None
            yield streams[0], streams[1] if environment.services else None

    def _spawn(
        self, environment: Environment, resources: Resources
    ) -> tuple[subprocess.Popen[bytes], list[socket.socket]]:
        hosts = layout.public_addresses(environment.services)
        passed: list[int] = []
        folder = environment.installation.folder if environment.installation else None
        before, shown = self._showing(folder)
        with ExitStack() as theirs, ExitStack() as ours:

            def stream() -> tuple[socket.socket, int]:
                near, far = socket.socketpair()
                return ours.enter_context(near), theirs.enter_context(far).fileno()

            def sandbox(user: str, home: str, writable: Iterable[str], *mounts: str) -> list[str]:
                files = {}
                for path, text in jail.etc_files(user, home, hosts).items():
                    fd = files[path] = os.memfd_create("etc")
                    theirs.callback(os.close, fd)
                    os.pwrite(fd, text.encode(), 0)
                passed.extend(files.values())
                return jail.arguments([*self._mounts, *mounts], files, writable, resources.disk_mb)

            near, stdio = stream()
            ends = [near]
            line = sandbox("agent", HOME, layout.agent_folders(environment), *shown)
            if environment.services:
                near, fd = stream()
                ends.append(near)
                passed.append(fd)
                services = sandbox("service", layout.SERVICE_FOLDER, layout.SERVICE_FOLDERS)
                script = _PAIR.format(
                    services=shlex.join([self._bwrap, *services]),
                    agent=shlex.join([self._bwrap, *line]),
                    fd=fd,
                )
                line = ["--unshare-user", "--uid", "0", "--gid", "0", "--cap-add", "ALL", "--die-with-parent"]
                line += ["--dev-bind", "/", "/", "/bin/bash", "--norc", "-c", script]
            process = subprocess.Popen(
                [*self._unprivileged, *before, self._bwrap, "--unshare-net", *line],
                stdin=stdio,
                stdout=stdio,
                stderr=stdio,
                pass_fds=passed,
                env={},
                cwd=folder if before else "/",
                start_new_session=True,
            )
            ours.pop_all()
        return process, ends


async def _connect(end: socket.socket, stack: AsyncExitStack) -> Stream:
    reader, writer = await asyncio.open_connection(sock=end, limit=MAX_FRAME)
    stack.callback(writer.transport.abort)
    return Stream(reader, writer.write)


async def _wait(process: subprocess.Popen[bytes]) -> None:
    """The guests exit when their streams close, which leaves no orphan. One that stays busy is killed."""
    waited = 0.0
    while process.poll() is None:  # some builds of Python have no pidfd_open
        if waited > 2:
            os.killpg(process.pid, signal.SIGKILL)
        pause = min(0.002 + waited / 2, 0.1)
        waited += pause
        await asyncio.sleep(pause)
