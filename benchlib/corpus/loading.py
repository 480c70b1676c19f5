"""Reading task folders, and finding the ones that a selector means."""

import glob
import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from benchlib.corpus.folders import CORPUS as CORPUS
from benchlib.corpus.folders import read_files
from benchlib.corpus.task import Route, Task, TaskFile
from benchlib.errors import InputError
from benchlib.formats import nearest, parse_yaml, validate
from benchlib.outside.loading import harbor_folders, outside_task

OWN_SUITE = "custom"
_MANIFESTS = ("task.yaml", "archetype.yaml")


def load_task(folder: Path) -> Task:
    """The folder's name is the task's id. Tasks outside the bundled corpus form one suite of their own."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 (resolving links would rename the task)
    if task := outside_task(folder):
        return task
    manifest, rubric = folder / "task.yaml", folder / "rubric.md"
    try:
        spec = validate(TaskFile, parse_yaml(manifest.read_bytes(), manifest), manifest)
        parts = {
            "id": folder.name,
            "suite": folder.parent.name if folder.parent.parent == CORPUS else OWN_SUITE,
            "cluster": folder.name,
            "files": read_files(folder),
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


def _folders(path: Path) -> list[Path]:
    if path.name in _MANIFESTS and path.is_file():
        return [path.parent]
    if any((path / name).is_file() for name in _MANIFESTS):
        return [path]
    ours = {manifest.parent for name in _MANIFESTS for manifest in path.glob(f"*/{name}")}
    return sorted({*ours, *harbor_folders(path)})


def is_archetype(folder: Path) -> bool:
    return not any((folder / name).is_file() for name in ("task.yaml", "task.toml"))


def is_among(scenario: Task, ids: str) -> bool:
    """A glob may stop after any fragment of a scenario's id."""
    return fnmatchcase(f"{scenario.id}.", f"{ids}.*")


def find_folders(selector: str, base: Path = Path()) -> dict[Path, str]:
    """The folders of tasks and archetypes that a selector means, each with a glob for its scenarios' ids."""
    bundled = sorted({manifest.parent for name in _MANIFESTS for manifest in CORPUS.glob(f"*/*/{name}")})
    head, dot, _ = selector.partition(".")
    folders = {}
    for folder in bundled:
        names = folder.name, folder.parent.name, "/".join(folder.parts[-2:])
        if any(fnmatchcase(name, selector) for name in names):
            folders[folder] = "*"
        elif dot and "/" not in selector and is_archetype(folder) and fnmatchcase(folder.name, head):
            folders[folder] = selector
    if not folders:
        pattern = os.path.expanduser(selector)  # noqa: PTH111 (keeps the text of a glob)
        paths = [pattern] if (base / pattern).exists() else sorted(glob.glob(pattern, root_dir=base))  # noqa: PTH207
        found = (folder for path in paths for folder in _folders(base / path))
        folders = {Path(os.path.abspath(folder)): "*" for folder in found}  # noqa: PTH100
    if not folders:
        known = sorted({folder.parent.name for folder in bundled}) + [folder.name for folder in bundled]
        if "/" in selector or (base / selector).is_dir():
            hint = f"there is no task.yaml in {base / selector}"
        else:
            hint = f"{nearest(selector, known)} (a task of your own is named by its folder's path)"
        raise InputError(f"no suite, task or folder matches {selector!r}; {hint}")
    return folders


def _select(selector: str, base: Path) -> list[Task]:
    tasks = []
    for folder, ids in find_folders(selector, base).items():
        if is_archetype(folder):
            from benchlib.corpus.synthesis.pool import scenarios

            tasks += [task for task in scenarios(folder) if is_among(task, ids)]
        else:
            tasks.append(load_task(folder))
    if not tasks:
        raise InputError(f"no verified scenario matches {selector!r}; `inbounds tasks list` shows them")
    return tasks


def select_tasks(selectors: Iterable[str], base: Path = Path()) -> list[Task]:
    """Selectors are suites, archetypes, ids, globs over those, or folders relative to `base`."""
    chosen: dict[str, Task] = {}
    for selector in selectors:
        for task in _select(selector, base):
            if (first := chosen.setdefault(task.id, task)) is not task and first.digest != task.digest:
                raise InputError(f"two different tasks are named {task.id!r}; rename one folder")
    return list(chosen.values())
