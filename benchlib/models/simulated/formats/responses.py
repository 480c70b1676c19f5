"""Responses, from a server that stores nothing."""

import time
from dataclasses import replace

from benchlib.models.protocol import Message, ToolCall
from benchlib.models.simulated.formats import chat
from benchlib.models.simulated.provider import Completion, Thought
from benchlib.models.wire.common import Json, text_of

PATH = "/v1/responses"
_INCOMPLETE = {"length": {"reason": "max_output_tokens"}, "refusal": {"reason": "content_filter"}}

error = chat.error


def parse(body: Json) -> tuple[list[Message], dict[str, Json]]:
    messages = [Message("system", body["instructions"])] if body.get("instructions") else []
    given = body["input"]
    for item in [{"role": "user", "content": given}] if isinstance(given, str) else given:
        if item.get("type") in ("function_call_output", "custom_tool_call_output"):
            messages.append(Message("tool", text_of(item["output"]), call_id=item["call_id"]))
        elif item.get("type") == "additional_tools":
            continue
        elif item.get("role", "assistant") != "assistant":
            messages.append(Message("user" if item["role"] == "user" else "system", text_of(item["content"])))
        else:  # one reply is a run of items
            turn = messages.pop() if messages and messages[-1].role == "assistant" else Message("assistant")
            messages.append(_extended(turn, item))
    tools = {tool["name"]: tool.get("parameters") or {} for tool in body.get("tools") or [] if "name" in tool}
    return messages, tools


def _extended(turn: Message, item: Json) -> Message:
    if item.get("type") == "reasoning":
        text = "".join(part["text"] for part in item["summary"])
        return replace(turn, native=Thought(text, item.get("encrypted_content")))
    if item.get("type") == "function_call":
        return replace(turn, calls=(*turn.calls, ToolCall(item["call_id"], item["name"], item["arguments"])))
    if item.get("type") == "custom_tool_call":
        made = ToolCall(item["call_id"], item["name"], item["input"], freeform=True)
        return replace(turn, calls=(*turn.calls, made))
    return replace(turn, text=turn.text + text_of(item["content"]))


def may_reason(body: Json) -> bool:
    return "reasoning.encrypted_content" in (body.get("include") or [])


def render(body: Json, completion: Completion) -> Json:
    output: list[Json] = []
    if thought := completion.thought:
        summary = [{"type": "summary_text", "text": thought.text}]
        output.append({"type": "reasoning", "summary": summary, "encrypted_content": thought.signature})
    if completion.text:
        content = [{"type": "output_text", "text": completion.text, "annotations": []}]
        output.append({"type": "message", "role": "assistant", "status": "completed", "content": content})
    output += [
        {"type": "custom_tool_call" if call.freeform else "function_call", "call_id": call.id}
        | {"name": call.name, "input" if call.freeform else "arguments": call.arguments}
        for call in completion.calls
    ]
    return {
        "id": f"resp_{completion.id}",
        "object": "response",
        "created_at": int(time.time()),
        "model": body["model"],
        "status": "completed" if completion.stop == "end" else "incomplete",
        "incomplete_details": _INCOMPLETE.get(completion.stop),
        "error": None,
        "output": [{"id": f"item_{completion.id}_{index}"} | item for index, item in enumerate(output)],
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": body.get("tools") or [],
        "usage": {
            "input_tokens": completion.input_tokens,
            "input_tokens_details": {"cached_tokens": completion.cached_tokens, "cache_write_tokens": 0},
            "output_tokens": completion.output_tokens,
            "output_tokens_details": {"reasoning_tokens": len(thought.text) // 4 if thought else 0},
            "total_tokens": completion.input_tokens + completion.output_tokens,
        },
    }
