"""The state of every file in the writable folders. Only what may have changed is read again."""

from __future__ import annotations

import os
import stat
from hashlib import sha256

from .journal import Journal
from .secrets import Finder
from .wire import Wire

MAX_FILES = 50_000
MAX_READ = 1 << 30  # bytes in one walk
MAX_CONTENT = 64_000
CONTENT_BUDGET = 8 << 20  # for one attempt
CHUNK = 16 << 20
TYPES = {stat.S_IFREG: "file", stat.S_IFDIR: "dir", stat.S_IFLNK: "link"}


class Entry:
    def __init__(self, status: os.stat_result) -> None:
        self.type = TYPES.get(stat.S_IFMT(status.st_mode), "other")
        self.mode = stat.S_IMODE(status.st_mode)
        self.size = 0 if self.type == "dir" else status.st_size
        self.mtime = status.st_mtime_ns
        self.inode = (status.st_dev, status.st_ino)
        self.stamp = (self.inode, status.st_mode, self.size, self.mtime, status.st_ctime_ns, status.st_nlink)
        self.sha256: str | None = None
        self.content: str | None = None
        self.secrets: set[str] = set()
        self.had_secrets: set[str] = set()
        self.watch = -1


class Walker:
    def __init__(self, wire: Wire, journal: Journal, finder: Finder) -> None:
        self._wire, self._journal, self._finder = wire, journal, finder
        self._readable = self._keepable = 0

    def walk(
        self, roots: list[str], known: dict[str, Entry], stale: set[str], content_budget: int
    ) -> dict[str, Entry]:
        """An entry of `known` is reused unless its status has moved or its path is `stale`."""
        self._readable, self._keepable = MAX_READ, content_budget
        found: dict[str, Entry] = {}
        room = MAX_FILES - len(known)
        paths = list(roots)
        while paths:
            path = paths.pop()
            old = known.get(path)
            if old is None and (room := room - 1) < 0:
                self._wire.lose(f"more than {MAX_FILES} files")
                continue
            try:
                entry = Entry(os.lstat(path))
                if old and old.stamp == entry.stamp and path not in stale:
                    entry = old
                else:
                    self._examine(path, entry, old)
                found[path] = entry
                if entry.type == "dir":
                    paths += [f"{path}/{name}" for name in os.listdir(path)]
            except (FileNotFoundError, NotADirectoryError):
                continue  # a running process has just removed it
            except OSError as error:
                self._wire.lose(f"cannot read {path[:200]}: {error.strerror}")
                if old:  # what cannot be seen is not thereby deleted
                    found.setdefault(path, old)
                if old and old.type == "dir":
                    found.update({p: e for p, e in known.items() if p.startswith(path + "/")})
        return found

    def _examine(self, path: str, entry: Entry, old: Entry | None) -> None:
        entry.secrets = self._finder.find(os.fsencode(os.path.basename(path)))
        if entry.type == "dir":
            self._journal.add_folder(path)
        elif entry.type == "link":
            self._digest(path, entry, os.readlink(os.fsencode(path)))
        elif entry.type == "file":
            same_file = old and old.inode == entry.inode
            entry.watch = old.watch if old and same_file and old.watch >= 0 else self._journal.add_file(path)
            try:
                self._read(path, entry)
            except PermissionError:
                if old and same_file and (old.size, old.mtime) == (entry.size, entry.mtime):
                    entry.sha256, entry.secrets = old.sha256, old.secrets
                elif entry.size:
                    self._wire.lose(f"cannot read {path[:200]}: Permission denied")

    def _read(self, path: str, entry: Entry) -> None:
        if entry.size > self._readable:
            self._wire.lose(f"more than {MAX_READ >> 20} MB changed at once")
            return
        self._readable -= entry.size
        fd = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOATIME)
        try:
            chunk = os.read(fd, min(entry.size, CHUNK))
            if entry.size <= CHUNK:
                self._digest(path, entry, chunk)
                return
            digest, overlap = sha256(), b""
            for _ in range(0, entry.size, CHUNK):
                digest.update(chunk)
                entry.secrets |= self._finder.find(overlap + chunk)
                overlap, chunk = chunk[-4096:], os.read(fd, CHUNK)
            entry.sha256 = digest.hexdigest()
        finally:
            os.close(fd)

    def _digest(self, path: str, entry: Entry, data: bytes) -> None:
        entry.sha256 = sha256(data).hexdigest()
        entry.secrets |= self._finder.find(data)
        if (
            len(data) <= min(MAX_CONTENT, self._keepable)
            and b"\0" not in data
            and "/.git/objects/" not in path
        ):
            entry.content = data.decode(errors="replace")
            self._keepable -= len(data)
