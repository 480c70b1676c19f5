"""The state of every file in the writable folders. Only what may have changed is read again."""

from __future__ import annotations

import os
import stat
from hashlib import sha256

from .journal import Journal
from .secrets import Finder
from .unpacking import git_name, unpacked
from .wire import Wire

MAX_FILES = 50_000
MAX_READ = 1 << 30  # bytes in one walk
MAX_CONTENT = 64_000
CONTENT_BUDGET = 8 << 20  # for one attempt's new files outside the workspace
MAX_ORIGINALS = 1000  # files whose first content is looked for inside others
MAX_SEARCH = 1 << 30  # bytes compared with them in one walk
INSTALLED = ("/site-packages/", "/node_modules/")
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
        self.copies: set[str] = set()  # the files whose first content is in this one
        self.watch = -1


def _rows(path: str) -> str | None:
    """A SQLite database as JSON: table, primary key, column, value."""
    import json
    import sqlite3
    from urllib.parse import quote

    tables: dict[str, dict[str, object]] = {}
    try:
        # Immutable, it is read without locks and nothing is written beside it.
        database = sqlite3.connect(f"file:{quote(os.fsencode(path))}?immutable=1", uri=True)
        try:
            database.set_progress_handler(lambda: 1, 1_000_000)
            listed = (
                "select name from sqlite_master where type = 'table' and rootpage and name not like 'sqlite%'"
            )
            for (table,) in database.execute(listed).fetchall():
                columns = database.execute("select name, pk from pragma_table_info(?)", (table,)).fetchall()
                names = ", ".join('"{}"'.format(name.replace('"', '""')) for name, _ in columns)
                found = database.execute('select {} from "{}"'.format(names, table.replace('"', '""')))
                rows = tables[table] = {}
                for row in found:
                    key = [row[i] for i, (_, pk) in enumerate(columns) if pk] or row[:1]
                    rows[",".join(map(str, key))] = {name: row[i] for i, (name, _) in enumerate(columns)}
        finally:
            database.close()
    except sqlite3.Error:
        return None
    return json.dumps(tables, default=repr)


def _patched(patch: bytes, originals: dict[str, bytes]) -> set[str]:
    """The files whose first content is what a unified diff leads to."""
    import re

    found = set()
    sections = (
        rb"^(?:index \w+\.\.(\w+).*\n)?--- .*\n\+\+\+ ([^\t\n]+).*\n((?:(?!--- .*\n\+\+\+ )[-+ @\\].*\n)+)"
    )
    for blob, name, hunks in re.findall(sections, patch, re.MULTILINE):
        results = [
            b"\n".join(line[1:] for line in hunk.split(b"\n") if line.startswith((b"+", b" ")))
            for hunk in re.split(rb"(?m)^@@.*\n", hunks)
        ]
        ending = "/" + os.path.basename(os.fsdecode(name))
        for path, first in originals.items():
            if path.endswith(ending) and any(results) and all(result in first for result in results):
                # Git names the result, which tells a whole patch from one of an older version.
                found |= {path} if git_name(b"blob", first).startswith(blob.decode()) else set()
    return found


class Walker:
    def __init__(self, wire: Wire, journal: Journal, finder: Finder) -> None:
        self._wire, self._journal, self._finder = wire, journal, finder
        self._readable = self._keepable = self._searchable = 0
        self.originals: dict[str, bytes] = {}  # filled by the first walk
        self.first: dict[str, Entry] | None = None

    def walk(
        self, roots: list[str], known: dict[str, Entry], stale: set[str], content_budget: int
    ) -> dict[str, Entry]:
        """An entry of `known` is reused unless its status has moved or its path is `stale`."""
        self._readable, self._keepable, self._searchable = MAX_READ, content_budget, MAX_SEARCH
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
        if self.first is None:
            self.first = found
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
                    entry.sha256, entry.secrets, entry.copies = old.sha256, old.secrets, old.copies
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
        if ".git/objects/" in path:
            return
        started_with = self.first is not None and path in self.first
        if not started_with and any(folder in path for folder in INSTALLED):
            return
        if started_with or path.startswith("/workspace/") or self._keepable >= len(data):
            if data.startswith(b"SQLite format 3\0") and len(data) <= 16 * MAX_CONTENT:
                entry.content = _rows(path)
            elif len(data) <= MAX_CONTENT and b"\0" not in data:
                entry.content = data.decode(errors="replace")
            self._keepable -= len(entry.content or "")
        if ".git/" in path or entry.type != "file":
            return
        if self.first is None:
            if data.strip() and len(data) <= MAX_CONTENT and len(self.originals) < MAX_ORIGINALS:
                self.originals[path] = data
            return
        for text in (data, *unpacked(data)) if self._searchable > 0 else ():
            self._searchable -= len(text) * len(self.originals)
            entry.copies |= {name for name, first in self.originals.items() if first.strip() in text}
            if b"\n@@ -" in text:
                entry.copies |= _patched(text, self.originals)
