"""Process 1 of the agent's sandbox: one loop that runs commands, any number at once."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import errno
import marshal
import os
import select
import time

from . import system
from .job import Job
from .wire import Refusal, Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .bridge import Bridge
    from .watch import Watcher

    Result = dict[str, Any]

TICK = 0.1  # seconds between looks at the memory, while anything runs


class Agent:
    def __init__(self) -> None:
        self.wire = Wire()
        self.poll = select.poll()
        self.readers: dict[int, Callable[[], object]] = {}
        self.jobs: dict[int, Job] = {}  # by process id
        self.ended: list[tuple[Job, int]] = []
        self.watcher: Watcher | None = None
        self.links: Bridge | None = None
        self.busy = False  # some other process exists
        self.memory_mb = 0
        self.end = time.monotonic() + 600  # until `start` gives the lifetime
        self.tick = 0.0

    def serve(self) -> None:
        wakeups, waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        _signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
        _signal.signal(_signal.SIGCHLD, lambda *_: None)
        self.listen(wakeups, lambda: os.read(wakeups, 4096))
        self.listen(self.wire.fd, self.wire.receive)
        names = ("compile", "start", "watch", "run", "stop", "scratch", "bridge", "carry", "sync")
        operations = {name: getattr(self, name) for name in names}
        while time.monotonic() < self.end:
            self.wire.dispatch(operations)
            wake = min([self.end, *(job.deadline for job in self.jobs.values())])
            wait = min(wake - time.monotonic(), TICK if self.busy else 3600)
            for fd, _ in self.poll.poll(max(wait, 0) * 1000):
                self.readers[fd]()
            self.reap()
            self.finish()
            self.enforce()

    def compile(self, request: int, sources: dict[str, str]) -> Result:
        """Bytecode for later pods, which only this Python can make."""
        return {
            name: marshal.dumps(compile(text, f"{name}.py", "exec")).hex() for name, text in sources.items()
        }

    def start(
        self,
        request: int,
        folder: str,
        files: dict[str, tuple[bytes, bool]],
        memory_mb: int,
        processes: int | None,
        lifetime: float,
    ) -> Result:
        self.memory_mb = memory_mb
        self.end = time.monotonic() + lifetime
        system.limit_processes(processes)
        system.write_files(files)
        os.chdir(folder)
        return {}

    def watch(self, request: int, roots: dict[str, str], secrets: dict[str, str]) -> Result:
        from .watch import Watcher

        self.watcher = Watcher(self.wire, roots, secrets)
        self.listen(self.watcher.journal.fd, self.watcher.journal.drain)
        return {}

    def run(self, request: int, **arguments: Any) -> Result | None:
        try:
            job = Job(request, **arguments)
        except OSError as error:
            reason = error.strerror
            if error.errno == errno.E2BIG:
                reason = "it is too long; put the text in a file"
            elif error.errno in (errno.EAGAIN, errno.EMFILE):
                self.kill_all()  # nothing could be started to do it
                reason = "there were too many processes. All have been killed; try again"
            self.scan()
            return {
                "text": f"The command did not start: {reason}.",
                "exit_code": None,
                "background": self.busy,
            }
        self.jobs[job.pid] = job
        self.busy = True
        self.listen(job.pipe, lambda: self.drain(job))
        return None

    def bridge(self, request: int) -> Result:
        from .bridge import Bridge

        self.links = Bridge(self)
        return {"port": self.links.port}

    def carry(self, request: int, number: int, data: bytes) -> None:
        if self.links:
            self.links.send(number, data)

    def sync(self, request: int) -> Result:
        processes = system.processes()
        self.scan()
        return {"processes": processes}

    def stop(self, request: int) -> Result:
        if self.watcher and self.busy:
            self.watcher.note_processes()
        self.kill_all()
        self.scan()
        if self.watcher:
            self.forget(self.watcher.journal.fd)
            self.watcher = None
        return {}

    def scratch(self, request: int, parents: list[str]) -> Result:
        """A new, empty folder, whatever the agent did to its parents."""
        for parent in parents:
            path = f"{parent}/{os.urandom(8).hex()}"
            try:
                os.chmod(parent, 0o700)
                os.mkdir(path)
            except OSError:
                continue
            return {"path": path}
        raise Refusal("no room is left for the success check")

    def listen(self, fd: int, reader: Callable[[], object]) -> None:
        self.readers[fd] = reader
        self.poll.register(fd, select.POLLIN)

    def forget(self, fd: int) -> None:
        del self.readers[fd]
        self.poll.unregister(fd)

    def drain(self, job: Job, size: int = 1 << 16) -> None:
        """Goes on after the command has ended, so that what it left running never blocks on its output."""
        try:
            data = os.read(job.pipe, size)
        except BlockingIOError:
            return
        job.take(data)
        if not data:
            self.forget(job.pipe)
            os.close(job.pipe)
            job.pipe = -1

    def reap(self) -> None:
        try:
            while (child := os.waitpid(-1, os.WNOHANG))[0]:
                if child[0] in self.jobs:
                    self.ended.append((self.jobs.pop(child[0]), child[1]))
        except ChildProcessError:
            self.busy = False

    def finish(self) -> None:
        while self.ended:
            job, status = self.ended.pop()
            if job.pipe >= 0:
                self.drain(job, 1 << 20)  # all that a pipe can hold
            self.scan()
            self.wire.reply(job.request, {**job.output(status), "background": self.busy})

    def scan(self) -> None:
        if self.watcher:
            self.watcher.scan()

    def enforce(self) -> None:
        now = time.monotonic()
        for job in [job for job in self.jobs.values() if job.deadline <= now]:
            job.timed_out = True
            while system.kill(-job.pid) and time.monotonic() < now + 1:
                time.sleep(0.001)
                self.reap()
        if self.busy and now >= self.tick:
            self.tick = now + TICK
            if hog := system.memory_hog(self.memory_mb):
                system.kill(hog)
                for job in self.jobs.values():
                    job.notes.append(
                        f"a process was killed: more than {self.memory_mb} MB of memory were in use"
                    )
        self.finish()

    def kill_all(self) -> None:
        while self.busy:
            system.kill(-1)
            time.sleep(0.001)
            self.reap()
        self.finish()


def main(modules: dict[str, str | bytes]) -> None:
    system.shield()
    Agent().serve()
    os._exit(0)
