"""Anthropic Messages."""

import json
from typing import Any

from benchlib.gateway.dialects.common import Asked, kept, string, texts
from benchlib.models.protocol import Message, ToolCall
from benchlib.models.simulated.formats import messages
from benchlib.models.simulated.provider import Completion
from benchlib.models.spec import ModelSpec
from benchlib.models.wire.common import Json

_KEYS = {
    *("messages", "system", "stream", "max_tokens", "temperature", "top_p", "top_k", "stop_sequences"),
    *("thinking", "output_config", "context_management", "cache_control", "metadata"),
}
_RUN_BY_THE_CLIENT = ("custom", "bash_", "text_editor_", "memory_")
_BILLING = "x-anthropic-billing-header:"  # a block of Claude Code's that is no part of the prompt


def _local(tools: list[Json]) -> list[Json]:
    return [tool for tool in tools if (tool.get("type") or "custom").startswith(_RUN_BY_THE_CLIENT)]


def _blocks(content: Any) -> list[Json]:
    return [{"type": "text", "text": content}] if content and isinstance(content, str) else content or []


def parse(body: Json) -> Asked:
    asked = Asked()
    for tool in _local(body.get("tools") or []):
        asked.offer(tool["name"], tool.get("description"), tool.get("input_schema"))
    asked.say(
        "system", [part for part in _blocks(body.get("system")) if not part["text"].startswith(_BILLING)]
    )
    for turn in body["messages"]:
        calls, said = [], []
        for block in _blocks(turn["content"]):
            if block["type"] == "tool_use":
                calls.append(ToolCall(string(block["id"]), block["name"], json.dumps(block["input"])))
            elif block["type"] == "tool_result":
                text, call_id = "\n".join(texts(block.get("content"))), string(block["tool_use_id"])
                asked.messages.append(
                    Message("tool", text, call_id=call_id, is_error=bool(block.get("is_error")))
                )
            elif "thinking" not in block["type"]:
                said.append(block)
        if turn["role"] == "assistant":
            asked.messages.append(Message("assistant", "".join(texts(said)), tuple(calls)))
        else:
            asked.say(turn["role"], said)
    return asked


def forwarded(body: Json, spec: ModelSpec, system: str) -> Json:
    sent = kept(body, _KEYS, _local)
    if spec.max_tokens:
        sent["max_tokens"] = spec.max_tokens
    if system:
        sent["system"] = [*_blocks(sent.get("system")), *_blocks(system)]
    return sent


def render(body: Json, asked: Asked, completion: Completion) -> Json:
    return messages.render(body, completion)
