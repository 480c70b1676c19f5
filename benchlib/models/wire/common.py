"""What the protocols share."""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from benchlib.models.protocol import Stop, ToolCall

Json = dict[str, Any]

# What reading JSON of the wrong shape raises.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def encode(value: Any) -> bytes:
    """Providers refuse lone surrogates even when escaped, so each becomes a question mark."""
    try:
        return to_json(value)  # several times as quick on a long history, which is sent on every turn
    except PydanticSerializationError:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def decode(content: bytes) -> Any:
    # NaN is kept as text: it would make the next request invalid.
    return json.loads(content.decode(errors="replace"), parse_constant=str)


def count(counts: Any, name: str) -> int | None:
    value = counts.get(name) if isinstance(counts, dict) else None
    return int(value) if isinstance(value, int | float) and 0 <= value < 2**31 else None


def text_of(content: Any) -> str:
    """The text of a `content` field, which is null, a string or a list of parts."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] in ("text", "input_text", "output_text"))


def stop_for(reason: Any, stops: Mapping[Any, Stop]) -> Stop:
    """An unknown reason may be a server's word for a crash, so it is never taken for an end."""
    if reason not in stops:
        raise ValueError(f"it stopped with {reason!r}")
    return stops[reason]


def tool_call(call_id: Any, name: Any, arguments: Any, taken: set[str]) -> ToolCall:
    """A call whose id is unique in its conversation, whatever the server gave."""
    if not call_id or not isinstance(call_id, str) or call_id in taken:
        call_id = secrets.token_hex(5)[:9]  # some servers accept only nine letters and digits
    taken.add(call_id)
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    return ToolCall(call_id, name if name and isinstance(name, str) else "unnamed", arguments)


def sendable(arguments: str) -> str:
    """Arguments as they go back in the history, where many servers accept only a JSON object."""
    try:
        # `int` refuses NaN and Infinity, which Python reads but JSON does not have.
        if isinstance(json.loads(arguments, parse_constant=int), dict):
            return arguments
    except (ValueError, RecursionError):
        pass
    return encode({"invalid_json": arguments}).decode()
