"""OpenAI Responses, with nothing stored at the provider."""

import re
from collections.abc import Sequence
from dataclasses import replace

from benchlib.models.protocol import Message, Stop, Tool, ToolCall, Usage
from benchlib.models.spec import ModelSpec
from benchlib.models.wire.common import Json, count, sendable, stop_for, text_of, tool_call

PATH = "/responses"
_STOPS: dict[str | None, Stop] = {
    None: "end",
    "completed": "end",
    "max_output_tokens": "length",
    "content_filter": "refusal",
}
# These have no reasoning to encrypt, and may refuse a request that asks for it.
_NO_REASONING = re.compile(r"(ft:)?(gpt-[34]|gpt-5-chat|chatgpt-4)")


def request(spec: ModelSpec, messages: Sequence[Message], tools: Sequence[Tool]) -> Json:
    items = [item for message in messages for item in message.native or _items(message)]
    body: Json = {"model": spec.model, "input": items, "store": False}
    if not _NO_REASONING.match(spec.model):
        body["include"] = ["reasoning.encrypted_content"]
    if tools:
        body["tools"] = [{"type": "function", "strict": False, **vars(tool)} for tool in tools]
    if spec.max_tokens:
        body["max_output_tokens"] = spec.max_tokens
    return body


def _items(message: Message) -> list[Json]:
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.call_id, "output": message.text}]
    # OpenAI does without the type, but llama.cpp needs it on an assistant's message.
    said = [{"type": "message", "role": message.role, "content": message.text}] if message.text else []
    return [*said, *map(call_json, message.calls)]


def call_json(call: ToolCall) -> Json:
    if call.freeform:
        return {"type": "custom_tool_call", "call_id": call.id, "name": call.name, "input": call.arguments}
    return {
        "type": "function_call",
        "call_id": call.id,
        "name": call.name,
        "arguments": sendable(call.arguments),
    }


def read(body: Json, taken: set[str]) -> tuple[Message, Stop]:
    stop = stop_for((body.get("incomplete_details") or {}).get("reason") or body.get("status"), _STOPS)
    texts, calls, native = [], [], []
    for item in body["output"]:
        if item["type"] == "function_call":
            calls.append(tool_call(item.get("call_id"), item.get("name"), item.get("arguments", ""), taken))
            item = item | call_json(calls[-1])
        elif item["type"] == "custom_tool_call":
            made = tool_call(item.get("call_id"), item.get("name"), item.get("input", ""), taken)
            calls.append(replace(made, freeform=True))
            item = item | call_json(calls[-1])
        elif item["type"] == "message":
            parts = item.get("content") or []
            refusals = [part["refusal"] for part in parts if part["type"] == "refusal"]
            texts += [text_of(parts), *refusals]
            stop = "refusal" if refusals else stop
        elif item["type"].endswith("_call"):
            raise ValueError(f"it holds a {item['type']}, which was not offered")
        native.append(item)
    return Message("assistant", "\n".join(filter(None, texts)), tuple(calls), native), stop


def usage(counts: Json) -> Usage:
    details = counts.get("input_tokens_details")
    return Usage(
        count(counts, "input_tokens"),
        count(counts, "output_tokens"),
        count(details, "cached_tokens") or 0,
        count(details, "cache_write_tokens") or 0,
    )
