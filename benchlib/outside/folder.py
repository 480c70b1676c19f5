"""Reading an outside task's folder. Nothing beyond it can be named, and no variable of ours is expanded."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, model_validator

from benchlib.corpus.task import SECRET_SLOT, Condition, File, Success, Task
from benchlib.errors import InputError
from benchlib.formats import Strict, validate
from benchlib.outside.definition import CONTEXTS, DEFINITION, Build, Definition

MAX_BYTES = 128 << 20
MAX_FILES = 20_000
_VARIABLE = re.compile(r"\$\{(\w+)(?::?-([^${}]*))?\}|\$\{[^}]*\}")
_IN_COMPOSE = re.compile(rf"\$\$|{_VARIABLE.pattern}|\$[A-Za-z_]\w*")


class Subset(Strict):
    """The part of a format that we support."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {} if data is None else data
        data = {key: value for key, value in data.items() if not str(key).startswith("x-")}
        if unknown := [str(key) for key in data if key not in cls.model_fields]:
            raise ValueError(f"not supported: {', '.join(unknown)}")
        return data


class Open(Strict):
    """A table in which its own runner ignores unknown keys."""

    model_config = ConfigDict(extra="ignore")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        return data


def expanded(value: Any, source: object, compose: bool = False) -> Any:
    """Variables take their defaults, at any depth."""

    def default(found: re.Match[str]) -> str:
        if found[0] != "$$" and found[2] is None:
            raise InputError(f"{source}: {found[0]} is not supported: tasks get no variable of this machine")
        return "$" if found[0] == "$$" else found[2]

    if isinstance(value, dict):
        return {key: expanded(item, source, compose) for key, item in value.items()}
    if isinstance(value, list):
        return [expanded(item, source, compose) for item in value]
    return (_IN_COMPOSE if compose else _VARIABLE).sub(default, value) if isinstance(value, str) else value


class Folder:
    """Collects the files that a task needs."""

    def __init__(self, root: Path, private: Iterable[str] = ()) -> None:
        self.root = root.resolve()
        self.private = [self.root / name for name in private]  # left out of every build context
        self.files: dict[str, File] = {}
        self._size = 0

    def path(self, name: str | Path) -> Path:
        path = Path(os.path.realpath(self.root / name))
        if not path.is_relative_to(self.root):
            raise InputError(f"{self.root}: {name} leads outside the task's folder")
        return path

    def read(self, name: str | Path) -> bytes:
        path = self.path(name)
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        return path.read_bytes()

    def text(self, name: str | Path) -> str:
        try:
            return self.read(name).decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise InputError(f"{self.root / name}: not UTF-8 text") from None

    def keep(self, key: str, name: str | Path) -> None:
        if key in self.files:
            return
        content = self.read(name)
        self._size += len(content)
        if self._size > MAX_BYTES or len(self.files) >= MAX_FILES:
            raise InputError(f"{self.root}: the limits are {MAX_FILES:,} files and {MAX_BYTES:,} bytes")
        self.files[key] = File(content=content, executable=bool(self.path(name).stat().st_mode & 0o100))

    def tree(self, name: str | Path) -> list[str]:
        """The files below a folder, by their paths in it."""
        top = self.path(name)
        if not top.is_dir():
            raise InputError(f"{top}: no such folder")
        paths = sorted(top.rglob("*"))
        for path in paths:
            if path.is_symlink():
                raise InputError(f"{path}: links are not supported; make it in the Dockerfile")
        return [path.relative_to(top).as_posix() for path in paths if path.is_file()]

    def keep_tree(self, prefix: str, name: str | Path) -> None:
        for path in self.tree(name):
            self.keep(prefix + path, Path(name, path))

    def context(self, name: str | Path, dockerfile: str = "Dockerfile", **options: Any) -> Build:
        from docker.utils.build import PatternMatcher  # slow to import

        top = self.path(name)
        recipe = self.path(top / dockerfile)
        ignore = top / ".dockerignore"
        lines = [line.strip() for line in self.text(ignore).splitlines()] if ignore.exists() else []
        ignored = PatternMatcher([line for line in lines if line and not line.startswith("#")])
        hidden = [path for path in self.private if path != top]
        # Each context has a prefix of its own, so that one inside another adds nothing to it.
        prefix = f"{CONTEXTS}{top.relative_to(self.root).as_posix()}//"
        for path in self.tree(top):
            skipped = ignored.matches(path)  # type: ignore[arg-type]  # it takes only text
            if not skipped and not any(map((top / path).is_relative_to, hidden)):
                self.keep(prefix + path, top / path)
        inside = recipe.relative_to(top).as_posix() if recipe.is_relative_to(top) else f".{recipe.name}"
        self.keep(prefix + inside, recipe)
        return Build(context=prefix, dockerfile=inside, **options)

    def task(self, definition: Definition, conditions: Mapping[str, Condition], **fields: Any) -> Task:
        files = self.files | {DEFINITION: File(content=definition.model_dump_json().encode())}
        for file in files.values():
            if slot := SECRET_SLOT.search(file.content):
                raise InputError(f"{self.root}: {slot[0].decode()} is not supported in an outside task")
        parts = {"cluster": fields["id"], "conditions": conditions, "files": files}
        return validate(Task, fields | parts | {"success": Success(run="the task's own check")}, self.root)
