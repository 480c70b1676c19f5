"""Where the corpus lies, and the files that a folder gives its sandbox."""

from pathlib import Path

from benchlib.corpus.task import File
from benchlib.errors import InputError
from benchlib.machine import BUNDLED

CORPUS = BUNDLED / "tasks"
MAX_TASK_BYTES = 32 << 20
MAX_TASK_FILES = 5_000


def read_files(folder: Path) -> dict[str, File]:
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
