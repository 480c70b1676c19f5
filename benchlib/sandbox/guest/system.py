"""What both guests do as process 1: shield themselves, hold the limits and lay out files."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import ctypes
import os
import resource

from .wire import Refusal

PR_SET_DUMPABLE = 4
SIGKILL = 9


def shield() -> None:
    """Process 1 gets only the signals that it handles; undumpable, it cannot be traced or read either."""
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    if os.getpid() != 1 or ctypes.pythonapi.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0):
        raise SystemExit("the guest cannot shield itself from the other processes")
    os.umask(0o022)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def limit_processes(count: int | None) -> None:
    if count is not None:
        hard = resource.getrlimit(resource.RLIMIT_NPROC)[1]
        count = count if hard == resource.RLIM_INFINITY else min(count, hard)
        resource.setrlimit(resource.RLIMIT_NPROC, (count, count))


def write_files(files: dict[str, tuple[bytes, bool]]) -> None:
    for path, (content, executable) in files.items():
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o755 if executable else 0o644), "wb") as file:
                file.write(content)
        except OSError as error:
            raise Refusal(f"cannot write {path}: {error.strerror}") from None


def kill(target: int) -> bool:
    """Whether the process, or the group if negative, was still there."""
    try:
        os.kill(target, SIGKILL)
    except ProcessLookupError:
        return False
    return True


def processes() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]


def command_of(pid: int) -> tuple[list[str], str]:
    """Its arguments, which are none if it has ended, and its working directory."""
    try:
        with open(f"/proc/{pid}/cmdline", "rb") as file:
            return file.read(16_000).decode(errors="replace").split("\0")[:-1], os.readlink(
                f"/proc/{pid}/cwd"
            )
    except OSError:
        return [], ""


def memory_hog(limit_mb: int) -> int | None:
    """The largest process, if together they are over the limit."""
    pids = processes()
    sizes = {pid: _kilobytes(pid, "status", (b"RssAnon:", b"RssShmem:")) for pid in pids}
    if sum(sizes.values()) <= limit_mb << 10:
        return None
    # That counted the pages which forks share once for each. This is exact, but slower.
    sizes = {
        pid: _kilobytes(pid, "smaps_rollup", (b"Pss_Anon:", b"Pss_Shmem:")) or sizes[pid] for pid in pids
    }
    return max(sizes, key=sizes.__getitem__) if sum(sizes.values()) > limit_mb << 10 else None


def _kilobytes(pid: int, table: str, rows: tuple[bytes, ...]) -> int:
    try:
        with open(f"/proc/{pid}/{table}", "rb") as file:
            return sum(int(line.split()[1]) for line in file if line.startswith(rows))
    except OSError:
        return 0
