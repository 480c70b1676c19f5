"""The providers' protocols. Each module turns messages into a request body and reads a response body."""

from collections.abc import Sequence
from typing import Protocol

from benchlib.models.protocol import Message, Stop, Tool, ToolCall, Usage
from benchlib.models.spec import ModelSpec
from benchlib.models.wire import chat, messages, responses
from benchlib.models.wire.common import Json


class Wire(Protocol):
    PATH: str  # under the base URL

    def request(self, spec: ModelSpec, messages: Sequence[Message], tools: Sequence[Tool]) -> Json: ...

    def call_json(self, call: ToolCall) -> Json: ...

    def read(self, body: Json, taken: set[str]) -> tuple[Message, Stop]:
        """`taken` holds the call ids in use, and gains the new ones. A misshapen body raises MISSHAPEN."""

    def usage(self, counts: Json) -> Usage: ...


WIRES: dict[str, Wire] = {"chat": chat, "responses": responses, "messages": messages}
