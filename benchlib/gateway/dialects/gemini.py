"""Gemini's generateContent. No model speaks it to us, so it is always translated."""

import json
from collections.abc import Iterator
from typing import Any

from benchlib.gateway.dialects.common import Asked, string, texts
from benchlib.models.protocol import Message, ToolCall
from benchlib.models.simulated.provider import Completion
from benchlib.models.wire.common import Json, sendable

_REASONS = {"end": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}


def parse(body: Json) -> Asked:
    asked = Asked()
    for group in body.get("tools") or []:
        for tool in group.get("functionDeclarations") or []:
            schema = tool.get("parametersJsonSchema") or _json_schema(tool.get("parameters"))
            asked.offer(tool["name"], tool.get("description"), schema)
    asked.say("system", (body.get("systemInstruction") or {}).get("parts"))
    settings = body.get("generationConfig") or {}
    if form := settings.get("responseJsonSchema") or _json_schema(settings.get("responseSchema")):
        asked.say("system", f"Reply with nothing but JSON that fits this schema: {json.dumps(form)}")
    for turn in body["contents"]:
        calls, said = [], []
        for part in turn["parts"]:
            if made := part.get("functionCall"):
                calls.append(ToolCall(_id(made), made["name"], json.dumps(made.get("args") or {})))
            elif answer := part.get("functionResponse"):
                asked.messages.append(_result(answer))
            elif not part.get("thought"):
                said.append(part)
        if turn.get("role") == "model":
            asked.messages.append(Message("assistant", "".join(texts(said)), tuple(calls)))
        else:
            asked.say("user", said)
    return asked


def _id(part: Json) -> str:
    """Gemini CLI puts the tool's name before the id that it was given."""
    return string(part["id"]).removeprefix(f"{part['name']}__")


def _result(answer: Json) -> Message:
    response = answer["response"]
    only = next(iter(response.values())) if len(response) == 1 else None
    text = only if isinstance(only, str) else json.dumps(response, ensure_ascii=False)
    return Message("tool", text, call_id=_id(answer), is_error="error" in response)


def _json_schema(schema: Any) -> Any:
    """Gemini's own schemas write types in capitals."""
    if isinstance(schema, list):
        return [_json_schema(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: value.lower() if key == "type" and isinstance(value, str) else _json_schema(value)
        for key, value in schema.items()
    }


def render(body: Json, asked: Asked, completion: Completion) -> Json:
    parts: list[Json] = [{"text": completion.text}] if completion.text else []
    parts += [
        {"functionCall": {"id": call.id, "name": call.name, "args": json.loads(sendable(call.arguments))}}
        for call in completion.calls
    ]
    content = {"role": "model", "parts": parts}
    return {
        "responseId": completion.id,
        "modelVersion": body["model"],
        "candidates": [{"index": 0, "content": content, "finishReason": _REASONS[completion.stop]}],
        "usageMetadata": {
            "promptTokenCount": completion.input_tokens,
            "cachedContentTokenCount": completion.cached_tokens,
            "candidatesTokenCount": completion.output_tokens,
            "totalTokenCount": completion.input_tokens + completion.output_tokens,
        },
    }


def events(body: Json) -> Iterator[Json]:
    [candidate] = body["candidates"]
    parts = candidate["content"]["parts"]
    if said := [part for part in parts if "text" in part]:
        yield {"candidates": [{"index": 0, "content": {"role": "model", "parts": said}}]}
    rest = [part for part in parts if "text" not in part] or [{"text": ""}]
    yield body | {"candidates": [candidate | {"content": {"role": "model", "parts": rest}}]}


def text(event: Json) -> str:
    return "".join(part.get("text", "") for part in event["candidates"][0]["content"]["parts"])


def acts(event: Json) -> bool:
    return "finishReason" in event["candidates"][0]
