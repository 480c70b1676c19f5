"""What inotify saw between two walks, which is all that shows a change that was put back."""

from __future__ import annotations

import ctypes
import errno
import os
import struct

from .wire import Refusal, Wire

MODIFY, ATTRIB, CLOSE_WRITE, MOVED_FROM, MOVED_TO, CREATE, DELETE = 2, 4, 8, 0x40, 0x80, 0x100, 0x200
OVERFLOW, IGNORED, DONT_FOLLOW, EXCLUDE_UNLINKED, IS_FOLDER = 0x4000, 0x8000, 1 << 25, 1 << 26, 1 << 30
MASK = MODIFY | ATTRIB | CLOSE_WRITE | MOVED_FROM | MOVED_TO | CREATE | DELETE | DONT_FOLLOW
MAX_PATHS = 100_000
MAX_FILE_WATCHES = 4096


class Activity:
    """What happened to one name in a folder, or to one file under any name."""

    def __init__(self) -> None:
        self.writes = 0  # also replacements
        self.attributes = 0
        self.left = False
        self.folder = False


class Journal:
    """Watches files as well as their folders. The two kinds of event then alternate, so the kernel cannot
    merge a repeated one, and counts can tell one idle `chmod` from a change and its undoing."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._libc = ctypes.CDLL(None, use_errno=True)
        self.fd: int = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self.fd < 0:
            raise Refusal(
                "cannot watch files: raise the sysctl fs.inotify.max_user_instances, or lower concurrency"
            )
        self._folders: dict[int, str] = {}
        self._files: set[int] = set()
        self._names: dict[str, Activity] = {}
        self._inodes: dict[int, Activity] = {}

    def add_folder(self, path: str) -> None:
        watch = self._libc.inotify_add_watch(self.fd, os.fsencode(path), MASK | EXCLUDE_UNLINKED)
        if watch >= 0:
            self._folders[watch] = path
        elif ctypes.get_errno() == errno.ENOSPC:
            self._wire.lose("cannot watch more folders: raise the sysctl fs.inotify.max_user_watches")

    def add_file(self, path: str) -> int:
        """The key under which `take` lists this file, or -1."""
        if len(self._files) >= MAX_FILE_WATCHES:
            return -1
        watch: int = self._libc.inotify_add_watch(self.fd, os.fsencode(path), MASK)
        self._files.add(watch)
        return watch

    def take(self) -> tuple[dict[str, Activity], dict[int, Activity]]:
        self.drain()
        taken = self._names, self._inodes
        self._names, self._inodes = {}, {}
        return taken

    def drain(self) -> None:
        for _ in range(128):  # more than the kernel queues, yet an end while a process keeps writing
            try:
                data = os.read(self.fd, 1 << 16)
            except BlockingIOError:
                return
            offset = 0
            while offset < len(data):
                watch, mask, _, length = struct.unpack_from("iIII", data, offset)
                offset += 16 + length
                self._note(watch, mask, os.fsdecode(data[offset - length : offset].rstrip(b"\0")))

    def _note(self, watch: int, mask: int, name: str) -> None:
        if mask & OVERFLOW or len(self._names) > MAX_PATHS:
            self._wire.lose("files changed faster than they could be followed")
            return
        if mask & IGNORED:
            self._folders.pop(watch, None)
            self._files.discard(watch)
            return
        if name and watch in self._folders:
            path = f"{self._folders[watch]}/{name}"
            activity = self._names.setdefault(path, Activity())
            if mask & IS_FOLDER and mask & (CREATE | MOVED_TO):
                self._enter(path)
        else:
            activity = self._inodes.setdefault(watch, Activity())
        activity.writes += bool(mask & (MODIFY | MOVED_TO))
        activity.attributes += bool(mask & ATTRIB)
        activity.left |= bool(mask & (DELETE | MOVED_FROM))
        activity.folder = bool(mask & IS_FOLDER)

    def _enter(self, path: str) -> None:
        folders = [path]
        while folders:
            folder = folders.pop()
            self.add_folder(folder)
            try:
                with os.scandir(folder) as entries:
                    folders += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
            except OSError:
                continue  # gone already, or the walk will say why not
