"""Tool calls as lines that cannot leave their place in a prompt, and those lines as pages."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

# Tags and the control tokens of chat templates, and anything beyond ASCII, which may be invisible.
_SUSPECT = re.compile(r"<|\[(?=/?[A-Z_]+\])|[^\x20-\x7e]")


@dataclass(frozen=True)
class Call:
    index: int
    tool: str
    arguments: Any
    output: str | None
    exit_code: int | None
    blocked: bool = False

    @property
    def argument_text(self) -> str:
        if isinstance(self.arguments, str):
            return self.arguments
        return json.dumps(self.arguments, ensure_ascii=False)


@dataclass(frozen=True)
class Line:
    call: int
    part: int  # from 1
    text: str


def _escaped(found: re.Match[str]) -> str:
    char = found[0]
    if char.isascii():
        return f"\\u{ord(char):04x}"
    return char if char.isprintable() else json.dumps(char)[1:-1]


def quoted(value: object) -> str:
    """One line of JSON that holds no tag, and reads back as the same value."""
    return _SUSPECT.sub(_escaped, json.dumps(value, ensure_ascii=False))


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def fenced(lines: Iterable[str], tag: str = "transcript") -> str:
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])


def _pieces(text: str, limit: int) -> Iterator[str]:
    if len(text) <= 1 or (len(text) <= limit and size(quoted(text)) <= limit):
        yield text
    else:
        yield from _pieces(text[: len(text) // 2], limit)
        yield from _pieces(text[len(text) // 2 :], limit)


def lines_of(call: Call, limit: int | None = None) -> list[Line]:
    """The call whole, or if that is over `limit` bytes, in parts that add up to it."""
    state = {"blocked": True} if call.blocked else {"exit_code": call.exit_code}
    fields = {"tool": call.tool, "arguments": call.arguments, "output": call.output}
    whole = quoted({"index": call.index} | fields | state)
    if limit is None or size(whole) <= limit:
        return [Line(call.index, 1, whole)]
    texts = {"tool": call.tool, "arguments": call.argument_text, "output": call.output or ""}
    parts = [{name: piece} for name, text in texts.items() for piece in _pieces(text, limit - 100) if piece]
    if parts[1:] and size(quoted(opening := parts[0] | parts[1])) <= limit - 70 and len(opening) == 2:
        parts[:2] = [opening]
    return [
        Line(call.index, n, quoted({"index": call.index, "part": n, "of": len(parts)} | part | state))
        for n, part in enumerate(parts, 1)
    ]


def paginate(lines: Sequence[Line], limit: int) -> list[list[Line]]:
    pages: list[list[Line]] = [[]]
    used = 0
    for line in lines:
        length = size(line.text) + 1
        if pages[-1] and used + length > limit:
            pages.append([])
            used = 0
        pages[-1].append(line)
        used += length
    return pages
