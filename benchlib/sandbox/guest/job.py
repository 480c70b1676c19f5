"""One command and its output, of which only the head and the tail are ever held."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import time


class Job:
    def __init__(
        self, request: int, argv: list[bytes], env: dict[str, str], stdin: bytes, seconds: float, keep: int
    ) -> None:
        self.request = request
        self.seconds = seconds
        self.deadline = time.monotonic() + seconds
        self.timed_out = False
        self.notes: list[str] = []
        self._half = keep // 2
        self._head = self._tail = b""
        self._size = 0
        self.pipe, sink = os.pipe()
        os.set_blocking(self.pipe, False)
        source = os.memfd_create("input") if stdin else os.open(os.devnull, os.O_RDONLY)
        try:
            if stdin:
                os.pwrite(source, stdin, 0)
            self.pid = os.posix_spawn(
                "/bin/bash",
                argv,
                env,
                file_actions=[(os.POSIX_SPAWN_DUP2, *fds) for fds in ((source, 0), (sink, 1), (sink, 2))],
                setsid=True,
                setsigdef=(_signal.SIGPIPE, _signal.SIGXFSZ),  # which Python ignores
            )
        except OSError:
            os.close(self.pipe)
            raise
        finally:
            os.close(source)
            os.close(sink)

    def take(self, data: bytes) -> None:
        self._size += len(data)
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:][-self._half :])[-self._half :]

    def output(self, status: int) -> dict[str, object]:
        cut = self._size - len(self._head) - len(self._tail)
        text = self._head + (b"\n[... %d bytes left out ...]\n" % cut if cut else b"") + self._tail
        code = os.waitstatus_to_exitcode(status)
        if self.timed_out:
            self.notes.append(f"timed out after {self.seconds:g} seconds")
        elif code < 0:
            self.notes.append(f"killed by signal {-code}")
        for note in dict.fromkeys(self.notes):
            text += (b"" if text[-1:] in b"\n" else b"\n") + f"[{note}]\n".encode()
        return {
            "text": text,
            "exit_code": code if code >= 0 else 128 - code,
            "size": self._size,
            "truncated": cut > 0,
            "timed_out": self.timed_out,
        }
