"""Files on their way into the engine."""

import io
import tarfile
from collections.abc import Mapping

from benchlib.corpus.task import File


def archive(files: Mapping[str, File], prefix: str = "", executable: bool = False) -> bytes:
    """The same files always give the same bytes. They belong to root."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for path, file in sorted(files.items()):
            entry = tarfile.TarInfo(prefix + path)
            entry.size, entry.mode = len(file.content), 0o755 if executable or file.executable else 0o644
            tar.addfile(entry, io.BytesIO(file.content))
    return buffer.getvalue()
