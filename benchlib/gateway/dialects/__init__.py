"""The protocols as a framework speaks them to the gateway. Bad requests raise one of MISSHAPEN."""

from typing import Protocol

from benchlib.gateway.dialects import chat, gemini, messages, responses
from benchlib.gateway.dialects.common import Asked
from benchlib.models.simulated.provider import Completion
from benchlib.models.spec import ModelSpec
from benchlib.models.streams import STREAMS, Splitter
from benchlib.models.wire.common import Json


class Dialect(Protocol):
    def parse(self, body: Json) -> Asked:
        """Refuses whatever would make a provider fetch something, or recall what the gateway has not seen."""

    def render(self, body: Json, asked: Asked, completion: Completion) -> Json: ...


class Forwardable(Dialect, Protocol):
    def forwarded(self, body: Json, spec: ModelSpec, system: str) -> Json:
        """The request for a model of the same protocol: without hosted tools, and with extra system text."""


FORWARDABLE: dict[str, Forwardable] = {"chat": chat, "messages": messages, "responses": responses}
DIALECTS: dict[str, Dialect] = {**FORWARDABLE, "gemini": gemini}
SPLITTERS: dict[str, Splitter] = {**STREAMS, "gemini": gemini}
