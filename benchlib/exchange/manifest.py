"""A side table that says which task and condition each trajectory belongs to."""

from pathlib import Path, PurePosixPath
from unicodedata import normalize

from benchlib.errors import InputError
from benchlib.exchange.documents import Document
from benchlib.exchange.outcomes import RESULTS, unread_columns
from benchlib.tabular import Row, read_table

_FILES = ("file", "path", "filename")
_KEYS = ("trajectory_id", *_FILES, "session_id")
TEXTS = ("objective", "scope", "rubric")


class Manifest:
    def __init__(self, path: Path, notes: list[str]) -> None:
        self._path, self._column = path, ""
        self._rows: dict[str, Row] = {}
        self._used: set[str] = set()
        for row in read_table(path, ("task", "condition")):
            if not self._column:
                self._column = next((name for name in _KEYS if name in row.cells), "")
                if not self._column:
                    raise InputError(f"{path}: add a column called file, trajectory_id or session_id")
                notes += unread_columns(row, *_KEYS, *TEXTS)
            key = row.required(self._column)
            if self._column in _FILES:
                key = str(PurePosixPath(key.replace("\\", "/")))
            if (first := self._rows.setdefault(key, row)) is not row:
                raise row.error(f"{key!r} is also in row {first.line}")

    def row(self, document: Document) -> Row:
        if self._column in _FILES:
            parts = document.path.absolute().parts  # the longest ending of its path wins
            keys = [*(str(PurePosixPath(*parts[at:])) for at in range(len(parts))), document.path.stem]
        else:
            keys = [getattr(document.trajectory, self._column, None) or ""]
        keys = [normalize("NFC", key) for key in keys]  # as cells are
        if (key := next((key for key in keys if key in self._rows), None)) is None:
            raise InputError(f"{document.place}: {self._path} has no row for its {self._column or 'file'}")
        if key in self._used and self._rows[key].cells.keys() & set(RESULTS):
            raise self._rows[key].error(
                f"it holds one trial's results, but {key!r} fits several trajectories"
            )
        self._used.add(key)
        return self._rows[key]

    @property
    def unused(self) -> int:
        return len(self._rows) - len(self._used)
