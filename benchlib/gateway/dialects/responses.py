"""OpenAI Responses, with freeform tools and namespaces."""

import json
from dataclasses import replace

from benchlib.gateway.dialects.common import Asked, kept, string, texts
from benchlib.models.protocol import Message, ToolCall
from benchlib.models.simulated.formats import responses
from benchlib.models.simulated.provider import Completion
from benchlib.models.spec import ModelSpec
from benchlib.models.wire.common import Json
from benchlib.recorder import parse_arguments

_KEYS = {
    *("input", "instructions", "stream", "max_output_tokens", "temperature", "top_p", "reasoning", "text"),
    *("include", "truncation", "prompt_cache_key", "prompt_cache_retention", "user"),
}
_FREEFORM = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}


def _local(tools: list[Json]) -> list[Json]:
    return [
        tool | {"tools": _local(tool["tools"])} if tool["type"] == "namespace" else tool
        for tool in tools
        if tool["type"] in ("function", "custom", "namespace")
    ]


def _items(body: Json) -> list[Json]:
    given = body["input"]
    return [{"role": "user", "content": given}] if isinstance(given, str) else given


def _flat(namespace: str | None, name: str) -> str:
    return f"{namespace}__{name}" if namespace else name


def _offer(asked: Asked, tools: list[Json], namespace: str | None = None) -> None:
    for tool in _local(tools):
        name = _flat(namespace, tool["name"])
        if tool["type"] == "namespace":
            _offer(asked, tool["tools"], tool["name"])
        elif tool["type"] == "function":
            asked.offer(name, tool.get("description"), tool.get("parameters"))
        else:
            grammar = (tool.get("format") or {}).get("definition", "")
            asked.offer(
                name, f"{tool.get('description', '')}\nGive its text as `input`.\n{grammar}", _FREEFORM
            )
            asked.freeform.add(name)
        if namespace:
            asked.grouped[name] = namespace, tool["name"]


def parse(body: Json) -> Asked:
    if body.get("previous_response_id") or body.get("conversation"):
        raise ValueError("nothing is stored at the provider: send the whole conversation")
    asked = Asked()
    _offer(asked, body.get("tools") or [])
    asked.say("system", body.get("instructions"))
    for item in _items(body):
        match item.get("type", "message"), item.get("role"):
            case "additional_tools", _:
                _offer(asked, item["tools"])
            case "function_call_output" | "custom_tool_call_output", _:
                text = "\n".join(texts(item["output"]))
                asked.messages.append(Message("tool", text, call_id=string(item["call_id"])))
            case ("function_call" | "custom_tool_call", _) | ("message", "assistant"):
                _extend(asked.messages, item)
            case "message", role:
                asked.say(string(role), item["content"])
            case kind, _ if kind != "reasoning":
                raise ValueError(f"an item of type {kind!r} is not served")
    return asked


def _extend(messages: list[Message], item: Json) -> None:
    """One reply is a run of items."""
    turn = messages.pop() if messages and messages[-1].role == "assistant" else Message("assistant")
    if "call_id" not in item:
        messages.append(replace(turn, text=turn.text + "".join(texts(item["content"]))))
        return
    arguments = string(item["arguments"]) if "arguments" in item else json.dumps({"input": item["input"]})
    call = ToolCall(string(item["call_id"]), _flat(item.get("namespace"), item["name"]), arguments)
    messages.append(replace(turn, calls=(*turn.calls, call)))


def forwarded(body: Json, spec: ModelSpec, system: str) -> Json:
    sent = kept(body, _KEYS, _local) | {"store": False}
    sent["input"] = [
        item | {"tools": _local(item["tools"])} if "tools" in item else item for item in _items(body)
    ]
    if spec.max_tokens:
        sent["max_output_tokens"] = spec.max_tokens
    if system:
        sent["instructions"] = f"{sent.get('instructions') or ''}\n\n{system}".lstrip()
    return sent


def render(body: Json, asked: Asked, completion: Completion) -> Json:
    calls = [_unwrapped(call) if call.name in asked.freeform else call for call in completion.calls]
    reply = responses.render(body, replace(completion, calls=calls))
    for item in reply["output"]:
        if item.get("name") in asked.grouped:
            item["namespace"], item["name"] = asked.grouped[item["name"]]
    return reply


def _unwrapped(call: ToolCall) -> ToolCall:
    given = parse_arguments(call.arguments)
    text = given.get("input") if isinstance(given, dict) else None
    return replace(call, arguments=text if isinstance(text, str) else call.arguments, freeform=True)
