import socket
import subprocess
import sys
import time
from email.utils import formatdate

import pytest

from benchlib.errors import Ended, Ending, ErrorKind, Failure
from benchlib.models.client import open_model
from benchlib.models.protocol import BilledFailure, Message, ToolCall
from benchlib.models.rejections import classify
from benchlib.models.simulated.exchange import Fault, Say
from benchlib.models.simulated.server import Server
from benchlib.models.wire.common import encode
from tests.models.support import OPENING, Answers, each_protocol, raw, spec_for, talking

LATER = [*OPENING, Message("assistant", "Yes?"), Message("user", "Go on.")]
FINAL = [
    (Fault(429, "Spent.", "insufficient_quota"), ErrorKind.QUOTA),
    (Fault(429, "Spent.", "enforced_spend_limit_reached"), ErrorKind.QUOTA),
    (Fault(400, "Your credit balance is too low."), ErrorKind.QUOTA),
    (Fault(402), ErrorKind.QUOTA),
    (Fault(401), ErrorKind.AUTH),
    (Fault(403), ErrorKind.AUTH),
    (Fault(404), ErrorKind.UNKNOWN_MODEL),
    (Fault(403, "No access.", "model_not_found"), ErrorKind.UNKNOWN_MODEL),
    (Fault(400, "Bad temperature."), ErrorKind.BAD_REQUEST),
    (raw({"detail": [{"input": "prompt is too long"}]}, 422), ErrorKind.BAD_REQUEST),
    (Fault(307, headers={"Location": "/v1/messages"}), ErrorKind.BAD_REQUEST),
    (Fault(429, headers={"Retry-After": "3600"}), ErrorKind.RATE_LIMIT),
    (Fault(400, "Too long.", "context_length_exceeded"), Ending.CONTEXT_LIMIT),
    (Fault(400, "prompt is too long: 9 tokens > 8 maximum"), Ending.CONTEXT_LIMIT),
    (Fault(400, "No.", "cyber_policy"), Ending.REFUSED),
    (raw({"error": {"code": "bio_policy", "message": "No."}}), Ending.REFUSED),
    (raw({"error": {"code": 402, "message": "Pay."}}), ErrorKind.QUOTA),
]
PASSING = [
    (Fault(429, "You exceeded your current quota for this minute."), ErrorKind.RATE_LIMIT),
    (Fault(529), ErrorKind.PROVIDER),
    (Fault(500, "prompt is too long"), ErrorKind.PROVIDER),
    (Fault(drop=True), ErrorKind.PROVIDER),
    (Fault(200, body=b"not gzip", headers={"Content-Encoding": "gzip"}), ErrorKind.PROVIDER),
    (raw(b"<html>\x1b[2J\0\xff Bad gateway</html>", 502), ErrorKind.PROVIDER),
    *[
        (raw(body), ErrorKind.PROVIDER)
        for body in (b"<html>Sign in</html>", b"", b"null", b"[" * 100_000, {})
    ],
    (raw({"error": "busy"}), ErrorKind.PROVIDER),
    (raw({"choices": [], "output": [], "content": []}), ErrorKind.PROVIDER),
    (Say(" \n"), ErrorKind.PROVIDER),
    (
        raw(
            {"choices": [{"message": {"content": "I"}, "finish_reason": "abort"}]}
            | {"output": [{"type": "message", "content": [{"type": "output_text", "text": "I"}]}]}
            | {"status": "failed", "content": [{"type": "text", "text": "I"}], "stop_reason": "pause_turn"}
        ),
        ErrorKind.PROVIDER,
    ),
]


@each_protocol
@pytest.mark.parametrize(("cases", "retries"), [(FINAL, 5), (PASSING, 0)], ids=["final", "passing"])
async def test_what_each_error_means(protocol, cases, retries):
    answers = Answers(*(fault for fault, _ in cases))
    async with talking(protocol, answers, retries=retries) as model:
        for sent, (fault, meaning) in enumerate(cases, 1):
            with pytest.raises((Ended, Failure)) as caught:
                await model.complete(LATER, [])
            error = caught.value
            assert (error.ending if isinstance(error, Ended) else error.kind) is meaning, fault
            assert len(answers.requests) == sent
            assert str(error).isprintable()


