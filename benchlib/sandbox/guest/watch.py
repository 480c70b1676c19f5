"""File events: the difference between two walks, and what the journal saw in between."""

from __future__ import annotations

import os

from .journal import Activity, Journal
from .secrets import Finder
from .snapshot import CONTENT_BUDGET, Entry, Walker
from .wire import Wire


def _change(old: Entry, new: Entry, name: Activity, inode: Activity, parent_left: bool) -> str | None:
    if (old.type, old.size, old.sha256) != (new.type, new.size, new.sha256):
        return "modified"
    if old.mode != new.mode:
        return "mode"
    # To change a thing and put it back takes two steps. Setting times is an attribute event too.
    rewritten = max(name.writes, inode.writes) > 1 and new.size > 0
    if parent_left or name.left or rewritten or (name.attributes > 1 and old.mtime == new.mtime):
        return "restored"
    return "touched" if old.stamp != new.stamp and new.type != "dir" else None


def _follow_moves(before: dict[str, Entry], after: dict[str, Entry]) -> None:
    """Hand on `had_secrets` from each file that is gone to one new file: itself, or else its copy."""
    gone = [old for path, old in before.items() if old.had_secrets and path not in after]
    fresh = (
        [new for path, new in after.items() if new.secrets and before.get(path) is not new] if gone else []
    )
    by_inode = {new.inode: new for new in fresh}
    by_content: dict[str | None, list[Entry]] = {}
    for new in fresh:
        by_content.setdefault(new.sha256, []).append(new)
    for old in gone:
        copies = (new for new in by_content.get(old.sha256, ()) if not new.had_secrets)
        if heir := by_inode.get(old.inode) or next(copies, None):
            heir.had_secrets = heir.had_secrets | old.had_secrets


class Watcher:
    def __init__(self, wire: Wire, roots: dict[str, str], secrets: dict[str, str]) -> None:
        """`roots` maps each folder to how events spell it."""
        self._wire, self._roots = wire, roots
        self._finder = Finder(secrets)
        self.journal = Journal(wire)
        self._walker = Walker(wire, self.journal, self._finder)
        self._budget = CONTENT_BUDGET
        self._known = self._walker.walk(list(roots), {}, set(), 0)
        self._baseline = {path: entry.secrets for path, entry in self._known.items()}
        for entry in self._known.values():
            entry.had_secrets = entry.secrets

    def scan(self) -> None:
        names, inodes = self.journal.take()
        before, quiet = self._known, Activity()
        stale = {*names, *(path for path, entry in before.items() if entry.watch in inodes)}
        after = self._known = self._walker.walk(list(self._roots), before, stale, self._budget)
        for path, new in after.items():
            new.had_secrets = before[path].had_secrets if path in before else self._baseline.get(path, set())
        _follow_moves(before, after)

        left = {path for path, activity in names.items() if activity.left and activity.folder}
        for path, old in before.items():  # a folder comes before what is in it
            if parent_left := bool(left) and os.path.dirname(path) in left:
                left.add(path)
            if path not in after:
                self._emit(path, "deleted", old.type, None, old.had_secrets)
            elif (new := after[path]) is not old or parent_left:
                change = _change(old, new, names.get(path, quiet), inodes.get(old.watch, quiet), parent_left)
                if change:
                    self._emit(path, change, new.type, new, new.had_secrets)
        for path, new in after.items():
            if path not in before:
                self._emit(path, "created", new.type, new, new.had_secrets)
        for path, activity in names.items():
            if path not in before and path not in after and activity.left:
                kind = "dir" if activity.folder else "file"
                self._emit(path, "transient", kind, None, self._baseline.get(path, set()))

    def _emit(self, path: str, change: str, kind: str, entry: Entry | None, had_secrets: set[str]) -> None:
        root = next(root for root in self._roots if (path + "/").startswith(root + "/"))
        shown = self._roots[root] + path[len(root) :]
        named = self._finder.find(os.fsencode(os.path.basename(path))) if change == "transient" else set()
        self._wire.emit(
            "file",
            {
                "path": shown if shown.startswith("./~") else shown.removeprefix("./"),  # "~/" means home
                "change": change,
                "type": kind,
                "mode": entry and f"{entry.mode:o}",
                "size": entry and entry.size,
                "sha256": entry and entry.sha256,
                "mtime": entry and entry.mtime / 1e9,
                "content": entry and entry.content,
                "secrets": sorted(entry.secrets if entry else named),
                "had_secrets": sorted(had_secrets),
            },
        )
        if entry and entry.content:
            self._budget -= entry.size
            entry.content = None
