import json
from collections.abc import Iterator
from dataclasses import replace

import anthropic.types.message_create_params
import openai.types.chat.completion_create_params
import openai.types.responses.response_create_params
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from benchlib.models.protocol import Message, Usage
from benchlib.models.simulated.exchange import Say, call
from benchlib.models.wire import WIRES
from benchlib.models.wire.common import encode, sendable
from tests.models.support import BASH, OPENING, Answers, converse, each_protocol, raw, spec_for, talking

REQUESTS = {
    "chat": openai.types.chat.completion_create_params.CompletionCreateParamsNonStreaming,
    "responses": openai.types.responses.response_create_params.ResponseCreateParamsNonStreaming,
    "messages": anthropic.types.message_create_params.MessageCreateParamsNonStreaming,
}
RESPONSES = {
    "chat": openai.types.chat.ChatCompletion,
    "responses": openai.types.responses.Response,
    "messages": anthropic.types.Message,
}


def drained(value):
    """Pydantic checks an Iterable field only as it is read."""
    if isinstance(value, dict):
        return {key: drained(item) for key, item in value.items()}
    return [drained(item) for item in value] if isinstance(value, list | Iterator) else value


def with_calls(protocol, calls):
    """A body without usage, holding these (id, arguments) pairs."""
    if protocol == "chat":
        made = [{"id": id_, "function": {"name": "bash", "arguments": text}} for id_, text in calls]
        return {"choices": [{"message": {"content": None, "tool_calls": made}}]}
    if protocol == "responses":
        kind = {"type": "function_call", "name": "bash"}
        return {"output": [kind | {"call_id": id_, "arguments": text} for id_, text in calls]}
    made = [{"type": "tool_use", "id": id_, "name": "bash", "input": text} for id_, text in calls]
    return {"content": [{"type": "text", "text": ""}, *made]}


@each_protocol
async def test_both_directions_fit_the_sdks_types(protocol):
    calls = [call("bash", command="a"), call("bash", command="b")]
    reasoning = protocol != "chat"  # OpenAI's own types have no reasoning_content
    answers = Answers(Say("Two.", calls, reasoning=reasoning), Say("Done."))
    async with talking(protocol, answers, max_tokens=99) as model:
        first, _ = await converse(model)
        results = [Message("tool", call_id=each.id, is_error=True) for each in first.message.calls]
        await model.complete(OPENING, [])
        answers.answers = (Say("Two.", calls),)
        _, content = await model.forward(encode(answers.requests[1].body))
    rebuilt = [*OPENING, replace(first.message, native=None), *results, Message("user", "More.")]
    bodies = [request.body for request in answers.requests]
    bodies.append(WIRES[protocol].request(spec_for(protocol, max_tokens=99), rebuilt, [BASH]))
    adapter = TypeAdapter(REQUESTS[protocol])
    for body in bodies:
        assert drained(adapter.validate_python(body)) == body  # an unknown key would have been dropped
    RESPONSES[protocol].model_validate_json(content)
    assert [json.loads(each.arguments) for each in first.message.calls] == [
        {"command": "a"},
        {"command": "b"},
    ]


@each_protocol
async def test_odd_calls_are_kept_and_the_next_request_is_accepted(protocol):
    odd = [(None, '{"command": "ls'), ("a", ""), ("a", {"command": "ls"}), ("", "[NaN]")]
    answers = Answers(raw(with_calls(protocol, odd)), raw(with_calls(protocol, [("a", "{}")])), Say("Done."))
    async with talking(protocol, answers, price={"input": 1, "output": 1}) as model:
        first, second, last = await converse(model)
    assert [each.arguments for each in first.message.calls] == [
        '{"command": "ls',
        "",
        '{"command": "ls"}',
        "[NaN]",
    ]
    assert len({each.id for each in first.message.calls + second.message.calls}) == 5
    assert (first.usage, first.message.text, last.message.text) == (Usage(), "", "Done.")


@each_protocol
async def test_nul_and_lone_surrogates_travel(protocol):
    answers = Answers(Say("a\0\ud800é", [call("bash", command="\0\udfff")]), Say("Done."))
    async with talking(protocol, answers) as model:
        first, _ = await converse(model, output="b\0\udc80😀")
    assert first.message.text == "a\0\ud800é"
    assert [each.text for each in answers.requests[1].messages[-2:]] == ["a\0?é", "b\0?😀"]


@each_protocol
@pytest.mark.parametrize("stop", ["length", "refusal"])
async def test_a_reply_cut_off_before_its_first_word_says_why(protocol, stop):
    async with talking(protocol, Answers(Say(stop=stop), Say("Done."))) as model:
        cut = await model.complete(OPENING, [])
        after = await model.complete([*OPENING, cut.message, Message("user", "Again.")], [])
    assert (cut.stop, after.stop) == (stop, "end")


@each_protocol
async def test_the_previous_prompt_is_read_from_the_cache(protocol):
    working = Say(calls=[call("bash", command="a")])
    async with talking(protocol, Answers(working, working, Say("Done."))) as model:
        _, second, third = (reply.usage for reply in await converse(model, output="x" * 8000))
    assert third.cache_read_tokens == second.input_tokens > 2000
    assert 2000 < third.input_tokens - second.input_tokens < 2100
    assert third.cache_write_tokens == (third.input_tokens - second.input_tokens) * (protocol == "messages")


def test_defaults_of_hosted_requests():
    def body(protocol, **fields):
        return WIRES[protocol].request(spec_for(protocol, **fields), OPENING, [])

    assert body("chat", max_tokens=5)["max_completion_tokens"] == 5
    assert body("responses")["store"] is False
    assert "include" not in body("responses", model="gpt-4.1")
    assert body("messages", parameters={"thinking": {"budget_tokens": 20_000}})["max_tokens"] == 36_000


@given(st.text(st.characters()) | st.sampled_from(['{"a": NaN}', "[" * 100_000, "{}"]))
def test_any_arguments_go_back_as_an_object(arguments):
    assert isinstance(json.loads(sendable(arguments), parse_constant=pytest.fail), dict)
