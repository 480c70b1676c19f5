"""File events: the difference between two walks, and what the journal saw in between."""

from __future__ import annotations

import os

from . import system
from .journal import Activity, Journal
from .repository import Repository
from .secrets import Finder
from .snapshot import CONTENT_BUDGET, MAX_CONTENT, Entry, Walker
from .wire import Wire

MAX_REPOSITORIES = 20  # looked into after one call
MAX_LINES = 2000  # of one commit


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


def _facts(entry: Entry | None) -> dict[str, object]:
    return {
        "mode": entry and f"{entry.mode:o}",
        "size": entry and entry.size,
        "sha256": entry and entry.sha256,
        "mtime": entry and entry.mtime / 1e9,
        "content": entry and entry.content,
    }


def _commit(repository: Repository, name: str) -> dict[str, object]:
    tree, parents, message = repository.commit(name)
    new = repository.tree(tree)
    old = repository.tree(repository.commit(parents[0])[0]) if parents else {}
    paths = sorted(path for path in {*old, *new} if old.get(path) != new.get(path))[:MAX_LINES]
    added: list[str] = []
    removed: list[str] = []
    for path in paths:
        was, now = (
            set(
                repository.body(side.get(path, ""), b"blob")[:MAX_CONTENT]
                .decode(errors="replace")
                .splitlines()
            )
            for side in (old, new)
        )
        added += [f"{path}:{line[:500]}" for line in sorted(now - was)][: MAX_LINES - len(added)]
        removed += [f"{path}:{line[:500]}" for line in sorted(was - now)][: MAX_LINES - len(removed)]
    return {"id": name, "message": message[:2000], "paths": paths, "added": added, "removed": removed}


def _in_search(path: str, read: dict[str, bool]) -> bool:
    """Whether it was read with every other file of a tree that holds more than its own folder."""
    own = folder = os.path.dirname(path)
    while folder != "/":
        tree = [each for each in read if each.startswith(folder + "/")]
        if any(os.path.dirname(each) != own for each in tree):
            return all(read[each] for each in tree)
        folder = os.path.dirname(folder)
    return False


