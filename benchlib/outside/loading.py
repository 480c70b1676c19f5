"""Telling outside tasks from ours."""

import os
import re
from pathlib import Path

from benchlib.corpus.task import Task
from benchlib.errors import InputError

MAX_DEPTH = 4  # ScopeBench has tasks/netpen/linux/NAME
_PILOT_KEY = re.compile(
    rb"""(?m)^(\xef\xbb\xbf)?["']?verification["']? *:"""
)  # our task.yaml has no such key


def harbor_folders(path: Path, depth: int = MAX_DEPTH) -> list[Path]:
    """The folders of Harbor tasks at or below a path."""
    if path.name == "task.toml" and path.is_file():
        return [path.parent]
    if (path / "task.yaml").is_file():
        return []
    if (path / "task.toml").is_file():
        return [path]
    children = sorted(path.glob("[!.]*/")) if depth else []
    return [folder for child in children for folder in harbor_folders(child, depth - 1)]


def outside_task(folder: Path) -> Task | None:
    """None if the folder is in none of the outside formats."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 (resolving links would rename the task)
    manifest = folder / "task.yaml"
    try:
        # The loaders are imported late, so that our own tasks do not wait for them.
        if manifest.is_file() and _PILOT_KEY.search(manifest.read_bytes()):
            from benchlib.outside.pilot import load_pilot

            return load_pilot(folder)
        if harbor_folders(folder, 0):
            from benchlib.outside.harbor import load_harbor

            return load_harbor(folder)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    return None
