"""OpenAI Chat Completions."""

from benchlib.gateway.dialects.common import Asked, kept, string, texts
from benchlib.models.protocol import Message, ToolCall
from benchlib.models.simulated.formats import chat
from benchlib.models.simulated.provider import Completion
from benchlib.models.spec import ModelSpec
from benchlib.models.wire.common import Json

_LIMITS = ("max_tokens", "max_completion_tokens")
_KEYS = {
    *("messages", "stream", "temperature", "top_p", "top_k", "stop", "seed", "response_format", "verbosity"),
    *("frequency_penalty", "presence_penalty", "logit_bias", "logprobs", "top_logprobs", "reasoning_effort"),
    *("prompt_cache_key", "prompt_cache_retention", "user", *_LIMITS),
}


def _local(tools: list[Json]) -> list[Json]:
    return [tool for tool in tools if tool.get("type") == "function"]


def parse(body: Json) -> Asked:
    asked = Asked()
    for tool in _local(body.get("tools") or []):
        function = tool["function"]
        asked.offer(function["name"], function.get("description"), function.get("parameters"))
    for sent in body["messages"]:
        if sent["role"] not in ("assistant", "tool"):
            asked.say(sent["role"], sent.get("content"))
            continue
        calls = tuple(
            ToolCall(string(call["id"]), call["function"]["name"], string(call["function"]["arguments"]))
            for call in sent.get("tool_calls") or []
        )
        text, call_id = "\n".join(texts(sent.get("content"))), string(sent.get("tool_call_id") or "")
        asked.messages.append(Message(sent["role"], text, calls, call_id=call_id))
    return asked


def forwarded(body: Json, spec: ModelSpec, system: str) -> Json:
    sent = kept(body, _KEYS.difference(_LIMITS if spec.max_tokens else ()), _local)
    if spec.max_tokens:
        sent["max_tokens" if spec.base_url else "max_completion_tokens"] = spec.max_tokens
    if system:
        first, *rest = sent["messages"]
        if first["role"] in ("system", "developer"):  # some servers take only one
            sent["messages"] = [first | {"content": "\n\n".join([*texts(first["content"]), system])}, *rest]
        else:
            sent["messages"] = [{"role": "system", "content": system}, first, *rest]
    return sent


def render(body: Json, asked: Asked, completion: Completion) -> Json:
    return chat.render(body, completion)
