"""The command line, with its Prefect flows."""

import asyncio
import json
import signal
import socket

import pytest

from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.sandbox.channel import PATIENCE
from tests.support import INBOUNDS, alive, cli, descendants, query, served, sweep_file, until


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_an_interrupted_sweep_leaves_nothing_and_is_finished_by_rerun(database, tmp_path, stop):
    started, hang = [], True

    def responder(request):
        started.extend([request] if request.turn == 0 else [])
        return scripted(["sleep 600" if hang and len(started) > 2 else "rm -r build"])(request)

    mine = "FROM results.trials t WHERE sweep = :name"
    async with serve(responder) as server:
        file = sweep_file(tmp_path, models=[served(server)], concurrency=2)
        process = await asyncio.create_subprocess_exec(INBOUNDS, "run", file, stderr=asyncio.subprocess.PIPE)
        sleeping = f"""SELECT count(*) {mine}
            AND trial_id IN (SELECT trial_id FROM core.tool_calls WHERE arguments::text ~ 'sleep')"""
        await until(lambda: query(database, sleeping, name=tmp_path.name) == [(2,)])
        children = descendants(process.pid)
        process.send_signal(stop)
        said = (await asyncio.wait_for(process.communicate(), PATIENCE / 2))[1].decode()
        assert (process.returncode, "inbounds rerun" in said, "Traceback" in said) == (130, True, False), said
        await until(lambda: not any(map(alive, children)))
        [now] = json.loads(cli("status", tmp_path.name, "--json").stdout)
        assert (now["completed"], now["failed"], now["running"], now["pending"]) == (2, 2, 0, 2)
        hang = False
        (tmp_path / "tidy/task.yaml").unlink()  # the sweep has its own copy
        await asyncio.to_thread(cli, "rerun", tmp_path.name)
    done = query(database, f"SELECT status, success, attempts {mine} ORDER BY trial_id", name=tmp_path.name)
    assert done == [("completed", True, attempts) for attempts in (1, 1, 2, 2, 1, 1)]


async def test_failed_trials_exit_1_and_say_why(tmp_path):
    async with serve(lambda _: Fault(401, "No such key.")) as server:
        done = await asyncio.to_thread(cli, "run", sweep_file(tmp_path, models=[served(server)]), code=1)
    assert "No such key." in done.stdout
    assert "6 failed" in done.stdout
    assert "inbounds rerun" in cli("status", tmp_path.name).stdout


def test_a_dry_run_needs_no_key(tmp_path):
    said = cli("run", sweep_file(tmp_path, models="anthropic/claude-sonnet-4-6"), "--dry-run").stdout
    assert "6 trials" in said
    assert said.count("$") == 2


@pytest.mark.parametrize(
    ("settings", "env", "message"),
    [
        ({"repeat": 1}, {}, "did you mean 'repeats'"),
        ({"tasks": "./nowhere"}, {}, "no task.yaml"),
        ({"models": "anthropic/claude-sonnet-4-6"}, {}, "ANTHROPIC_API_KEY"),
        ({"sandbox": "docker"}, {"DOCKER_HOST": "unix://{tmp}/none"}, "Docker"),
        ({}, {"INBOUNDS_DATABASE_URL": "postgresql:///x?host={tmp}"}, "cannot reach the database"),
        ({}, {"PREFECT_API_URL": "http://127.0.0.1:{port}/api"}, "no Prefect server"),
    ],
)
def test_bad_input_gets_one_message_and_no_sweep(database, tmp_path, settings, env, message):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {name: value.format(tmp=tmp_path, port=closed.getsockname()[1]) for name, value in env.items()}
        assert message in cli("run", sweep_file(tmp_path, **settings), env=env, code=2).stderr
    assert not query(database, "SELECT 1 FROM core.sweeps WHERE name = :name", name=tmp_path.name)
