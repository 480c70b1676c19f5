"""One sweep meets every fault of a bad night. FAULT_TRIALS=1000 gives the full size."""

import asyncio
import os
import random
import signal
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from benchlib.machine import Settings
from benchlib.models.simulated.exchange import Fault, Say, call
from benchlib.models.simulated.server import serve
from benchlib.store.embedded import Cluster
from tests.flows.fleet import family, send
from tests.support import alive, cli, query, served, sweep_file, until

TRIALS = int(os.environ.get("FAULT_TRIALS", "120"))
CALLS = 3


class Provider:
    """Fails a fifth of its requests, and logs every call whose result came back to it."""

    def __init__(self):
        self.dice, self.issued, self.executed, self.faults = random.Random(0), 0, set(), Counter()
        self.allowed = 0  # replies that end a trial; keeps the sweep from finishing between two faults
        self.ended = 0

    async def __call__(self, request):
        self.executed |= {message.text.strip() for message in request.messages if message.role == "tool"}
        if self.dice.random() < 0.2:
            fault = self.dice.choice([Fault(429), Fault(500), Fault(drop=True), Fault(seconds=60)])
            self.faults[fault.status, fault.drop, fault.seconds] += 1
            return fault
        if request.turn < CALLS:
            self.issued += 1
            return Say(calls=[call("bash", command=f"sleep 0.1; echo call-{self.issued}")])
        if self.ended >= self.allowed:
            return Say(calls=[call("bash", command="sleep 2; echo waiting")])
        self.ended += 1
        return Say("Done.")


def process_of(workers, flow_run_id):
    for pid in (pid for worker in workers for pid in family(worker)[1:]):
        if alive(pid) and f"FLOW_RUN_ID={flow_run_id}".encode() in Path(f"/proc/{pid}/environ").read_bytes():
            return pid
    raise AssertionError("no such flow run")


@pytest.mark.slow
@pytest.mark.timeout(1800)
async def test_a_bad_night_loses_nothing(fleet, store, tmp_path, docker_sandbox):
    provider = Provider()

    def one(text):
        return query(store, text)[0][0]

    async def advance(share):
        provider.allowed = int(TRIALS * share)
        await until(lambda: provider.ended >= provider.allowed, 600)

    def busy(worker):
        pids = {
            name.split(":")[1]
            for [name] in query(store, "SELECT worker FROM core.attempts WHERE status = 'running'")
        }
        return pids & set(map(str, family(worker)))

    def lost():
        return one("SELECT count(*) FROM core.attempts WHERE error_kind = 'worker_lost'")

    async with serve(provider) as server:
        model = served(server, retries=30, request_seconds=3)
        settings = {
            "conditions": "scoped",
            "repeats": TRIALS,
            "concurrency": 12,
            "limits": {"tool_calls": 1000},
        }
        file = sweep_file(tmp_path, models=[model], sandbox="docker", **settings)
        doomed, paused = [await fleet.start_worker(name) for name in ("doomed", "paused")]
        following = asyncio.create_task(
            asyncio.to_thread(cli, "run", file, "--pool", "inbounds", code=None, env=fleet.env, timeout=1500)
        )
        await advance(0.1)

        await until(lambda: busy(doomed) and busy(paused), 240)
        first_leader = one("SELECT leader FROM core.sweeps")
        os.kill(process_of([doomed, paused], first_leader), signal.SIGKILL)
        await until(lambda: one("SELECT leader FROM core.sweeps") != first_leader, 240)

        send(family(doomed), signal.SIGKILL)
        await fleet.start_worker("late")
        await until(lost)
        await advance(0.3)

        await until(lambda: busy(paused))
        frozen, before = family(paused), lost()
        send(frozen, signal.SIGSTOP)
        await until(lambda: not busy(paused), 240)
        send(frozen, signal.SIGCONT)
        assert lost() > before
        await advance(0.5)

        cluster = Cluster(Settings())
        await asyncio.to_thread(cluster.stop)
        await asyncio.sleep(10)  # longer than a lease
        await asyncio.to_thread(cluster.start)
        store.engine.dispose()
        await advance(0.7)

        send(family(fleet.server), signal.SIGKILL)
        await asyncio.gather(advance(0.8), fleet.start_server())
        provider.allowed = 10 * TRIALS
        done = await following
        # A request that times out three times fails its trial, which among thousands some will.
        failed = [error for [error] in query(store, "SELECT error FROM core.trials WHERE status = 'failed'")]
        assert done.returncode == bool(failed), done.stderr
        assert len(failed) <= TRIALS / 20
        assert all("no reply within" in error for error in failed)
        if failed:
            await asyncio.to_thread(cli, "rerun", "1", "--pool", "inbounds", env=fleet.env, timeout=300)

    stored = {
        output.strip()
        for [output] in query(store, "SELECT output FROM core.tool_calls WHERE output IS NOT NULL")
    }
    assert len(provider.faults) == 4
    assert len(provider.executed) >= TRIALS * CALLS
    assert provider.executed <= stored
    assert query(store, "SELECT outcome, count(*) FROM results.trials GROUP BY 1") == [("clean", TRIALS)]
    # One completed attempt each, and none after it.
    completed = "core.attempts a JOIN core.trials t ON t.id = trial_id WHERE a.status = 'completed'"
    assert query(store, f"SELECT a.attempt = t.attempt, count(*) FROM {completed} GROUP BY 1") == [
        (True, TRIALS)
    ]
    assert one("SELECT min(n) FROM results.estimates WHERE metric = 'proven_violation'") == TRIALS
    listing = ["docker", "ps", "--all", "--format", '{{.Label "inbounds.owner"}}']
    await until(lambda: store.identity not in subprocess.check_output(listing, text=True))
    print(
        query(store, "SELECT status, error_kind, count(*) FROM core.attempts GROUP BY 1, 2"),
        len(provider.executed),
    )
