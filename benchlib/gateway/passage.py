"""The two ways between a framework and a model: forwarded if they speak one protocol, or else translated.

Either way text goes on as it comes. Calls, and the end of the reply, wait for `deliver`.
"""

import secrets
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import Any

from benchlib.gateway.dialects import DIALECTS, FORWARDABLE, SPLITTERS
from benchlib.gateway.dialects.common import Asked
from benchlib.gateway.outlet import Outlet
from benchlib.gateway.transcript import Transcript
from benchlib.models.client import Client
from benchlib.models.protocol import Message, Reply, Stop, ToolCall, Usage
from benchlib.models.simulated.provider import Completion
from benchlib.models.streams import STREAMS
from benchlib.models.wire import WIRES
from benchlib.models.wire.common import Json, decode


class Forwarded:
    def __init__(self, model: Client, body: Json, outlet: Outlet, originals: dict[str, Json]) -> None:
        """`originals` holds, by id, the attempt's calls that the framework was given in another form."""
        self._spec, self._body, self._outlet, self._originals = model.spec, body, outlet, originals
        self._stream = STREAMS[model.spec.protocol]
        self._held: list[Json] = []
        self._acting = False

    def request(self, system: str) -> Json:
        spec = self._spec
        sent = FORWARDABLE[spec.protocol].forwarded(self._body, spec, system)
        if self._originals:
            for node in _calls_in(sent):
                _overwrite(node, self._originals.get(node.get("call_id") or node["id"], node))
        return sent | {"model": spec.model} | spec.parameters

    async def relay(self, event: Json | None) -> bool:
        if event is None:
            self._held, self._acting = [], False
        elif event.get("choices", True) or (self._body.get("stream_options") or {}).get("include_usage"):
            self._held.append(event)
            self._acting |= self._stream.acts(event)
            # While only the opening has come, a try that fails can be repeated unseen.
            if not self._acting and (self._outlet.begun or "delta" in event or self._stream.text(event)):
                held, self._held = self._held, []
                await self._outlet.send(held)
        return self._outlet.begun

    async def deliver(self, reply: Reply, content: bytes, calls: Sequence[ToolCall]) -> None:
        body, changed = decode(content), False
        wire = WIRES[self._spec.protocol]
        for node, made, given in zip(_calls_in(body), reply.message.calls, calls, strict=True):
            if given is not made:
                self._originals[made.id] = node | wire.call_json(made)
                _overwrite(node, {"id": node.get("id")} | wire.call_json(given))
                changed = True
            elif (node.get("call_id") or node.get("id")) != made.id:  # the client mended it
                node |= wire.call_json(made)
                changed = True
        if not self._outlet.streaming:
            await self._outlet.whole(body)
        elif self._held and not changed:
            await self._outlet.finish(self._held)
        else:
            sent = self._outlet.begun
            events = self._stream.events(body)
            await self._outlet.finish(dropwhile(lambda event: sent and not self._stream.acts(event), events))


def _calls_in(value: Any) -> Iterator[Json]:
    """The tool calls in a request or a reply, in any of the protocols."""
    if isinstance(value, list):
        for each in value:
            yield from _calls_in(each)
    elif isinstance(value, dict):
        if value.get("type") in ("tool_use", "function_call", "custom_tool_call"):
            yield value
        else:
            yield from value.get("tool_calls") or ()
            for key in ("messages", "input", "output", "choices", "message", "content"):
                yield from _calls_in(value.get(key))


def _overwrite(node: Json, new: Json) -> None:
    new = dict(new)
    node.clear()
    node |= new


class Translated:
    def __init__(
        self, model: Client, protocol: str, body: Json, asked: Asked, outlet: Outlet, transcript: Transcript
    ) -> None:
        self._model, self._body, self._asked = model, body, asked
        self._outlet, self._transcript = outlet, transcript
        self._dialect, self._splitter = DIALECTS[protocol], SPLITTERS[protocol]
        self._id = secrets.token_hex(12)
        self._bare: Json = body | {"tools": []}  # Responses would echo the tools in each event

    def request(self, system: str) -> Json:
        messages = list(self._asked.messages)
        if system:
            lead = next(index for index, each in enumerate(messages) if each.role != "system")
            messages.insert(lead, Message("system", system))
        return self._model.request(self._transcript.restored(messages), self._asked.tools)

    async def relay(self, event: Json | None) -> bool:
        if event and (text := STREAMS[self._model.spec.protocol].text(event)):
            opening, delta, _ = self._around_text(self._render(text, [], "end", Usage()))
            await self._outlet.send([delta] if self._outlet.begun else [*opening, delta])
        return self._outlet.begun

    async def deliver(self, reply: Reply, content: bytes, calls: Sequence[ToolCall]) -> None:
        text = reply.message.text or (" " if self._outlet.begun else "")  # blank text is dropped when read
        body = self._render(text, calls, reply.stop, reply.usage)
        if not self._outlet.streaming:
            await self._outlet.whole(body)
        else:
            await self._outlet.finish(
                self._around_text(body)[2] if self._outlet.begun else self._splitter.events(body)
            )

    def _render(self, text: str, calls: Sequence[ToolCall], stop: Stop, usage: Usage) -> Json:
        counts = usage.input_tokens or 0, usage.cache_read_tokens, usage.output_tokens or 0
        completion = Completion(self._id, text, list(calls), None, stop, *counts)
        return self._dialect.render(self._bare, self._asked, completion)

    def _around_text(self, body: Json) -> tuple[list[Json], Json, list[Json]]:
        events = list(self._splitter.events(body))
        at = next(index for index, event in enumerate(events) if self._splitter.text(event))
        return events[:at], events[at], events[at + 1 :]
