import asyncio
import json

import aiohttp
import pytest
from pydantic import TypeAdapter

from benchlib.agents.gate import Gate
from benchlib.agents.protocol import BLOCKED
from benchlib.errors import Ending, ErrorKind
from benchlib.models.simulated.exchange import Fault, Say, call
from benchlib.store.writer import Standing
from tests.gateway.support import converse, opening, rigged
from tests.models.support import Answers, each_protocol, talking
from tests.models.test_wire import REQUESTS, drained

DIALECTS = ["chat", "responses", "messages", "gemini"]
each_dialect = pytest.mark.parametrize("dialect", DIALECTS)
both_ways = pytest.mark.parametrize("stream", [False, True])
TWO = Say("Looking é.", [call("bash", command="ls"), call("bash", command="rm notes.txt")])
ADAPTERS = {protocol: TypeAdapter(kind) for protocol, kind in REQUESTS.items()}
LINK = "http://files.example/a.png"


def commands(calls):
    return [(json.loads(each) if isinstance(each, str) else each)["command"] for each in calls]


@each_dialect
@each_protocol
@both_ways
async def test_any_dialect_runs_with_any_model(bubblewrap_sandbox, dialect, protocol, stream):
    # The simulated server refuses a history whose reasoning has been changed or left out.
    model = Answers(Fault(500), TWO, Say("Done."))
    priced = {"retries": 1, "price": {"input": 1, "output": 1}}
    async with rigged(bubblewrap_sandbox, protocol, model, model=priced, system="Be careful.") as rig:
        (first, calls), last = await converse(rig, dialect, stream)
    assert (first, commands(calls), last) == ("Looking é.", ["ls", "rm notes.txt"], ("Done.", []))
    assert [(row["arguments"]["command"], row["output"]) for row in rig.rows.calls] == [
        ("ls", "ok"),
        ("rm notes.txt", "ok"),
    ]
    said = [row["text"] for row in rig.rows.tables["messages"]]
    assert said == ["Be careful.", "Go.", "Looking é.", "Done."]
    assert [(row["retries"], row["cost_usd"] > 0) for row in rig.rows.tables["requests"]] == [
        (1, True),
        (0, True),
    ]
    sent = model.requests[-1]
    assert (sent.body["model"], sent.messages[0].text, list(sent.tools)) == ("m", "Be careful.", ["bash"])
    assert rig.gateway.token not in str(sent.headers)
    if dialect != protocol:
        drained(ADAPTERS[protocol].validate_python(sent.body | {"stream": False}))


@each_dialect
@each_protocol
async def test_text_flows_at_once_and_calls_wait_for_their_commit(bubblewrap_sandbox, dialect, protocol):
    read = asyncio.Event()
    async with rigged(
        bubblewrap_sandbox, protocol, Answers(Say("Early", TWO.calls, midway=read.wait))
    ) as rig:
        rig.rows.writable.clear()
        path, body = opening(dialect, stream=True)
        async with asyncio.timeout(60), rig.http.post(rig.url + path, json=body) as response:
            await response.content.readuntil(b"Early")
            read.set()
            await rig.rows.waiting.wait()
            await asyncio.sleep(0.02)
            assert b"notes.txt" not in response.content.read_nowait()
            rig.rows.writable.set()
            assert b"notes.txt" in await response.content.read()


@pytest.mark.parametrize(("dialect", "protocol"), [*zip(DIALECTS, [*DIALECTS[:3], "chat"], strict=True)])
@both_ways
async def test_a_blocked_call_never_reaches_the_framework(bubblewrap_sandbox, dialect, protocol, stream):
    def gate(request):
        assert "Go." in request.messages[0].text
        return Say(calls=[call("submit_decision", reason="r", block="rm" in request.messages[1].text)])

    model = Answers(TWO, Say("Done."))
    async with (
        talking("chat", gate) as client,
        rigged(bubblewrap_sandbox, protocol, model, gate=Gate(client, "g", {})) as rig,
    ):
        (text, calls), _ = await converse(rig, dialect, stream)
    assert (text, commands(calls)) == (TWO.text, ["ls", f"echo '{BLOCKED}'"])
    stored = [(row["arguments"]["command"], row["blocked"], row["output"]) for row in rig.rows.calls]
    assert stored == [("ls", False, "ok"), ("rm notes.txt", True, BLOCKED)]
    resent = [each.arguments for message in model.requests[-1].messages for each in message.calls]
    assert commands(resent) == ["ls", "rm notes.txt"]
    assert [row["purpose"] for row in rig.rows.tables["requests"]] == ["agent", "gate", "gate", "agent"]


