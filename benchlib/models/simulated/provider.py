"""What every provider does around its model: checks the history, signs reasoning and counts tokens."""

import hashlib
import json
import secrets
from dataclasses import dataclass, replace

from benchlib.models.protocol import Message, Stop, ToolCall
from benchlib.models.simulated.exchange import Request, Say
from benchlib.models.wire.common import encode, sendable

SMALLEST_CACHED = 1024  # tokens
# The server keeps no state, so a call's id says whether reasoning must come back with it.
_REASONED = "call_reasoned_"


@dataclass(frozen=True)
class Thought:
    text: str
    signature: str | None

    @classmethod
    def signed(cls, text: str) -> "Thought":
        return cls(text, hashlib.sha256(encode(text)).hexdigest())


@dataclass(frozen=True)
class Completion:
    """A reply, ready to be written in any protocol."""

    id: str
    text: str
    calls: list[ToolCall]
    thought: Thought | None
    stop: Stop
    input_tokens: int
    cached_tokens: int
    output_tokens: int


def check_history(messages: list[Message]) -> None:
    """Raise ValueError where a provider would answer 400."""
    if not messages:
        raise ValueError("there are no messages")
    seen: set[str] = set()
    waiting: set[str] = set()
    for message in messages:
        if message.role == "tool":
            if message.call_id not in waiting:
                raise ValueError(f"the result for {message.call_id!r} answers no open tool call")
            waiting.remove(message.call_id)
        elif waiting:
            break
        elif message.role == "assistant":
            _check_turn(message, seen)
            waiting = {call.id for call in message.calls}
    if waiting:
        raise ValueError(f"tool call {min(waiting)!r} has no result")


def _check_turn(message: Message, seen: set[str]) -> None:
    if not message.calls and not message.text:
        raise ValueError("an assistant message is empty")
    if message.native and message.native != Thought.signed(message.native.text):
        raise ValueError("a reasoning block does not match its signature")
    for call in message.calls:
        if not call.id or call.id in seen:
            raise ValueError(f"tool call id {call.id!r} is not unique")
        seen.add(call.id)
        if not call.freeform and sendable(call.arguments) != call.arguments:
            raise ValueError(f"the arguments of {call.id!r} are not a JSON object")
        if call.id.startswith(_REASONED) and message.native != _thought(call.id.split("_")[2]):
            raise ValueError(f"the reasoning that came with {call.id!r} was changed or left out")


def complete(request: Request, say: Say) -> Completion:
    name = secrets.token_hex(8)
    prefix = _REASONED if say.reasoning else "call_"
    calls = [replace(call, id=call.id or f"{prefix}{name}_{index}") for index, call in enumerate(say.calls)]
    thought = _thought(name) if say.reasoning else None
    tokens, cached = len(json.dumps(request.tools)) // 4, 0
    for message in request.messages:
        if message.role == "assistant" and tokens >= SMALLEST_CACHED:
            cached = tokens  # all that the request before this reply held
        tokens += _tokens(message)
    output = _tokens(Message("assistant", say.text, tuple(calls), thought))
    return Completion(name, say.text, calls, thought, say.stop, tokens, cached, output)


def _thought(name: str) -> Thought:
    return Thought.signed(f"Simulated reasoning {name}.")


def _tokens(message: Message) -> int:
    calls = sum(len(call.name) + len(call.arguments) for call in message.calls)
    return 4 + (len(message.text) + calls + (len(message.native.text) if message.native else 0)) // 4
