"""A conversation with a model, the same for every provider."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from benchlib.errors import Ended, Ending, ErrorKind, Failure

Stop = Literal["end", "length", "refusal"]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # JSON Schema


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # as the model wrote them, which need not be JSON
    freeform: bool = False  # the tool takes plain text


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: tuple[ToolCall, ...] = ()  # assistant
    native: Any = None  # assistant: the provider's own JSON, which goes back unchanged
    call_id: str = ""  # tool
    is_error: bool = False  # tool


@dataclass(frozen=True)
class Usage:
    input_tokens: int | None = None  # includes cache reads and writes; None if the server did not say
    output_tokens: int | None = None  # includes reasoning
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float | None = None  # None where no price is known


@dataclass(frozen=True)
class Reply:
    message: Message
    stop: Stop
    usage: Usage
    served_by: str  # the model that the provider says answered
    seconds: float  # of the request that succeeded; failed tries and waiting are not the agent's time
    retries: int = 0


class BilledFailure(Failure):
    """A request that failed although the provider charged for it, such as for empty replies."""

    def __init__(self, kind: ErrorKind, message: str, usage: Usage) -> None:
        super().__init__(kind, message)
        self.usage = usage


class BilledEnding(Ended):
    """The same for a request that ended the attempt, such as one refused after the model had run."""

    def __init__(self, ending: Ending, usage: Usage) -> None:
        super().__init__(ending)
        self.usage = usage


class Throttle(Protocol):
    """Paces the requests to one provider."""

    async def wait(self) -> None:
        """Returns when the next try may be sent."""

    async def slow_down(self, retry_after: float) -> None:
        """The provider answered 429."""


class Model(Protocol):
    async def complete(
        self, messages: Sequence[Message], tools: Sequence[Tool], headers: Mapping[str, str] | None = None
    ) -> Reply:
        """One reply, after bounded retries.

        Raises `Ended` if the conversation no longer fits the model or the provider refuses it on policy
        grounds, and `Failure` for everything else.
        """
