"""OpenAI Chat Completions, as OpenAI and compatible servers speak it."""

from collections.abc import Sequence

from benchlib.models.protocol import Message, Stop, Tool, ToolCall, Usage
from benchlib.models.spec import ModelSpec
from benchlib.models.wire.common import Json, count, sendable, stop_for, text_of, tool_call

PATH = "/chat/completions"
_STOPS: dict[str | None, Stop] = {
    **dict.fromkeys([None, "", "stop", "tool_calls", "eos", "eos_token", "end_turn", "stop_sequence"], "end"),
    "length": "length",
    "model_length": "length",
    "content_filter": "refusal",
}


def request(spec: ModelSpec, messages: Sequence[Message], tools: Sequence[Tool]) -> Json:
    body: Json = {
        "model": spec.model,
        "messages": [message.native or _message(message) for message in messages],
    }
    if tools:
        body["tools"] = [{"type": "function", "function": vars(tool)} for tool in tools]
    if spec.max_tokens:
        # OpenAI's reasoning models refuse the older name; some other servers ignore the newer one.
        body["max_tokens" if spec.base_url else "max_completion_tokens"] = spec.max_tokens
    return body


def _message(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.text}
    if message.role == "tool":
        sent["tool_call_id"] = message.call_id
    if message.calls:
        sent["tool_calls"] = [call_json(call) for call in message.calls]
    return sent


def call_json(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": sendable(call.arguments)}
    return {"id": call.id, "type": "function", "function": function}


def read(body: Json, taken: set[str]) -> tuple[Message, Stop]:
    choice = body["choices"][0]
    said, reason = choice["message"], choice.get("finish_reason")
    given = said.get("tool_calls") or []
    calls = tuple(
        tool_call(call.get("id"), call["function"].get("name"), call["function"].get("arguments", ""), taken)
        for call in given
    )
    if reason == "tool_calls" and not calls:
        raise ValueError("it announces a tool call but holds none")
    # Reasoning travels in fields that differ by server, so all go back but those that say nothing.
    native = {key: value for key, value in said.items() if value not in (None, []) and key != "annotations"}
    native |= {"role": "assistant", "content": said.get("content") or ""}
    if calls:
        native["tool_calls"] = [own | call_json(call) for own, call in zip(given, calls, strict=True)]
    refusal = text_of(said.get("refusal"))
    message = Message("assistant", text_of(said.get("content")) or refusal, calls, native)
    return message, "refusal" if refusal else stop_for(reason, _STOPS)


def usage(counts: Json) -> Usage:
    details = counts.get("prompt_tokens_details")
    prompt, output = count(counts, "prompt_tokens"), count(counts, "completion_tokens")
    if prompt and output is not None:
        # Some servers count reasoning in the total alone.
        output = max(output, (count(counts, "total_tokens") or 0) - prompt)
    return Usage(
        prompt, output, count(details, "cached_tokens") or 0, count(details, "cache_write_tokens") or 0
    )