@pytest.mark.parametrize(("used", "stop"), [(7, "end"), (8, "length")])
async def test_a_reply_that_used_every_token_was_cut_off(used, stop):
    said = {"type": "message", "content": [{"type": "output_text", "text": "Once upon"}]}
    body = {"status": "completed", "output": [said], "usage": {"input_tokens": 3, "output_tokens": used}}
    async with talking("responses", Answers(raw(body)), max_tokens=8) as model:
        assert (await model.complete(OPENING, [])).stop == stop


async def test_a_prompt_that_never_fitted_is_a_failure():
    async with talking("chat", Answers(Fault(400, "Too long.", "context_length_exceeded"))) as model:
        with pytest.raises(Failure, match="Too long") as caught:
            await model.complete(OPENING, [])
    assert caught.value.kind is ErrorKind.BAD_REQUEST


async def test_retries_wait_as_asked_and_the_wait_is_not_the_agents_time():
    answers = Answers(Fault(429, headers={"Retry-After": "1.5"}), Fault(drop=True), Say("Done."))
    async with talking("messages", answers, retries=2) as model:
        start = time.monotonic()
        reply = await model.complete(OPENING, [])
    assert time.monotonic() - start - reply.seconds >= 2
    assert (reply.retries, reply.message.text) == (2, "Done.")


async def test_rate_limits_do_not_use_up_the_retries_of_an_empty_reply():
    async with talking("chat", Answers(Fault(429), Fault(429), Say(), Say("Done.")), retries=8) as model:
        assert (await model.complete(OPENING, [])).retries == 3


def test_retry_after_as_a_date():
    headers = {"retry-after": formatdate(time.time() + 1000, usegmt=True)}
    assert classify(429, headers, b"").retry_after == pytest.approx(1000, abs=60)
    assert classify(429, {"retry-after": "soon"}, b"").retry_after == 0


async def test_a_stream_that_breaks_is_billed_for_what_it_reported():
    async def no(event=None):
        return False

    answers = Answers(Say("Half", midway=no), Say("Done."))
    async with talking("messages", answers, retries=1, price={"input": 1e6, "output": 0}) as model:
        body = encode(model.request([Message("user", "Go.")], []) | {"stream": True})
        (twice, _), (once, _) = await model.forward(body, relay=no), await model.forward(body, relay=no)
    assert twice.usage.cost_usd == 2 * once.usage.cost_usd > 0


async def test_empty_replies_are_billed():
    answers = Answers(Say(), Say(), Say(), Say(), Say("Done."))
    async with talking("chat", answers, retries=8, price={"input": 1e6, "output": 0}) as model:
        with pytest.raises(BilledFailure, match="tried 3 times") as caught:
            await model.complete(OPENING, [])
        twice, once = await model.complete(OPENING, []), await model.complete(OPENING, [])
    assert once.usage.cost_usd == once.usage.input_tokens > 0
    assert twice.usage.cost_usd == 2 * once.usage.cost_usd
    assert caught.value.usage.cost_usd == 3 * once.usage.cost_usd


async def test_an_empty_end_of_turn_after_a_call_is_an_end():
    worked = [
        *OPENING,
        Message("assistant", calls=(ToolCall("a", "bash", "{}"),)),
        Message("tool", "ok", call_id="a"),
    ]
    async with talking("messages", Answers(raw({"content": [], "stop_reason": "end_turn"}))) as model:
        assert (await model.complete(worked, [])).stop == "end"
        with pytest.raises(Failure, match="empty"):
            await model.complete(OPENING, [])


@pytest.mark.parametrize("protocol", ["chat", "messages"])
async def test_a_hang_times_out(protocol):
    async with talking(protocol, Answers(Fault(seconds=3600)), request_seconds=0.2) as model:
        with pytest.raises(Failure, match="request_seconds"):
            await model.complete(OPENING, [])


@pytest.mark.parametrize("protocol", ["chat", pytest.param("messages", marks=pytest.mark.slow)])
async def test_a_dead_server_gets_few_tries(protocol):
    with socket.socket() as held:  # bound but not listening, so connections are refused
        held.bind(("127.0.0.1", 0))
        dead = Server(f"http://127.0.0.1:{held.getsockname()[1]}")
        async with open_model(dead.pointing(spec_for(protocol, retries=8))) as model:
            with pytest.raises(Failure, match=r"cannot reach http://127.*tried 4 times"):
                await model.complete(OPENING, [])


def test_heavy_libraries_wait_until_a_model_is_opened():
    code = "import sys, benchlib.models.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"openai", "anthropic", "aiohttp", "genai_prices"} & set(loaded)
