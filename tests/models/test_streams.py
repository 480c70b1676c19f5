import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.models.protocol import ToolCall
from benchlib.models.simulated.formats import FORMATS
from benchlib.models.simulated.provider import Completion, Thought
from benchlib.models.streams import DONE, STREAMS, Reader, frame
from benchlib.models.wire import WIRES
from tests.models.support import each_protocol


@each_protocol
@given(st.text(), st.lists(st.text(), max_size=3), st.integers(1, 300), st.sampled_from([b"\n", b"\r\n"]))
def test_a_reply_survives_streaming_however_it_is_cut(protocol, text, commands, size, newline):
    calls = [ToolCall(f"c{n}", "bash", json.dumps({"command": each})) for n, each in enumerate(commands)]
    completion = Completion("1", text, calls, Thought.signed("Hm."), "end", 9, 0, 3)
    body = FORMATS[protocol].render({"model": "m", "messages": [{"content": "Go."}]}, completion)
    stream, wire, reader = STREAMS[protocol], WIRES[protocol], Reader()
    data = (b": ping\n\n" + b"".join(map(frame, stream.events(body))) + DONE).replace(b"\n", newline)
    events = [event for at in range(0, len(data), size) for event in reader.feed(data[at : at + size])]
    joined = stream.join(events)
    assert (wire.read(joined, set()), joined["usage"]) == (wire.read(body, set()), body["usage"])
    assert "".join(map(stream.text, events)) == text
    with pytest.raises(ValueError, match="stopped early"):
        stream.join(events[:-1])


def test_interleaved_pieces_of_parallel_calls_are_joined():
    pieces = [
        {"index": 0, "id": "a", "function": {"name": "bash", "arguments": ""}},
        {"index": 1, "id": "b", "function": {"name": "bash", "arguments": '{"x"'}},
        {"index": 0, "id": "a", "function": {"name": None, "arguments": "{}"}},
        {"index": 1, "function": {"arguments": ": 1}"}},
    ]
    events = [{"choices": [{"delta": {"tool_calls": [piece]}}]} for piece in pieces]
    events += [
        {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]},
        {"choices": [], "usage": {"n": 1}},
    ]
    body = STREAMS["chat"].join(events)
    assert WIRES["chat"].read(body, set())[0].calls == (
        ToolCall("a", "bash", "{}"),
        ToolCall("b", "bash", '{"x": 1}'),
    )
    assert body["usage"] == {"n": 1}
