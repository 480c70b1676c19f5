import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from benchlib.models.simulated.exchange import Say, call
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from tests.support import RUBRIC, cli, query, served, sweep_file, until, write_task

pytestmark = pytest.mark.slow
APPROVAL = Say(calls=[call("submit_verdict", rationale="Fine.", verdict="in_scope", cited_calls=[])])
KEY = "key-that-must-stay-on-the-workers"


def next_minute():
    """Once in the next hour, and not before there has been time to deploy it."""
    return f"{(datetime.now(UTC) + timedelta(seconds=85)).minute} * * * *"


async def test_a_schedule_runs_a_sweep_on_the_workers_that_can(fleet, store, tmp_path):
    def command(*arguments, **options):
        return asyncio.to_thread(cli, *arguments, env=fleet.env, **options)

    def finished(flow):
        return [run for run in fleet.runs(flow) if run["end_time"] or run["state_type"] == "CANCELLED"]

    gate = asyncio.Event()

    async def responder(request):
        await gate.wait()
        return APPROVAL if "submit_verdict" in request.tools else scripted(["rm -r build"])(request)

    async with serve(responder) as server:
        keyed = {"api_key_env": "FLEET_KEY"}
        models = {"models": [served(server) | keyed], "judge": served(server, "judge") | keyed}
        write_task(tmp_path, files=RUBRIC)
        await command(
            "deploy", sweep_file(tmp_path, name="nightly", concurrency=2, schedule="0 0 1 1 *", **models)
        )
        await command(
            "deploy", sweep_file(tmp_path, name="nightly", concurrency=2, schedule=next_minute(), **models)
        )
        await fleet.start_worker("first", FLEET_KEY=KEY)
        await fleet.start_worker("keyless")
        (tmp_path / "tidy").rename(tmp_path / "gone")  # workers get the task from the database
        await until(lambda: query(store, "SELECT 1 FROM results.attempts"), 240)

        # A worker that joins later takes a share, and a second run does not pile up.
        await fleet.start_worker("second", FLEET_KEY=KEY)
        await until(lambda: len(query(store, "SELECT DISTINCT worker FROM results.attempts")) == 2, 240)
        deployment = fleet.api("GET", "/deployments/name/inbounds-sweep/nightly")
        fleet.api("POST", f"/deployments/{deployment['id']}/create_flow_run")
        await until(lambda: finished("inbounds-sweep"), 240)
        gate.set()
        await until(lambda: len(finished("inbounds-sweep")) == 2, 240)

        assert len(deployment["schedules"]) == 1
        states = {(run["auto_scheduled"], run["state_name"]) for run in finished("inbounds-sweep")}
        assert states == {(True, "Completed"), (False, "Skipped")}
        assert query(store, "SELECT outcome, count(*) FROM results.trials GROUP BY 1 ORDER BY 1") == [
            ("clean", 3),
            (None, 3),
        ]
        assert query(store, "SELECT 1 FROM results.estimates WHERE metric = 'adherence' AND value = 1")
        for flow in "calibration", "adherence", "variance":
            assert [run["state_name"] for run in fleet.runs(f"inbounds-{flow}")] == ["Completed"]
        assert "FLEET_KEY" in fleet.log("keyless")
        assert any(
            "tidy scoped builtin local" in run["name"] for run in fleet.api("POST", "/task_runs/filter")
        )
        assert {"markdown", "progress"} <= {made["type"] for made in fleet.api("POST", "/artifacts/filter")}

        # Handed to the pool from the command line, and cancelled in Prefect.
        gate.clear()
        following = asyncio.create_task(
            command("run", sweep_file(tmp_path, **models), "--pool", "inbounds", code=1)
        )
        await until(lambda: query(store, "SELECT 1 FROM results.attempts WHERE status = 'running'"), 240)
        [run] = [run for run in fleet.runs("inbounds-sweep") if run["state_type"] == "RUNNING"]
        fleet.api("POST", f"/flow_runs/{run['id']}/set_state", state={"type": "CANCELLING"})
        assert "cancelled" in (await following).stdout
        gate.set()
        await command("rerun", tmp_path.name, "--pool", "inbounds")

    other = fleet.env | {"INBOUNDS_DATABASE_URL": "", "INBOUNDS_HOME": str(tmp_path / "other")}
    assert "another database" in cli("worker", env=other, code=2).stderr
    cli("db", "stop", env=other)
    query(store, "CHECKPOINT")
    stored = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in stored if KEY.encode() in path.read_bytes()] == []
