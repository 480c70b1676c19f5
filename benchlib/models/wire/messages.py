"""Anthropic Messages, with prompt caching."""

import json
from collections.abc import Sequence

from benchlib.models.protocol import Message, Stop, Tool, ToolCall, Usage
from benchlib.models.spec import ModelSpec
from benchlib.models.wire.common import Json, count, sendable, stop_for, text_of, tool_call

PATH = "/v1/messages"
# The SDK reckons that 21,333 tokens take ten minutes, the longest it lets an unstreamed request run.
MAX_TOKENS = 16_000
_STOPS: dict[str | None, Stop] = {
    **dict.fromkeys([None, "end_turn", "tool_use", "stop_sequence"], "end"),
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}


def request(spec: ModelSpec, messages: Sequence[Message], tools: Sequence[Tool]) -> Json:
    system: list[Json] = []
    turns: list[Json] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        blocks = message.native or _blocks(message)
        if message.role == "system":
            system += blocks
        elif turns and turns[-1]["role"] == role:  # the results of parallel calls share one turn
            turns[-1]["content"] += blocks
        else:
            turns.append({"role": role, "content": list(blocks)})
    if "cache_control" not in spec.parameters:
        _cache(system)
        # A write costs extra, and a lone question, such as a judge's, is never read back.
        if len(turns) > 1:
            _cache(turns[-1]["content"])
    thinking = count(spec.parameters.get("thinking"), "budget_tokens") or 0
    body: Json = {
        "model": spec.model,
        "max_tokens": spec.max_tokens or MAX_TOKENS + thinking,
        "messages": turns,
    }
    if system:
        body["system"] = system
    if tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in tools
        ]
    return body


def _cache(blocks: list[Json]) -> None:
    if blocks:
        blocks[-1] = blocks[-1] | {"cache_control": {"type": "ephemeral"}}


def _blocks(message: Message) -> list[Json]:
    if message.role == "tool":
        text = message.text or ("Error." if message.is_error else "")  # an empty error is refused
        result = {"tool_use_id": message.call_id, "content": text, "is_error": message.is_error}
        return [{"type": "tool_result", **result}]
    said = [{"type": "text", "text": message.text}] if message.text.strip() else []
    return [*said, *map(call_json, message.calls)]


def call_json(call: ToolCall) -> Json:
    return {
        "type": "tool_use",
        "id": call.id,
        "name": call.name,
        "input": json.loads(sendable(call.arguments)),
    }


def read(body: Json, taken: set[str]) -> tuple[Message, Stop]:
    calls, native = [], []
    for block in body["content"] or []:
        if block["type"] == "tool_use":
            calls.append(tool_call(block.get("id"), block.get("name"), block.get("input", ""), taken))
            native.append(block | call_json(calls[-1]))
        elif block["type"] != "text" or (block["text"] or "").strip():  # blank text is refused if sent back
            native.append(block)
    if body.get("stop_reason") == "tool_use" and not calls:
        raise ValueError("it announces a tool call but holds none")
    return Message("assistant", text_of(native), tuple(calls), native), stop_for(
        body.get("stop_reason"), _STOPS
    )


def usage(counts: Json) -> Usage:
    fresh = count(counts, "input_tokens")  # Anthropic leaves the cache out of this
    cached = count(counts, "cache_read_input_tokens") or 0
    written = count(counts, "cache_creation_input_tokens") or 0
    return Usage(
        None if fresh is None else fresh + cached + written, count(counts, "output_tokens"), cached, written
    )
