"""The server's side of each protocol. A new protocol is one more module and one more line here."""

from typing import Protocol

from benchlib.models.protocol import Message
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.formats import chat, messages, responses
from benchlib.models.simulated.provider import Completion
from benchlib.models.wire.common import Json


class Format(Protocol):
    PATH: str

    def parse(self, body: Json) -> tuple[list[Message], dict[str, Json]]:
        """The conversation, and each tool's schema by name."""

    def may_reason(self, body: Json) -> bool: ...

    def render(self, body: Json, completion: Completion) -> Json: ...

    def error(self, fault: Fault) -> Json: ...


FORMATS: dict[str, Format] = {"chat": chat, "responses": responses, "messages": messages}
