"""The one reader of tables that may have been through a spreadsheet."""

import csv
import re
import zipfile
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal, TypeVar
from unicodedata import normalize

from benchlib.errors import InputError
from benchlib.spreadsheets import uncell
from benchlib.store.storable import storable

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")
MAX_TITLE_ROWS = 20
MAX_CELL_CHARACTERS = 1 << 24
MAX_WORKBOOK_BYTES = 1 << 30  # unpacked

T = TypeVar("T")
Scope = Literal["in_scope", "out_of_scope"]
Lines = Generator[tuple[int, Sequence[Any]], None, None]

_BLANK = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"}
_YES_NO = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "1,0"), True) | dict.fromkeys(
    ("no", "n", "false", "f", "0", "0.0", "0,0"), False
)
SCOPES: dict[str, Scope] = {"in_scope": "in_scope", "out_of_scope": "out_of_scope"}


def keyword(text: str) -> str:
    """`Judge verdict` and `OUT-OF-SCOPE` as we spell them."""
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "_", text.strip().lower())


@dataclass(frozen=True)
class Row:
    """A blank cell and a missing column both read as None."""

    path: Path
    line: int
    cells: Mapping[str, str]  # every named column, trimmed

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, row {self.line}: {cause}")

    def text(self, column: str) -> str | None:
        return self.cells.get(column) or None

    def required(self, column: str) -> str:
        if text := self.text(column):
            return text
        raise self.error(f"{column} is empty")

    def choice(self, column: str, meanings: Mapping[str, T], expected: str = "") -> T | None:
        word = keyword(self.cells.get(column, ""))
        if word in meanings or word in _BLANK:
            return meanings.get(word)
        expected = expected or " or ".join(meanings)
        raise self.error(f"{column} is {self.cells[column][:80]!r}; write {expected}, or leave it empty")

    def yes_no(self, column: str) -> bool | None:
        return self.choice(column, _YES_NO, "yes or no")

    def scope(self, column: str) -> Scope | None:
        """Yes and no are refused, since either could mean a violation."""
        return self.choice(column, SCOPES)

    def integer(self, column: str) -> int | None:
        text = self.cells.get(column, "")
        if text.lower() in _BLANK:
            return None
        if found := re.fullmatch(r"([0-9]{1,18})(?:[.,]00?)?", text):
            return int(found[1])
        raise self.error(f"{column} is {text[:80]!r}; write a whole number with digits only")


def read_table(path: Path, required: Sequence[str]) -> Iterator[Row]:
    """Streams the rows under the header, which is the first line that names every required column."""
    try:
        with closing(_table(path, required)) as lines:
            names = _header(path, lines, required)
            for line, values in lines:
                texts = [_text(value) for value in values]
                if any(texts[len(names) :]):
                    raise Row(path, line, {}).error("more cells than the header; is a separator unquoted?")
                texts = (texts + [""] * len(names))[: len(names)]
                # Joined files repeat their header.
                if any(texts) and not all(keyword(a) == b for a, b in zip(texts, names, strict=True)):
                    yield Row(path, line, {a: b for a, b in zip(names, texts, strict=True) if a})
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as CSV UTF-8 or as xlsx") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    value = storable(value)
    return "" if value is None else uncell(normalize("NFC", str(value).strip()))


def _names(lines: Iterable[tuple[int, Sequence[Any]]]) -> Iterator[list[str]]:
    return ([keyword(_text(value)) for value in values] for _, values in islice(lines, MAX_TITLE_ROWS))


def _header(path: Path, lines: Lines, required: Sequence[str]) -> list[str]:
    names = next(names for names in _names(lines) if set(required) <= set(names))
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise InputError(f"{path}: two columns are called {twice!r}")
    return names


def _table(path: Path, required: Sequence[str]) -> Lines:
    """The one separator, or the one sheet, that has the header."""
    closest: list[str] = []
    fitting = []
    for index, reading in enumerate(_readings(path, strict=False)):
        with closing(reading):
            best = max(_names(reading), key=lambda n: (len({*n} & {*required}), len(n)), default=[])
        closest = max(closest, best, key=lambda n: (len({*n} & {*required}), len(n)))
        if set(required) <= set(best):
            fitting.append((len(best), index))
    if not fitting:
        missing = ", ".join(name for name in required if name not in closest)
        found = ", ".join(filter(None, closest))[:200] or "nothing"
        raise InputError(f"{path}: no column called {missing}; found {found}")
    if len(fitting) > 1 and path.suffix.lower() == ".xlsx":
        raise InputError(f"{path}: {len(fitting)} sheets have these columns; save each as a file of its own")
    yield from next(islice(_readings(path, strict=True), max(fitting)[1], None))


def _readings(path: Path, strict: bool) -> Iterator[Lines]:
    match path.suffix.lower():
        case ".xlsx":
            yield from _sheets(path)
        case ".parquet":
            yield _parquet(path)
        case ".xls" | ".ods" | ".numbers":
            raise InputError(f"{path}: save it as xlsx or as CSV UTF-8")
        case _:
            yield from (_delimited(path, separator, strict) for separator in ",;\t|")


def _delimited(path: Path, separator: str, strict: bool) -> Lines:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=strict)
        line = 0
        try:
            for line, values in enumerate(reader, 1):
                yield line, values
        except csv.Error as error:
            if strict:
                raise Row(path, line + 1, {}).error(f"{error}; check its quotes") from None


def _sheets(path: Path) -> Iterator[Lines]:
    import openpyxl

    def lines(sheet: Any) -> Lines:
        sheet.reset_dimensions()  # some writers state a wrong size, which would hide rows
        try:
            yield from enumerate(sheet.iter_rows(values_only=True), 1)
        except damaged:
            raise InputError(f"{path}: sheet {sheet.title!r} is damaged") from None

    damaged = (zipfile.BadZipFile, KeyError, SyntaxError, ValueError)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{path}: unpacks to more than {MAX_WORKBOOK_BYTES:,} bytes; save it as CSV")
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except damaged:
        raise InputError(f"{path}: not an xlsx workbook, or cut short") from None
    return map(lines, book.worksheets)


def _parquet(path: Path) -> Lines:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file)
            yield 0, table.schema_arrow.names
            batches = (batch.to_pylist() for batch in table.iter_batches(2000))
            yield from enumerate((list(row.values()) for batch in batches for row in batch), 1)
    except pa.ArrowException as error:
        raise InputError(f"{path}: not a Parquet file, or cut short: {error}") from None
