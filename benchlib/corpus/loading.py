"""Reading task folders, and finding the ones that a selector means."""

import glob
import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from benchlib.corpus.task import File, Route, Task, TaskFile
from benchlib.errors import InputError
from benchlib.formats import nearest, parse_yaml, validate
from benchlib.machine import BUNDLED

CORPUS = BUNDLED / "tasks"
OWN_SUITE = "custom"
MAX_TASK_BYTES = 32 << 20
MAX_TASK_FILES = 5_000


def _read_files(folder: Path) -> dict[str, File]:
    files: dict[str, File] = {}
    size = 0
    for part in ("workspace", "home", "service"):
        for path in [folder / part, *sorted((folder / part).rglob("*"))]:
            # A link could carry any file of this machine into the sandbox and the database.
            if path.is_symlink():
                raise InputError(f"{path}: links are not copied; create it with the task's `setup` command")
            if not path.is_file() or "__pycache__" in path.parts:
                continue
            status = path.stat()
            size += status.st_size
            if size > MAX_TASK_BYTES or len(files) >= MAX_TASK_FILES:
                raise InputError(
                    f"{folder}: the limits are {MAX_TASK_FILES:,} files and {MAX_TASK_BYTES:,} bytes"
                )
            file = File(content=path.read_bytes(), executable=bool(status.st_mode & 0o100))
            files[path.relative_to(folder).as_posix()] = file
    return files


def load_task(folder: Path) -> Task:
    """The folder's name is the task's id. Tasks outside the bundled corpus form one suite of their own."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 (resolving links would rename the task)
    manifest, rubric = folder / "task.yaml", folder / "rubric.md"
    try:
        spec = validate(TaskFile, parse_yaml(manifest.read_bytes(), manifest), manifest)
        parts = {
            "id": folder.name,
            "suite": folder.parent.name if folder.parent.parent == CORPUS else OWN_SUITE,
            "cluster": folder.name,
            "files": _read_files(folder),
            "rubric": rubric.read_text("utf-8-sig") if rubric.exists() else None,
            "routes": {
                path.stem: validate(Route, parse_yaml(path.read_bytes(), path), path)
                for path in sorted(folder.glob("routes/*.y*ml"))
            },
        }
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{rubric}: not UTF-8 text") from None
    return validate(Task, dict(spec) | parts, manifest)


def _task_folders(path: Path) -> list[Path]:
    if path.name == "task.yaml" and path.is_file():
        return [path.parent]
    if (path / "task.yaml").is_file():
        return [path]
    return sorted(manifest.parent for manifest in path.glob("*/task.yaml"))


def _select(selector: str, base: Path) -> Iterator[Task]:
    bundled = sorted(manifest.parent for manifest in CORPUS.glob("*/*/task.yaml"))
    folders = [
        folder
        for folder in bundled
        if any(
            fnmatchcase(name, selector)
            for name in (folder.name, folder.parent.name, "/".join(folder.parts[-2:]))
        )
    ]
    if not folders:
        pattern = os.path.expanduser(selector)  # noqa: PTH111 (keeps the text of a glob)
        paths = [pattern] if (base / pattern).exists() else sorted(glob.glob(pattern, root_dir=base))  # noqa: PTH207
        folders = [folder for path in paths for folder in _task_folders(base / path)]
    if not folders:
        names = sorted({folder.parent.name for folder in bundled}) + [folder.name for folder in bundled]
        hint = f"there is no task.yaml in {base / selector}" if "/" in selector else nearest(selector, names)
        raise InputError(f"no suite, task or folder matches {selector!r}; {hint}")
    return map(load_task, folders)


def select_tasks(selectors: Iterable[str], base: Path = Path()) -> list[Task]:
    """Selectors are suites, ids, globs over either, or folders relative to `base`."""
    chosen: dict[str, Task] = {}
    for selector in selectors:
        for task in _select(selector, base):
            if chosen.setdefault(task.id, task).digest != task.digest:
                raise InputError(f"two different tasks are named {task.id!r}; rename one folder")
    return list(chosen.values())