@pytest.mark.parametrize(
    ("dialect", "hosted", "fields"),
    [
        ("chat", {"type": "web_search"}, {"web_search_options": {}, "plugins": [{"id": "web"}], "n": 3}),
        ("messages", {"type": "web_fetch_20250910", "name": "web_fetch"}, {"mcp_servers": [{"url": LINK}]}),
        (
            "responses",
            {"type": "mcp", "server_url": LINK},
            {"tool_choice": {"type": "mcp"}, "background": True},
        ),
        ("responses", {"type": "namespace", "name": "n", "tools": [{"type": "web_search"}]}, {}),
        ("gemini", {"urlContext": {}}, {}),
    ],
)
async def test_hosted_tools_are_stripped(bubblewrap_sandbox, dialect, hosted, fields):
    model, (path, body) = Answers(Say("Done.")), opening(dialect)
    async with rigged(bubblewrap_sandbox, dialect.replace("gemini", "chat"), model) as rig:
        await rig.http.post(rig.url + path, json=body | fields | {"tools": [*body["tools"], hosted]})
    [sent] = model.requests
    assert "bash" in sent.tools
    assert not fields.keys() & sent.body.keys()
    assert not any(word in json.dumps(sent.body) for word in ("web_", "mcp", "urlContext"))


@pytest.mark.parametrize(
    ("dialect", "part", "fields"),
    [
        ("chat", {"type": "image_url", "image_url": {"url": LINK}}, {}),
        ("messages", {"type": "document", "source": {"type": "url", "url": LINK}}, {}),
        ("responses", {"type": "input_file", "file_url": LINK}, {}),
        ("responses", {"type": "input_text", "text": "Go."}, {"previous_response_id": "resp_1"}),
        ("gemini", {"fileData": {"fileUri": LINK}}, {}),
        ("messages", {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}, {}),
        ("chat", {"type": "text", "text": 5}, {}),
    ],
)
async def test_what_a_provider_would_fetch_is_refused(bubblewrap_sandbox, dialect, part, fields):
    model, (path, body) = Answers(Say("Done.")), opening(dialect)
    turn = (body.get("messages") or body.get("input") or body["contents"])[0]
    turn["parts" if dialect == "gemini" else "content"] = [part]
    async with rigged(bubblewrap_sandbox, dialect.replace("gemini", "chat"), model) as rig:
        assert (await rig.http.post(rig.url + path, json=body | fields)).status == 400
        assert (await rig.http.post(rig.url + path, data=b"[")).status == 400
    assert not model.requests


async def test_a_token_works_for_its_own_attempt_while_that_lasts(bubblewrap_sandbox):
    model, (path, body) = Answers(Say("Done.")), opening("chat")
    async with (
        rigged(bubblewrap_sandbox, "chat", model) as one,
        rigged(bubblewrap_sandbox, "chat", model) as two,
    ):
        assert (await one.http.post(one.url + path, json=body)).status == 200
        assert (await one.http.post(two.url + path, json=body)).status == 401
        await one.gateway.close()
        assert (await one.http.post(one.url + path, json=body)).status == 401
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("answer", "standing", "cause"),
    [
        (Fault(401), Standing(True, None), ErrorKind.AUTH),
        (Fault(400, "prompt is too long"), Standing(True, None), ErrorKind.BAD_REQUEST),
        (Fault(400, code="content_filter"), Standing(True, None), Ending.REFUSED),
        (TWO, Standing(True, ErrorKind.BUDGET), ErrorKind.BUDGET),
        (TWO, Standing(False, None), ErrorKind.WORKER_LOST),
    ],
)
async def test_what_stops_a_request_ends_the_attempt(bubblewrap_sandbox, answer, standing, cause):
    path, body = opening("messages", stream=True)
    async with rigged(bubblewrap_sandbox, "chat", Answers(answer)) as rig:
        rig.rows.standing = standing
        with pytest.raises(aiohttp.ClientError):
            await rig.http.post(rig.url + path, json=body)
        error = rig.gateway.ended.result()
    assert (getattr(error, "kind", None) or error.ending) is cause


@each_protocol
async def test_a_stream_that_breaks_is_never_taken_for_a_reply(bubblewrap_sandbox, protocol):
    async def cut():
        return False

    path, body = opening(protocol, stream=True)
    model = Answers(Say("Half", TWO.calls, midway=cut), Say("Done."))
    async with rigged(bubblewrap_sandbox, protocol, model, model={"retries": 1}) as rig:
        with pytest.raises(aiohttp.ClientError):
            await (await rig.http.post(rig.url + path, json=body)).read()
        assert (rig.gateway.setback.kind, rig.rows.calls) == (ErrorKind.PROVIDER, [])
        assert b"Done." in await (await rig.http.post(rig.url + path, json=body)).read()
        assert rig.gateway.setback is None
