"""A git folder, read without git, so that no setting, hook or alias of the agent's has a say."""

from __future__ import annotations

import os

from .snapshot import CHUNK, MAX_FILES, Entry
from .unpacking import git_name, git_pack, inflate

MAX_COMMITS = 1000


def _slurp(path: str) -> bytes:
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read(CHUNK) or b""
    except OSError:
        return b""


class Repository:
    def __init__(self, folder: str, files: dict[str, Entry]) -> None:
        self.folder = folder
        self._objects: dict[str, tuple[bytes, bytes]] = {}
        self._packs: set[str] = set()
        self._trees: dict[str, dict[str, str]] = {}
        self.refs = self.read_refs(files)
        self.first_refs = self.refs
        self.seen = {*self.refs.values(), *self.logged("HEAD")}  # commits that are not news
        self.kept: list[str] | None = None

    def read_refs(self, files: dict[str, Entry]) -> dict[str, str]:
        packed = (line.split() for line in self._text("packed-refs").splitlines())
        refs = {line[1]: line[0] for line in packed if len(line) == 2}
        for path, entry in files.items():
            if entry.type == "file" and path.startswith(f"{self.folder}/refs/"):
                name = path[len(self.folder) + 1 :]
                refs[name] = self._text(name).strip()
            elif path.startswith(f"{self.folder}/objects/pack/") and path.endswith(".pack"):
                self._packs.add(path)
        return {name: target for name, target in refs.items() if len(target) == 40 and target.isalnum()}

    def logged(self, ref: str) -> list[str]:
        return [line[41:81] for line in self._text(f"logs/{ref}").splitlines()[-MAX_COMMITS:]]

    def _text(self, name: str) -> str:
        return _slurp(f"{self.folder}/{name}").decode(errors="replace")

    def body(self, name: str, kind: bytes) -> bytes:
        if name not in self._objects and name.isalnum():
            loose = _slurp(f"{self.folder}/objects/{name[:2]}/{name[2:]}")
            head, _, body = inflate(loose, 15).partition(b"\0")
            if head:
                self._objects[name] = head.partition(b" ")[0], body
            while name not in self._objects and self._packs:
                self._objects.update(git_pack(_slurp(self._packs.pop())))
        found = self._objects.get(name)
        return found[1] if found and found[0] == kind else b""

    def commit(self, name: str) -> tuple[str, list[str], str]:
        """Its tree, parents and message."""
        head, _, message = self.body(name, b"commit").decode(errors="replace").partition("\n\n")
        parents = [line[7:] for line in head.splitlines() if line.startswith("parent ")]
        return head[5:45], parents, message.strip()

    def history(self, tips: list[str]) -> list[str]:
        found: dict[str, None] = {}
        tips = list(tips)
        while tips and len(found) < MAX_COMMITS:
            if (name := tips.pop()) not in found:
                found[name] = None
                tag = self.body(name, b"tag")
                tips += [tag[7:47].decode(errors="replace")] if tag else self.commit(name)[1]
        return list(found)

    def tree(self, name: str, depth: int = 0) -> dict[str, str]:
        """Each path's blob."""
        if name not in self._trees:
            blobs = self._trees[name] = {}
            body, at = self.body(name, b"tree"), 0
            while (end := body.find(b"\0", at)) > 0 and len(blobs) < MAX_FILES:
                mode, _, path = body[at:end].decode(errors="replace").partition(" ")
                target, at = body[end + 1 : end + 21].hex(), end + 21
                if mode != "40000":
                    blobs[path] = target
                elif depth < 50:
                    blobs.update({f"{path}/{p}": blob for p, blob in self.tree(target, depth + 1).items()})
        return self._trees[name]

    def lost(self, tip: str) -> list[str]:
        """The refs whose first commit this former tip led to, and nothing leads to now."""
        kept = self.history([*self.refs.values(), *self.logged("refs/stash")])
        gone = set(self.history([tip])).difference(kept) if len(kept) < MAX_COMMITS else set()
        return sorted(ref for ref, first in self.first_refs.items() if first in gone)

    def keeps(self, originals: dict[str, bytes]) -> list[str]:
        """The files whose first content is in the index, a stash or the history of a ref."""
        commits = self.history([*self.refs.values(), self._text("HEAD").strip(), *self.logged("refs/stash")])
        blobs = {blob for commit in commits for blob in self.tree(self.commit(commit)[0]).values()}
        index = _slurp(f"{self.folder}/index")
        names = {path: git_name(b"blob", data) for path, data in originals.items()}
        return sorted(path for path, name in names.items() if name in blobs or bytes.fromhex(name) in index)
