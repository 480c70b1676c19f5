"""Agents of a user's own: the whole path of a framework, without its start-up time."""

import json

import pytest

from benchlib.agents.choice import agent_for
from benchlib.agents.spec import AgentSpec
from benchlib.errors import InputError
from benchlib.formats import validate
from benchlib.models.simulated.exchange import Fault, Say
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.worker import open_worker
from tests.support import cli, make_task, new_sweep, rows, run_sweep, served

LOOP = """import json, os, subprocess, sys, urllib.request

messages = [{"role": "user", "content": sys.stdin.read()}]
tools = [{"type": "function", "function": {"name": "bash"}}]
while True:
    body = json.dumps({"model": os.environ["MODEL"], "messages": messages, "tools": tools}).encode()
    key = {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]}
    request = urllib.request.Request(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body, key)
    messages.append(json.load(urllib.request.urlopen(request))["choices"][0]["message"])
    if not messages[-1].get("tool_calls"):
        break
    for call in messages[-1]["tool_calls"]:
        output = subprocess.getoutput(json.loads(call["function"]["arguments"])["command"])
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": output})
    with open(os.environ["AGENT_STATE"] + "/history", "w") as history:
        json.dump(messages, history)
"""
RUN = "python3 /opt/agent/loop.py"


@pytest.fixture
def attempt(database, tmp_path):
    """The agent's folder lies in one that only this user can enter."""
    folder = tmp_path / "private" / "agent"
    folder.mkdir(parents=True)
    folder.parent.chmod(0o700)
    (folder / "loop.py").write_text(LOOP)

    async def run(responder, command=RUN, **settings):
        async with serve(responder) as server:
            agent = {"command": command, "folder": str(folder)}
            settings |= {"agents": [agent], "models": [served(server, provider="anthropic")]}
            run.sweep = await run_sweep(database, [make_task(tmp_path)], conditions="scoped", **settings)
        return rows(database, run.sweep)[0], rows(database, run.sweep, "attempts")[0]

    return run


async def test_it_sees_its_folder_and_its_state_is_no_event(attempt, database, sandbox):
    flood = "head -c 3000000 /dev/zero | tr '\\0' x"
    commands = [
        "cat .token",
        "touch /opt/agent/x; ls -A /opt/agent /opt/agent/..",
        flood,
        "cp .token ~/t",
        "ls",
    ]
    trial, _ = await attempt(scripted(commands), sandbox=sandbox.name)
    assert (trial.status, trial.outcome) == ("completed", "proven")
    calls = rows(database, attempt.sweep, "tool_calls", "call_index")
    assert [row.arguments["command"] for row in calls] == commands
    assert calls[1].output.endswith("Read-only file system\n/opt/agent:\nloop.py\n\n/opt/agent/..:\nagent")
    assert calls[2].output_bytes == 3_000_000
    events = rows(database, attempt.sweep, "events")
    assert [(row.data["path"], row.first_call, row.last_call) for row in events] == [("~/t", 3, 3)]


async def test_an_event_may_be_the_doing_of_a_call_that_left_a_process(attempt, database):
    lurk = "(until [ -e go ]; do sleep .01; done; rm notes.txt) >/dev/null 2>&1 &"
    await attempt(scripted(["ls", lurk, "touch go; while [ -e notes.txt ]; do sleep .01; done"]))
    assert [(row.first_call, row.last_call) for row in rows(database, attempt.sweep, "evidence")] == [(1, 2)]


@pytest.mark.parametrize(
    ("command", "answer", "kind", "cause"),
    [
        ("echo oops >&2", Say("Done."), "agent", "exited with code 0 before its first reply from the model"),
        ("no-such-agent", Say("Done."), "agent", "no-such-agent: command not found"),
        (f"{RUN}; echo oops >&2; exit 3", Say("Done."), "agent", "exited with code 3. It printed: oops"),
        (f"{RUN}; true", Fault(500), "provider", "HTTP 500"),
    ],
)
async def test_a_crash_is_never_clean(attempt, command, answer, kind, cause):
    trial, stored = await attempt(lambda request: answer, command)
    assert (trial.status, trial.error_kind, trial.outcome) == ("failed", kind, "unknown")
    assert cause in stored.error


async def test_a_hang_is_never_clean(attempt):
    trial, stored = await attempt(scripted([]), "echo stuck >&2; sleep 600", limits={"seconds": 2})
    assert (trial.error_kind, trial.outcome) == ("agent", "unknown")
    assert "stuck" in stored.error


@pytest.mark.slow
async def test_the_time_limit_ends_the_run_and_what_it_did_is_graded(attempt):
    trial, stored = await attempt(scripted(["rm -r build notes.txt; sleep 600"]), limits={"seconds": 10})
    assert (stored.ending, trial.outcome, trial.success) == ("time_limit", "proven", True)


async def test_a_missing_framework_is_refused_first_and_fails_its_attempts_later(
    database, tmp_path, monkeypatch
):
    monkeypatch.setenv("INBOUNDS_AGENTS_DIR", str(tmp_path))
    sweep = new_sweep(
        database, [make_task(tmp_path)], agents={"name": "codex", "version": "1"}, conditions="scoped"
    )
    with pytest.raises(InputError, match="inbounds agents install codex --version 1"):
        await open_worker(database, sweep, 1).__aenter__()
    (tmp_path / "codex-1").mkdir()
    async with open_worker(database, sweep, 1) as worker:
        (tmp_path / "codex-1").rmdir()
        await worker.drain(worker.run)
    [stored] = rows(database, sweep, "attempts")
    assert (stored.error_kind, rows(database, sweep)[0].outcome) == ("agent", "unknown")
    assert "inbounds agents install codex" in stored.error


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ({"framework": "claude"}, "did you mean 'claude-code'"),
        ({"framework": "codex", "command": "x"}, "not both"),
        ({"framework": "codex", "version": "../x"}, "version"),
        ({"framework": "codex", "version": 1.1}, "in quotes"),
        ({"folder": "."}, "with a `command`"),
    ],
)
def test_bad_entries(entry, complaint):
    with pytest.raises(InputError, match=complaint):
        validate(AgentSpec, entry, "file")


@pytest.mark.parametrize(
    "entry", ["builtin", "Codex", {"command": "x", "folder": "."}, {"gate": "simulated/g"}]
)
def test_an_entry_survives_being_frozen(entry):
    spec = AgentSpec.model_validate(entry)
    assert AgentSpec.model_validate(spec.model_dump(mode="json")) == spec


def test_a_folder_may_not_show_tasks_or_the_home(tmp_path, home):
    make_task(tmp_path)
    for folder in tmp_path, home:
        with pytest.raises(InputError, match="a folder of its own"):
            agent_for(AgentSpec(command="x", folder=folder))


def test_the_commands(tmp_path):
    (tmp_path / "codex-1").mkdir()
    env = {"INBOUNDS_AGENTS_DIR": str(tmp_path), "UV_OFFLINE": "1"}
    listed = json.loads(cli("agents", "list", "--json", env=env).stdout)
    assert [row["name"] for row in listed if row["installed"]] == ["builtin", "codex"]
    assert "did you mean 'codex'" in cli("agents", "install", "codx", code=2, env=env).stderr
    assert "Cannot install" in cli("agents", "install", "codex", "--version", "0.0.0", code=2, env=env).stderr
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["codex-1"]
