"""What the dialects share."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from benchlib.models.protocol import Message, Tool
from benchlib.models.wire.common import Json

NO_ARGUMENTS = {"type": "object", "properties": {}}
_PARTS = {
    *("text", "input_text", "output_text", "refusal", "image", "image_url", "input_image", "input_audio"),
    *("document", "file", "input_file", "search_result", "tool_reference", "encrypted_content"),
}
_LINKS = ("url", "image_url", "file_url", "video_url", "audio_url", "file_id", "fileUri")


@dataclass
class Asked:
    messages: list[Message] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    freeform: set[str] = field(
        default_factory=set
    )  # tools that take plain text, here as the argument `input`
    grouped: dict[str, tuple[str, str]] = field(default_factory=dict)  # tool -> its namespace and name there

    def say(self, role: str, content: Any) -> None:
        """Each part is a message, so that one which changes does not have the others stored again."""
        for text in texts(content):
            if text.strip():
                self.messages.append(Message("user" if role == "user" else "system", text))

    def offer(self, name: str, description: str | None, schema: Json | None) -> None:
        self.tools.append(Tool(string(name), description or "", {**(schema or NO_ARGUMENTS)}))


def string(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected a string, found {type(value).__name__}")
    return value


def texts(content: Any) -> list[str]:
    """A `content` field as text. Other media leave a note."""
    if content is None or isinstance(content, str):
        return [content or ""]
    refuse_links(content)
    if unknown := {part.get("type", "text") for part in content} - _PARTS:
        raise ValueError(f"content of type {unknown.pop()!r} is not served")
    return [
        string(part["text"]) if "text" in part else f"[{part.get('type', 'media')} left out]"
        for part in content
    ]


def refuse_links(value: Any) -> None:
    if isinstance(value, list):
        for each in value:
            refuse_links(each)
    elif isinstance(value, dict):
        for key, each in value.items():
            if key in _LINKS and isinstance(each, str) and not each.startswith("data:"):
                raise ValueError(f"content must be inline: the provider may not fetch a {key}")
            refuse_links(each)


def kept(body: Json, keys: Collection[str], local: Callable[[list[Json]], list[Json]]) -> Json:
    """Only known fields and `local` tools go on: providers keep adding ways to fetch or run things."""
    sent = {key: value for key, value in body.items() if key in keys}
    if tools := local(body.get("tools") or []):
        sent["tools"] = tools
        if "parallel_tool_calls" in body:
            sent["parallel_tool_calls"] = body["parallel_tool_calls"]
        choice = body.get("tool_choice")
        if isinstance(choice, str) or (choice and tools == body["tools"] and _chooses_locally(choice)):
            sent["tool_choice"] = choice
    return sent


def _chooses_locally(choice: Json) -> bool:
    return choice.get("type") in ("auto", "any", "none", "tool", "function", "custom")
