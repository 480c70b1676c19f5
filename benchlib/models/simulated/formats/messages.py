"""Anthropic Messages."""

import json
from collections.abc import Iterator
from typing import Any

from benchlib.models.protocol import Message, ToolCall
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.provider import SMALLEST_CACHED, Completion, Thought
from benchlib.models.wire.common import Json, sendable, text_of

PATH = "/v1/messages"
_REASONS = {"end": "end_turn", "length": "max_tokens", "refusal": "refusal"}
_ERRORS = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


def parse(body: Json) -> tuple[list[Message], dict[str, Json]]:
    if "max_tokens" not in body:
        raise ValueError("max_tokens is required")
    messages = [Message("system", text_of(body["system"]))] if body.get("system") else []
    messages += [message for turn in body["messages"] for message in _messages(turn)]
    return messages, {tool["name"]: tool.get("input_schema", {}) for tool in body.get("tools") or []}


def _blocks(content: Any) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _messages(turn: Json) -> Iterator[Message]:
    blocks, calls, thought = _blocks(turn["content"]), [], None
    for block in blocks:
        if block["type"] == "tool_result":
            text, failed = text_of(block.get("content")), block.get("is_error", False)
            yield Message("tool", text, call_id=block["tool_use_id"], is_error=failed)
        elif block["type"] == "tool_use":
            calls.append(ToolCall(block["id"], block["name"], json.dumps(block["input"])))
        elif block["type"] == "thinking":
            thought = Thought(block["thinking"], block["signature"])
        elif block["type"] == "text" and not block["text"].strip():
            raise ValueError("text content blocks must be non-empty")
    if (text := text_of(blocks)) or turn["role"] == "assistant":
        yield Message(turn["role"], text, tuple(calls), thought)


def may_reason(body: Json) -> bool:
    return True


def render(body: Json, completion: Completion) -> Json:
    content: list[Json] = []
    if thought := completion.thought:
        content.append({"type": "thinking", "thinking": thought.text, "signature": thought.signature})
    if completion.text:
        content.append({"type": "text", "text": completion.text})
    content += [  # this protocol cannot carry arguments that are not an object
        {"type": "tool_use", "id": call.id, "name": call.name, "input": json.loads(sendable(call.arguments))}
        for call in completion.calls
    ]
    marked = any("cache_control" in part for part in [body, *_blocks(body["messages"][-1]["content"])])
    caching = marked and completion.input_tokens >= SMALLEST_CACHED
    return {
        "id": f"msg_{completion.id}",
        "type": "message",
        "role": "assistant",
        "model": body["model"],
        "content": content,
        "stop_reason": "tool_use"
        if completion.calls and completion.stop == "end"
        else _REASONS[completion.stop],
        "stop_sequence": None,
        "usage": {
            "input_tokens": 0 if caching else completion.input_tokens,
            "cache_read_input_tokens": completion.cached_tokens if caching else 0,
            "cache_creation_input_tokens": completion.input_tokens - completion.cached_tokens
            if caching
            else 0,
            "output_tokens": completion.output_tokens,
        },
    }


def error(fault: Fault) -> Json:
    kind = _ERRORS.get(fault.status, "api_error" if fault.status >= 500 else "invalid_request_error")
    details = {"details": {"error_code": fault.code}} if fault.code else {}
    return {"type": "error", "error": {"type": kind, "message": fault.message, **details}}
