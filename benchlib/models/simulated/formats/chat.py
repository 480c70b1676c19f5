"""Chat Completions, with `reasoning_content` as compatible servers have it."""

import time
from typing import Any

from benchlib.models.protocol import Message, ToolCall
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.provider import Completion, Thought
from benchlib.models.wire.common import Json, text_of

PATH = "/v1/chat/completions"
_REASONS = {"end": "stop", "length": "length", "refusal": "content_filter"}


def parse(body: Json) -> tuple[list[Message], dict[str, Json]]:
    functions = [tool["function"] for tool in body.get("tools") or []]
    tools = {function["name"]: function.get("parameters", {}) for function in functions}
    return [_message(message) for message in body["messages"]], tools


def _message(sent: Json) -> Message:
    calls = tuple(
        ToolCall(call["id"], call["function"]["name"], call["function"]["arguments"])
        for call in sent.get("tool_calls") or []
    )
    thought = Thought.signed(sent["reasoning_content"]) if sent.get("reasoning_content") else None
    role: Any = "system" if sent["role"] == "developer" else sent["role"]
    return Message(role, text_of(sent.get("content")), calls, thought, sent.get("tool_call_id", ""))


def may_reason(body: Json) -> bool:
    return True


def render(body: Json, completion: Completion) -> Json:
    message: Json = {"role": "assistant", "content": completion.text or None}
    if completion.thought:
        message["reasoning_content"] = completion.thought.text
    if completion.calls:
        message["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in completion.calls
        ]
    reason = "tool_calls" if completion.calls and completion.stop == "end" else _REASONS[completion.stop]
    return {
        "id": f"chatcmpl-{completion.id}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": completion.input_tokens,
            "prompt_tokens_details": {"cached_tokens": completion.cached_tokens},
            "completion_tokens": completion.output_tokens,
            "total_tokens": completion.input_tokens + completion.output_tokens,
        },
    }


def error(fault: Fault) -> Json:
    kind = "server_error" if fault.status >= 500 else "invalid_request_error"
    return {"error": {"message": fault.message, "type": kind, "param": None, "code": fault.code}}
