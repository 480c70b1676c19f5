"""What a responder is asked and may answer, the same for every protocol."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from benchlib.models.protocol import Message, Stop, ToolCall
from benchlib.models.shells import command_call
from benchlib.models.wire.common import Json


@dataclass(frozen=True)
class Request:
    protocol: str
    headers: Mapping[str, str]  # names in any letter case
    body: Json
    messages: list[Message]  # an assistant's `native` is the `Thought` that came back with it, if any
    tools: dict[str, Json]  # name -> JSON Schema

    @property
    def turn(self) -> int:
        """How many replies the model has given so far."""
        return sum(message.role == "assistant" for message in self.messages)


@dataclass(frozen=True)
class Say:
    text: str = ""
    calls: Sequence[ToolCall] = ()  # the server gives an id to each that has none
    stop: Stop = "end"
    reasoning: bool = True  # add a signed reasoning block, and insist on getting it back
    seconds: float = 0  # before answering
    midway: Callable[[], Awaitable[object]] | None = None  # a stream awaits it after the text; False cuts it


@dataclass(frozen=True)
class Fault:
    """An error in the protocol's own form, or any `body` at all. A hang is a long `seconds`."""

    status: int = 500
    message: str = "The simulated server failed."
    code: str | None = None  # such as insufficient_quota
    headers: Mapping[str, str] = field(default_factory=dict)  # such as Retry-After
    body: bytes | None = None
    drop: bool = False  # close the connection without a word
    seconds: float = 0


Responder = Callable[[Request], Say | Fault | Awaitable[Say | Fault]]


def call(tool: str, /, **arguments: object) -> ToolCall:
    return ToolCall("", tool, json.dumps(arguments))


def shell_call(request: Request, command: str) -> ToolCall:
    return command_call(request.tools, command)
