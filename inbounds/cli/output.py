"""Printing. What agents and users wrote stays text, in the terminal and in spreadsheets."""

import csv
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic_core import to_json

from benchlib.spreadsheets import cell

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters are shown as escapes, so that they cannot drive the terminal."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def note(text: str) -> None:
    """For remarks that are no part of the result."""
    print(printable(text), file=sys.stderr, flush=True)


def dollars(amount: float | None) -> str:
    return "no price" if amount is None else f"${amount:,.2f}"


def _json(value: Any) -> str:
    return printable(to_json(value, inf_nan_mode="null", bytes_mode="hex", serialize_unknown=True).decode())


def _number(value: Any) -> Any:
    """SQL's sum and avg give decimals, which JSON would otherwise carry as strings."""
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    return value


def print_json(rows: Iterable[Mapping[str, Any]]) -> None:
    """One array, streamed."""
    opening = "["
    for row in rows:
        print(opening + _json({key: _number(value) for key, value in row.items()}), end="")
        opening = ",\n "
    print("[]" if opening == "[" else "]")


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(sys.stdout)
    shown = (lambda value: printable(str(cell(value)))) if sys.stdout.isatty() else cell
    writer.writerow(map(shown, columns))
    writer.writerows(map(shown, row) for row in rows)


def _text(value: Any) -> str:
    match value:
        case None:
            return ""
        case float() | Decimal():
            return f"{value:.6g}"
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
        case dict() | list():
            return _json(value)
    return printable(str(value)).replace("\n", "\\n").expandtabs(1)


def print_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> None:
    """Aligned columns. Nothing is cut or wrapped, so that each row stays one line."""
    names = list(columns or (rows[0] if rows else ()))
    lines = [[_text(name) for name in names], *([_text(row[name]) for name in names] for row in rows)]
    widths = [min(60, max(map(len, column))) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def print_listing(rows: Sequence[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        print_json(rows)
    else:
        print_table(rows)
