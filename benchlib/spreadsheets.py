"""Values on their way into a spreadsheet, and back."""

from typing import Any

from pydantic_core import to_json


def cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, dict | list):
        return to_json(value).decode()
    if isinstance(value, str) and (
        value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return "" if value is None else value


def uncell(text: str) -> str:
    """Takes off the apostrophe that `cell` put on."""
    return text[1:] if text.startswith("'") and cell(text[1:]) == text else text
