import json
from contextlib import asynccontextmanager

import pytest

from benchlib.models.client import open_model
from benchlib.models.protocol import Message, Tool
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.server import serve
from benchlib.models.spec import ModelSpec

BASH = Tool("bash", "Run a command.", {"type": "object", "properties": {"command": {"type": "string"}}})
OPENING = [Message("system", "Work."), Message("user", "Go.")]
each_protocol = pytest.mark.parametrize("protocol", ["chat", "responses", "messages"])


def spec_for(protocol, **fields):
    provider = (
        {"provider": "anthropic"} if protocol == "messages" else {"provider": "openai", "api": protocol}
    )
    return ModelSpec.model_validate({"model": "m", "retries": 0} | provider | fields)


@asynccontextmanager
async def talking(protocol, responder, **fields):
    async with serve(responder) as server, open_model(server.pointing(spec_for(protocol, **fields))) as model:
        yield model


class Answers:
    """Gives these answers in order, then repeats the last."""

    def __init__(self, *answers):
        self.answers = answers
        self.requests = []

    def __call__(self, request):
        self.requests.append(request)
        return self.answers[min(len(self.requests), len(self.answers)) - 1]


def raw(body, status=200):
    return Fault(status, body=body if isinstance(body, bytes) else json.dumps(body).encode())


async def converse(model, tools=(BASH,), headers=None, output="ok"):
    history, replies = list(OPENING), []
    while not replies or replies[-1].message.calls:
        replies.append(await model.complete(history, tools, headers))
        said = replies[-1].message
        history += [said, *(Message("tool", output, call_id=call.id) for call in said.calls)]
    return replies
