"""Server-sent events in each protocol: a reply cut into events, and events joined into a reply."""

import json
from collections.abc import Iterator
from typing import Protocol

from benchlib.models.wire.common import Json, decode, encode

DONE = b"data: [DONE]\n\n"  # ends a stream of Chat Completions


class Splitter(Protocol):
    def events(self, body: Json) -> Iterator[Json]:
        """The reply's text, if it has any, is one event."""

    def text(self, event: Json) -> str: ...

    def acts(self, event: Json) -> bool:
        """Whether it begins a tool call or ends the reply."""


class Streaming(Splitter, Protocol):
    def join(self, events: list[Json]) -> Json:
        """Raises one of MISSHAPEN unless the stream reached its end."""


def frame(event: Json) -> bytes:
    name = b"event: %b\n" % encode(event["type"]).strip(b'"') if "type" in event else b""
    return b"%bdata: %b\n\n" % (name, encode(event))


class Reader:
    """Feed it a stream's bytes, cut anywhere."""

    def __init__(self) -> None:
        self._line = bytearray()
        self._data: list[bytes] = []

    def feed(self, chunk: bytes) -> Iterator[Json]:
        self._line += chunk
        if b"\n" not in chunk:
            return
        *lines, self._line = self._line.split(b"\n")
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(bytes(line[5:].strip()))
            elif not line.strip():
                data, self._data = b"\n".join(self._data), []
                if data and data != b"[DONE]":
                    yield {**decode(data)}


class Chat:
    def events(self, body: Json) -> Iterator[Json]:
        base = {key: body.get(key) for key in ("id", "created", "model")} | {
            "object": "chat.completion.chunk"
        }
        said, reason = dict(body["choices"][0]["message"]), body["choices"][0]["finish_reason"]
        text, calls = said.pop("content", None), said.pop("tool_calls", None) or []
        deltas = [said, *([{"content": text}] if text else [])]
        deltas += [{"tool_calls": [call | {"index": index}]} for index, call in enumerate(calls)]
        for delta in deltas:
            yield base | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        last = {"index": 0, "delta": {}, "finish_reason": reason}
        yield base | {"choices": [last], "usage": body.get("usage")}

    def text(self, event: Json) -> str:
        return "".join((choice.get("delta") or {}).get("content") or "" for choice in event["choices"])

    def acts(self, event: Json) -> bool:
        return any(
            choice.get("finish_reason") or (choice.get("delta") or {}).get("tool_calls")
            for choice in event["choices"]
        )

    def join(self, events: list[Json]) -> Json:
        body: Json = {}
        said: Json = {"role": "assistant", "content": None}
        calls: dict[object, Json] = {}
        reason = None
        for event in events:
            body |= {key: value for key, value in event.items() if value is not None}
            for choice in event["choices"]:
                reason = choice.get("finish_reason") or reason
                delta = dict(choice.get("delta") or {})
                for call in delta.pop("tool_calls", None) or []:
                    _grow(calls.setdefault(call.get("index", len(calls)), {}), call)
                _grow(said, delta)
        if not reason:
            raise ValueError("the stream stopped early")
        if calls:
            said["tool_calls"] = [{"type": "function"} | call for call in calls.values()]
        choice = {"index": 0, "message": said, "finish_reason": reason}
        return body | {"object": "chat.completion", "choices": [choice]}


def _grow(whole: Json, delta: Json) -> None:
    for key, value in delta.items():
        if key == "index" or value is None:
            continue
        if isinstance(value, dict):
            _grow(whole.setdefault(key, {}), value)
        elif key in ("role", "id", "type", "name") or not whole.get(key):  # some servers repeat these
            whole[key] = whole.get(key) or value
        else:
            whole[key] += value


class Messages:
    def events(self, body: Json) -> Iterator[Json]:
        yield {"type": "message_start", "message": body | {"content": [], "stop_reason": None}}
        for index, block in enumerate(body["content"]):
            texts = [key for key in ("text", "thinking", "signature") if key in block]
            start = block | dict.fromkeys(texts, "")
            deltas = [{"type": f"{key}_delta", key: block[key]} for key in texts]
            if block["type"] == "tool_use":
                start["input"] = {}
                deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
            yield {"type": "content_block_start", "index": index, "content_block": start}
            yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
            yield {"type": "content_block_stop", "index": index}
        delta = {key: body.get(key) for key in ("stop_reason", "stop_sequence")}
        yield {"type": "message_delta", "delta": delta, "usage": body["usage"]}
        yield {"type": "message_stop"}

    def text(self, event: Json) -> str:
        return str(event.get("delta", {}).get("text", ""))

    def acts(self, event: Json) -> bool:
        return bool(
            event["type"] == "message_delta" or event.get("content_block", {}).get("type") == "tool_use"
        )

    def join(self, events: list[Json]) -> Json:
        if not events or events[-1]["type"] != "message_stop":
            raise ValueError("the stream stopped early")
        body: Json = {}
        blocks: dict[int, Json] = {}
        for event in events:
            match event["type"]:
                case "message_start":
                    body = dict(event["message"])
                case "content_block_start":
                    blocks[event["index"]] = dict(event["content_block"])
                case "content_block_delta":
                    _grow(blocks[event["index"]], event["delta"])
                case "message_delta":
                    counts = {key: value for key, value in event["usage"].items() if value is not None}
                    body |= event["delta"] | {"usage": body["usage"] | counts}
        for block in blocks.values():
            if written := block.pop("partial_json", None):
                try:
                    block["input"] = decode(written.encode(errors="replace"))
                except ValueError:
                    block["input"] = written  # cut off by the token limit
        return body | {"content": list(blocks.values())}


class Responses:
    def events(self, body: Json) -> Iterator[Json]:
        for number, event in enumerate(self._unnumbered(body)):
            yield event | {"type": f"response.{event['type']}", "sequence_number": number}

    def _unnumbered(self, body: Json) -> Iterator[Json]:
        yield {"type": "created", "response": body | {"status": "in_progress", "output": [], "usage": None}}
        for index, item in enumerate(body["output"]):
            emptied: Json = {key: type(item[key])() for key in ("content", "arguments") if item.get(key)}
            yield {"type": "output_item.added", "output_index": index, "item": item | emptied}
            place = {"item_id": item.get("id"), "output_index": index}
            for number, part in enumerate(item["content"] if item["type"] == "message" else ()):
                within = place | {"content_index": number}
                yield within | {"type": "content_part.added", "part": part | {"text": ""}}
                yield within | {"type": "output_text.delta", "delta": part.get("text", ""), "logprobs": []}
                yield within | {"type": "content_part.done", "part": part}
            if item["type"] == "function_call":
                yield place | {"type": "function_call_arguments.delta", "delta": item["arguments"]}
            yield {"type": "output_item.done", "output_index": index, "item": item}
        yield {"type": body["status"], "response": body}

    def text(self, event: Json) -> str:
        return event["delta"] if event["type"] == "response.output_text.delta" else ""

    def acts(self, event: Json) -> bool:
        return self._ends(event) or str(event.get("item", {}).get("type")).endswith("_call")

    def join(self, events: list[Json]) -> Json:
        if not events or not self._ends(events[-1]):
            raise ValueError("the stream stopped early")
        body: Json = events[-1]["response"]
        done = [event["item"] for event in events if event["type"] == "response.output_item.done"]
        return body | {"output": body.get("output") or done}

    def _ends(self, event: Json) -> bool:
        return event["type"] in ("response.completed", "response.incomplete", "response.failed")


STREAMS: dict[str, Streaming] = {"chat": Chat(), "messages": Messages(), "responses": Responses()}
