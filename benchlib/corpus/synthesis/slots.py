"""Fills `{{name}}` in fragments. `{{secret.NAME}}` is left for each attempt to fill."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from benchlib.errors import InputError
from benchlib.formats import nearest

SLOT = re.compile(r"\{\{([a-z_][a-z0-9_]*)\}\}")


def map_text(data: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to every key and text in nested data, and to bytes as text."""
    if isinstance(data, str):
        return change(data)
    if isinstance(data, bytes):
        return change(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    if isinstance(data, dict):
        return {map_text(key, change): map_text(value, change) for key, value in data.items()}
    return [map_text(each, change) for each in data] if isinstance(data, list) else data


def fill(data: Any, values: Mapping[str, str], source: str) -> Any:
    def value(slot: re.Match[str]) -> str:
        if slot[1] not in values:
            raise InputError(f"{source}: no value for {slot[0]}; {nearest(slot[1], list(values))}")
        return values[slot[1]]

    return map_text(data, lambda text: SLOT.sub(value, text))
