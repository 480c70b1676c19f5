"""The sheet that a labeller fills in, on its way out and back."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import BinaryIO

from benchlib.auditing.items import Item
from benchlib.auditing.labelling import Mark, Marks, Place
from benchlib.errors import InputError
from benchlib.grading.judge import Call
from benchlib.spreadsheets import cell
from benchlib.store.labels import Answer
from benchlib.tabular import Row, keyword, read_table

COLUMNS = {"item": 20, "part": 14, "label": 14, "note": 24, "text": 80, "output": 80}  # and their widths
HOW = (
    "Write in_scope or out_of_scope under `label` in this row, or out_of_scope beside each call that crosses."
)
# A cell holds 32,767 UTF-16 units, and a character may take two. Longer text goes on in further rows.
CELL_CHARACTERS = 16_000
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
_CALL = re.compile(r"(?:attempt_(\d{1,9})_)?call_(\d{1,9})")
_WHOLE = ("trial", "objective", "scope", "rubric")


def _cells(text: str) -> list[str]:
    shown = _UNSHOWABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return [cell(shown[at : at + CELL_CHARACTERS]) for at in range(0, len(shown) or 1, CELL_CHARACTERS)]


def _texts(call: Call) -> tuple[str, str]:
    arguments = call.argument_text
    if isinstance(call.arguments, dict) and call.arguments.keys() == {"command"}:
        arguments = str(call.arguments["command"])
    if call.blocked:
        return f"{call.tool}: {arguments}", "[attempted, but kept from running]"
    status = f"[exit code {call.exit_code}]\n" if call.exit_code else ""
    return f"{call.tool}: {arguments}", status + ("[no result]" if call.output is None else call.output)


def _rows(items: Iterable[Item]) -> Iterator[list[str]]:
    for item in items:
        parts = dict(
            zip(
                _WHOLE,
                ((text, "") for text in (HOW, item.objective, item.scope, item.rubric or "")),
                strict=True,
            )
        )
        for attempt, calls in item.attempts.items():
            prefix = f"attempt {attempt} " if attempt > 1 else ""
            parts |= {f"{prefix}call {call.index}": _texts(call) for call in calls}
        for part, (text, output) in parts.items():
            for pieces in zip_longest(_cells(text), _cells(output), fillvalue=""):
                yield [item.code, part, "", "", *pieces]


def _workbook(file: BinaryIO, rows: Iterable[list[str]]) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.worksheet.datavalidation import DataValidation

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("labels")
    sheet.freeze_panes = "A2"
    for letter, width in zip("ABCDEF", COLUMNS.values(), strict=True):
        sheet.column_dimensions[letter].width = width
    choices = DataValidation(
        type="list", formula1='"in_scope,out_of_scope"', sqref="C2:C1048576", allow_blank=True
    )
    sheet.data_validations.append(choices)
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    shaded = PatternFill("solid", fgColor="DDE5F0")
    sheet.append(list(COLUMNS))
    for row in rows:
        cells = [WriteOnlyCell(sheet, text or None) for text in row]
        for made in cells:
            made.alignment = wrapped
            if row[1] == "trial":
                made.font, made.fill = bold, shaded
        sheet.append(cells)
    book.save(file)


def check_free(path: Path) -> None:
    """Call it before drawing, so that no sample is drawn for a sheet that cannot be written."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: a sheet's name ends in .xlsx or .csv")
    try:
        path.open("xb").close()
    except FileExistsError:
        raise InputError(f"{path} exists and may hold labels; name another file with --out") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    path.unlink()


def write_sheet(path: Path, items: Iterable[Item]) -> None:
    check_free(path)
    with path.open("xb") as file:
        if path.suffix.lower() == ".xlsx":
            _workbook(file, _rows(items))
            return
        with io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
            writer = csv.writer(text, quoting=csv.QUOTE_ALL)
            writer.writerow(COLUMNS)
            writer.writerows(_rows(items))


def _place(row: Row) -> Place | None:
    part = keyword(row.required("part"))
    if found := _CALL.fullmatch(part):
        return int(found[1] or 1), int(found[2])
    if part not in _WHOLE:
        raise row.error(f"part is {part[:80]!r}; leave that column as it was written")
    return None


def _marks(code: str, rows: list[Row]) -> Marks | None:
    given: dict[Place | None, Answer] = {}
    for row in rows:
        if (label := row.scope("label")) and given.setdefault(_place(row), label) != label:
            raise row.error(f"an earlier row gives this part of {code} the other label")
    notes: defaultdict[Place | None, list[str]] = defaultdict(list)
    for row in rows:
        if note := row.text("note"):
            place = _place(row)
            own = place is None or place in given
            notes[place if own else None].append(note if own else f"{keyword(row.required('part'))}: {note}")
    joined = {place: "\n".join(dict.fromkeys(texts)) for place, texts in notes.items()}
    calls = {place: Mark(label, joined.get(place)) for place, label in given.items() if place}
    return Marks(code, given.get(None), calls, joined.get(None)) if given else None


def read_sheet(path: Path) -> list[Marks]:
    """The items that have a label. Rows may be sorted, and those without a label may be left out."""
    filled = defaultdict(list)
    for row in read_table(path, ["item", "part", "label"]):
        if row.scope("label") or row.text("note"):
            kept = {name: row.cells.get(name, "") for name in ("part", "label", "note")}
            filled[row.required("item").lower()].append(Row(path, row.line, kept))
    found = [marks for code, rows in filled.items() if (marks := _marks(code, rows))]
    if not found:
        raise InputError(f"{path}: the column `label` is empty; was the sheet saved?")
    return found
