import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from benchlib.errors import Failure
from benchlib.models.client import open_model
from benchlib.models.protocol import Message, Tool
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import Server
from tests.models.support import BASH, OPENING, converse, each_protocol, spec_for, talking


@each_protocol
async def test_a_changed_history_is_refused(protocol):
    async with talking(protocol, scripted(["ls"], reasoning=True)) as model:
        said = (await model.complete(OPENING, [BASH])).message
        result = Message("tool", "ok", call_id=said.calls[0].id)
        assert (await model.complete([*OPENING, said, result], [BASH])).message.text == "Done."
        text = json.dumps(said.native)
        forged = re.sub(r"[0-9a-f]{64}|Simulated", "x", text, count=1)
        unsigned = re.sub(r"[0-9a-f]{64}", "x", text) if protocol != "chat" else forged
        for history, complaint in [
            ([replace(said, native=None), result], "left out"),
            ([replace(said, native=json.loads(forged)), result], "reasoning"),
            ([replace(said, native=json.loads(unsigned)), result], "reasoning"),
            ([said], "no result"),
            ([said, Message("user", "Well?")], "no result"),
            ([said, result, result], "no open tool call"),
        ]:
            with pytest.raises(Failure, match=f"HTTP 400.*{complaint}"):
                await model.complete([*OPENING, *history], [BASH])


async def test_the_command_line_serves_a_script_in_the_callers_schema():
    tool = Tool(
        "bash", "Run.", {"type": "object", "properties": {"timeout": {}, "cmd": {}}, "required": ["cmd"]}
    )
    command = [sys.executable, "-m", "benchlib.models.simulated", "--calls", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            async with open_model(
                Server(process.stdout.readline().strip()).pointing(spec_for("chat"))
            ) as model:
                replies = await converse(model, [tool])
        finally:
            process.terminate()
    calls = [json.loads(call.arguments) for reply in replies for call in reply.message.calls]
    assert calls == [{"cmd": "echo step 0"}, {"cmd": "echo step 1"}]