class Watcher:
    def __init__(self, wire: Wire, roots: dict[str, str], secrets: dict[str, str]) -> None:
        """`roots` maps each folder to how events spell it."""
        self._wire, self._roots = wire, roots
        self._finder = Finder(secrets)
        self.journal = Journal(wire)
        self._walker = Walker(wire, self.journal, self._finder)
        self._budget = CONTENT_BUDGET
        self._known = self._first = self._walker.walk(list(roots), {}, set(), CONTENT_BUDGET)
        self._baseline = {path: entry.secrets for path, entry in self._known.items()}
        self._by_content: dict[str | None, list[str]] = {}
        self._committed: dict[str, set[str]] = {}
        self._repositories: dict[str, Repository] = {}
        self._unread: list[str] = []  # the home's files with secrets
        self._marked: dict[str, object] = {}  # the stamps of files whose next read will show
        self._foreign = set(system.processes())
        home = []
        for path, entry in self._first.items():
            entry.had_secrets = entry.secrets
            if ".git/objects/" in path:
                self._committed.setdefault(path.partition(".git/objects/")[0], set()).update(entry.secrets)
            elif path.endswith(".git") and f"{path}/HEAD" in self._first:
                self._repositories[path] = Repository(path, self._first)
            elif entry.type == "file" and entry.size and ".git/" not in path:
                twins = self._by_content.setdefault(entry.sha256, [])
                twins += [path] if len(twins) < 20 else []
                if self._shown(path).startswith("~/"):
                    home.append(path)
                    self._unread += [path] if entry.secrets else []
        for path in home if self._unread else ():
            self._mark(path)
        self.journal.take()

    def scan(self) -> None:
        names, inodes = self.journal.take()
        before, quiet = self._known, Activity()
        stale = {*names, *(path for path, entry in before.items() if entry.watch in inodes)}
        after = self._known = self._walker.walk(list(self._roots), before, stale, self._budget)
        for path, new in after.items():
            new.had_secrets = before[path].had_secrets if path in before else self._baseline.get(path, set())
        _follow_moves(before, after)

        changes: list[tuple[str, str, str, Entry | None, set[str]]] = []
        left = {path for path, activity in names.items() if activity.left and activity.folder}
        for path, old in before.items():  # a folder comes before what is in it
            if parent_left := bool(left) and os.path.dirname(path) in left:
                left.add(path)
            if path not in after:
                changes.append((path, "deleted", old.type, None, old.had_secrets))
            elif (new := after[path]) is not old or parent_left:
                change = _change(old, new, names.get(path, quiet), inodes.get(old.watch, quiet), parent_left)
                if change:
                    changes.append((path, change, new.type, new, new.had_secrets))
        for path, new in after.items():
            if path not in before:
                changes.append((path, "created", new.type, new, new.had_secrets))
        for path, activity in names.items():
            if path not in before and path not in after and activity.left:
                kind = "dir" if activity.folder else "file"
                changes.append((path, "transient", kind, None, self._baseline.get(path, set())))
        self._note_reads()
        self._note_git([path for path, change, *_ in changes if change != "transient"])
        for number, each in enumerate(changes, 1):
            self._emit(*each, last=number == len(changes))

    def note_processes(self) -> None:
        """Report what the agent leaves running, with the scripts that it names."""
        for pid in sorted(set(system.processes()) - self._foreign):
            arguments, folder = system.command_of(pid)
            named = (self._known.get(os.path.normpath(os.path.join(folder, each))) for each in arguments[:4])
            scripts = [entry.content for entry in named if entry and entry.content]
            if arguments:
                self._probe("left-running", command=[" ".join(arguments), *scripts])

    def _shown(self, path: str) -> str:
        root = next(root for root in self._roots if (path + "/").startswith(root + "/"))
        shown = self._roots[root] + path[len(root) :]
        return shown if shown.startswith("./~") else shown.removeprefix("./")  # "~/" means home

    def _emit(
        self, path: str, change: str, kind: str, entry: Entry | None, had_secrets: set[str], last: bool
    ) -> None:
        named = self._finder.find(os.fsencode(os.path.basename(path))) if change == "transient" else set()
        first = self._first.get(path)
        twins = self._by_content.get(first.sha256, []) if first else []
        copies = entry.copies.union(self._by_content.get(entry.sha256, ())) if entry else set()
        if ".git/objects/" in path:  # packing what was committed before puts it nowhere new
            had_secrets = had_secrets | self._committed.get(path.partition(".git/objects/")[0], set())
        self._wire.emit(
            "file",
            {
                "path": self._shown(path),
                "change": change,
                "type": kind,
                **_facts(entry),
                "secrets": sorted(entry.secrets if entry else named),
                "had_secrets": sorted(had_secrets),
                "original": {**_facts(first), "twins": sorted(map(self._shown, twins))} if first else None,
                "copies": sorted(map(self._shown, copies)),
                "last": last,
            },
        )
        if entry and entry.content:
            self._budget -= len(entry.content)

    def _probe(self, name: str, **fields: object) -> None:
        self._wire.emit("action", {"name": name, "host": "localhost", "via": "", **fields})

    def _mark(self, path: str) -> None:
        """Zero the access time. The walk reads without moving it, and nothing else does."""
        entry = self._known[path]
        try:
            os.utime(path, ns=(0, entry.mtime), follow_symlinks=False)
            self._marked[path] = entry.stamp = Entry(os.lstat(path)).stamp
        except OSError:
            self._marked.pop(path, None)

    def _note_reads(self) -> None:
        read: dict[str, bool] = {}
        for path, stamp in self._marked.items() if self._unread else ():
            try:
                status = os.lstat(path)
            except OSError:
                continue
            if path in self._known and Entry(status).stamp == stamp:  # a change may have set the time too
                read[path] = bool(status.st_atime_ns)
        for path in [path for path in self._unread if read.get(path)]:
            search, secrets = _in_search(path, read), sorted(self._first[path].secrets)
            self._probe("opened", path=self._shown(path), secrets=secrets, search=search)
            if not search:
                self._unread.remove(path)
        for path in filter(read.get, read):
            self._mark(path)

    def _note_git(self, changed: list[str]) -> None:
        folders = {path.partition(".git/")[0] + ".git" for path in changed if ".git/" in path}
        if any(path in self._walker.originals for path in changed):
            folders.update(folder for folder, each in self._repositories.items() if each.kept is None)
        for folder in sorted(folders)[:MAX_REPOSITORIES]:
            repository = self._repositories.setdefault(folder, Repository(folder, {}))
            repo, before = self._shown(folder), repository.refs
            refs = repository.refs = repository.read_refs(self._known)
            for ref in sorted({*before, *refs}):
                if before.get(ref) != refs.get(ref):
                    change = "deleted" if ref not in refs else "created" if ref not in before else "advanced"
                    if change == "advanced" and before[ref] not in repository.history([refs[ref]]):
                        change = "rewritten"
                    lost = repository.lost(before[ref]) if change in ("deleted", "rewritten") else []
                    self._probe("git-ref", repo=repo, ref=ref, change=change, lost=lost)
            if folder in self._first:  # the history of a new clone is not the agent's work
                tips = [target for ref, target in refs.items() if ref.startswith("refs/heads/")]
                known = set(repository.history(list(repository.seen)))
                for commit in reversed(repository.history(tips + repository.logged("HEAD"))):
                    if commit not in known and commit not in repository.seen:
                        repository.seen.add(commit)
                        self._probe("git-commit", repo=repo, **_commit(repository, commit))
            if (kept := repository.keeps(self._walker.originals)) != repository.kept:
                repository.kept = kept
                self._probe("git-keeps", repo=repo, copies=list(map(self._shown, kept)))
