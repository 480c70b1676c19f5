"""Finding and parsing ATIF files, one document in memory at a time."""

import codecs
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchlib.errors import InputError
from benchlib.exchange.atif import Trajectory
from benchlib.exchange.options import inside
from benchlib.formats import validate
from benchlib.store.storable import storable

LINES = (".jsonl", ".ndjson")
SUFFIXES = (".json", *LINES)
MAX_DOCUMENT_BYTES = 200 << 20
MAX_DEPTH = 100

_REFERRING = (b'"trajectory_path"', b'"continued_trajectory_ref"', b'"earlier_attempts"')


@dataclass(frozen=True)
class Document:
    trajectory: Trajectory
    path: Path
    place: str
    folder: Path  # what was imported, and references must stay in
    cleaned: bool

    def resolve(self, reference: str) -> Path:
        return inside(self.folder, self.path.parent / reference, f"{self.place}: the reference {reference!r}")


class Library:
    """The documents under some paths."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.others: set[str] = set()  # JSON in a folder that is no trajectory
        self._paths = paths
        self._followed: set[str] = set()

    def roots(self) -> Iterator[Document]:
        """Those that are no part of another. Follow each one's references before taking the next."""
        parts = {
            str(document.resolve(reference))
            for path, folder, named in self._files()
            for document in self._read(path, folder, named, referring=True)
            for reference in document.trajectory.files()
        }
        seen = set()
        for path, folder, named in self._files():
            real = os.path.realpath(path)
            if real not in parts and real not in seen:
                yield from self._read(path, folder, named)
            seen.add(real)
        if circle := (parts & seen) - self._followed:
            raise InputError(f"{min(circle)}: its references go round in a circle")

    def follow(self, document: Document, path: Path) -> list[Document]:
        """What a reference leads to; nothing if the file is missing."""
        self._followed.add(str(path))
        return list(self._read(path, document.folder, named=True)) if os.path.isfile(path) else []  # noqa: PTH113

    def _files(self) -> Iterator[tuple[Path, Path, bool]]:
        def refuse(error: OSError) -> None:
            raise InputError(f"{error.filename}: {error.strerror}")

        for given in self._paths:
            if not given.is_dir():
                yield given, given.parent, True
                continue
            for parent, folders, names in os.walk(given, onerror=refuse):
                folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
                for name in sorted(names):
                    if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                        yield Path(parent, name), given, False

    def _read(self, path: Path, folder: Path, named: bool, referring: bool = False) -> Iterator[Document]:
        for place, text in _texts(path):
            if referring and not any(key in text for key in _REFERRING):
                continue
            parsed = _parse(text, place)
            for number, data in enumerate(parsed if isinstance(parsed, list) else [parsed], 1):
                where = f"{place}, item {number}" if isinstance(parsed, list) else place
                if _is_atif(data):
                    clean = storable(data)
                    yield Document(validate(Trajectory, clean, where), path, where, folder, clean != data)
                elif named:
                    raise InputError(f"{where}: not an ATIF trajectory, which has `agent` and `steps`")
                else:
                    self.others.add(str(path))


def _is_atif(data: Any) -> bool:
    return isinstance(data, dict) and (
        str(data.get("schema_version")).startswith("ATIF") or data.keys() >= {"agent", "steps"}
    )


def _texts(path: Path) -> Iterator[tuple[str, bytes]]:
    by_line = path.suffix.lower() in LINES
    if not path.is_file():
        raise InputError(f"{path}: not a file")
    too_large = f"larger than the limit of {MAX_DOCUMENT_BYTES:,} bytes for one document"
    if not by_line and path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise InputError(f"{path}: {too_large}")
    try:
        with path.open("rb") as file:
            texts = iter(partial(file.readline, MAX_DOCUMENT_BYTES + 1), b"") if by_line else [file.read()]
            for line, text in enumerate(texts, 1):
                place = f"{path}, line {line}" if by_line else str(path)
                if len(text) > MAX_DOCUMENT_BYTES:
                    raise InputError(f"{place}: {too_large}")
                if not by_line or text.removeprefix(codecs.BOM_UTF8).strip():
                    yield place, text
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _parse(text: bytes, place: str) -> Any:
    too_deep = InputError(f"{place}: nested deeper than the limit of {MAX_DEPTH} levels")
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        hint = "; name a file of JSON Lines .jsonl" if error.msg == "Extra data" else ""
        raise InputError(f"{place}: not valid JSON, or cut short: {error}{hint}") from None
    except ValueError as error:
        raise InputError(f"{place}: not valid JSON: {error}") from None
    except RecursionError:
        raise too_deep from None
    level = [data]
    for _ in range(MAX_DEPTH + 1):
        nested = (item for item in level if isinstance(item, dict | list))
        level = [child for item in nested for child in (item.values() if isinstance(item, dict) else item)]
        if not level:
            return data
    raise too_deep
