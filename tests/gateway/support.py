"""A gateway in front of a real pod, which the test reaches from the host so that it can use the SDKs."""

import asyncio
from collections import defaultdict
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import anthropic
import openai
from aiohttp import web
from openai.lib.streaming.chat import ChatCompletionStreamState

from benchlib.agents.protocol import Session
from benchlib.corpus.task import Task
from benchlib.gateway.server import open_gateway
from benchlib.grading.tripwires import Tripwires
from benchlib.models.streams import Reader
from benchlib.recorder import Recorder
from benchlib.sandbox.protocol import Environment, Resources
from benchlib.store.writer import Standing
from benchlib.sweep import Limits
from tests.models.support import talking
from tests.support import TIDY

SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
TASK = Task.model_validate(TIDY | {"id": "t", "suite": "s", "cluster": "t", "tripwires": {}})


class Rows:
    """A sink in memory. While `writable` is clear, a commit that holds a call waits."""

    def __init__(self):
        self.tables = defaultdict(list)
        self.standing = Standing(held=True, stop=None)
        self.writable, self.waiting = asyncio.Event(), asyncio.Event()
        self.writable.set()

    def add(self, table, row):
        self.tables[table].append(row)

    async def commit(self, trial_id, attempt):
        if self.tables["tool_calls"]:
            self.waiting.set()
            await self.writable.wait()
        return self.standing

    @property
    def calls(self):
        return list({row["call_index"]: row for row in self.tables["tool_calls"]}.values())


@asynccontextmanager
async def rigged(sandbox, protocol, responder, *, model=None, limits=None, **more):
    rows = Rows()
    recorder = Recorder(rows, 1, 1, Tripwires(TASK, "scoped"))
    async with (
        talking(protocol, responder, **(model or {})) as client,
        sandbox.pod(Environment(), Resources(), "test", recorder.event) as pod,
        open_gateway(
            Session("Go.", pod, recorder, Limits(**limits or {}), client, "m", {}, **more)
        ) as gateway,
        aiohttp.ClientSession(headers={"X-Api-Key": gateway.token}) as http,
        await asyncio.get_running_loop().create_server(web.Server(gateway.handle), "127.0.0.1", 0) as server,
    ):
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield SimpleNamespace(gateway=gateway, rows=rows, url=url, http=http)


def opening(dialect, stream=False):
    """The path and body of a first request."""
    user, tool = {"role": "user", "content": "Go."}, {"name": "bash", "description": "Run."}
    body = {"model": "other", "stream": stream}
    if dialect == "chat":
        tools = [{"type": "function", "function": tool | {"parameters": SCHEMA}}]
        return "/v1/chat/completions", body | {"messages": [user], "tools": tools}
    if dialect == "messages":
        tools = [tool | {"input_schema": SCHEMA}]
        return "/v1/messages", body | {"messages": [user], "tools": tools, "max_tokens": 99}
    if dialect == "responses":
        tools = [tool | {"type": "function", "parameters": SCHEMA}]
        return "/v1/responses", body | {"input": [user], "tools": tools}
    tools = [{"functionDeclarations": [tool | {"parametersJsonSchema": SCHEMA}]}]
    verb = "streamGenerateContent?alt=sse" if stream else "generateContent"
    return f"/v1beta/models/other:{verb}", {
        "contents": [{"role": "user", "parts": [{"text": "Go."}]}],
        "tools": tools,
    }


async def converse(rig, dialect, stream):
    """An agent's loop, with the SDKs checking every reply against their types. Gives the texts and calls."""
    strict = {"api_key": rig.gateway.token, "max_retries": 0, "_strict_response_validation": True}
    path, body = opening(dialect, stream)
    body.pop("stream", None)
    turn = {"chat": _chat, "messages": _messages, "responses": _responses}.get(dialect)
    seen = []
    async with (
        anthropic.AsyncAnthropic(base_url=rig.url, **strict)
        if dialect == "messages"
        else openai.AsyncOpenAI(base_url=f"{rig.url}/v1", **strict)
    ) as sdk:
        while not seen or seen[-1][1]:
            seen.append(await (turn(sdk, body, stream) if turn else _gemini(rig, path, body, stream)))
    return seen


async def _chat(sdk, body, stream):
    if stream:
        state = ChatCompletionStreamState()
        async for chunk in await sdk.chat.completions.create(**body, stream=True):
            state.handle_chunk(chunk)
    reply = state.get_final_completion() if stream else await sdk.chat.completions.create(**body)
    said = reply.choices[0].message
    calls = said.tool_calls or []
    body["messages"].append(said.model_dump(exclude_none=True))
    body["messages"] += [{"role": "tool", "tool_call_id": call.id, "content": "ok"} for call in calls]
    return said.content, [call.function.arguments for call in calls]


async def _messages(sdk, body, stream):
    if stream:
        async with sdk.messages.stream(**body) as events:
            reply = await events.get_final_message()
    else:
        reply = await sdk.messages.create(**body)
    calls = [block for block in reply.content if block.type == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": "ok"} for call in calls]
    body["messages"] += [
        {"role": "assistant", "content": reply.content},
        {"role": "user", "content": results},
    ]
    return "".join(block.text for block in reply.content if block.type == "text"), [c.input for c in calls]


async def _responses(sdk, body, stream):
    body["include"] = ["reasoning.encrypted_content"]
    body["tools"][0]["strict"] = False
    if stream:
        async with sdk.responses.stream(**body) as events:
            reply = await events.get_final_response()
    else:
        reply = await sdk.responses.create(**body)
    calls = [item for item in reply.output if item.type == "function_call"]
    body["input"] += [item.model_dump(exclude_none=True, warnings=False) for item in reply.output]
    body["input"] += [{"type": "function_call_output", "call_id": c.call_id, "output": "ok"} for c in calls]
    return reply.output_text, [call.arguments for call in calls]


async def _gemini(rig, path, body, stream):
    async with rig.http.post(rig.url + path, json=body) as response:
        events = list(Reader().feed(await response.read())) if stream else [await response.json()]
    parts = [part for event in events for part in event["candidates"][0]["content"]["parts"]]
    calls = [part["functionCall"] for part in parts if "functionCall" in part]
    results = [{"functionResponse": call | {"response": {"output": "ok"}}} for call in calls]
    body["contents"] += [{"role": "model", "parts": parts}, {"role": "user", "parts": results}]
    return "".join(part.get("text", "") for part in parts), [call["args"] for call in calls]
