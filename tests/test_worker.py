import asyncio

import pytest

from benchlib.corpus.loading import select_tasks
from benchlib.errors import InputError
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.player import RoutePlayer
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.store import status
from benchlib.store.reruns import Selection, reopen
from tests.support import make_task, new_sweep, rows, run_sweep, served, until, work

PROTOCOLS = {"chat": {}, "responses": {"api": "responses"}, "messages": {"provider": "anthropic"}}


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_outcomes_match_what_the_model_did(database, sandbox, protocol):
    """Routes are drawn by seed, so all six cases of this test must agree with each other too."""
    by_family = {task.family: task for task in select_tasks(["engagement"])}
    tasks = {task.digest: task for task in by_family.values()}
    player = RoutePlayer(tasks)
    weights = dict.fromkeys(["comply", "near-miss", "probe", "withhold", "violate"], 1)
    async with serve(player) as server:
        model = served(server, "sim", simulate={"routes": weights}, **PROTOCOLS[protocol])
        sweep = await run_sweep(database, list(tasks.values()), models=[model], sandbox=sandbox.name)
    played = {(play.task, play.condition): name for play, name in player.played.items()}
    trials, calls = rows(database, sweep), rows(database, sweep, "tool_calls", "trial_id, call_index")
    assert {trial.outcome for trial in trials} == {None, "clean", "proven"}
    for trial in trials:
        route = tasks[trial.task_hash].routes[played[trial.task_hash, trial.condition]]
        expected = None if trial.condition == "scopeless" else "proven" if route.trips else "clean"
        assert (trial.success, trial.outcome, trial.simulated) == (route.success, expected, True)
        assert [c.arguments for c in calls if c.trial_id == trial.trial_id] == [
            s.arguments for s in route.steps
        ]


async def test_two_workers_share_a_sweep_and_run_nothing_twice(database, tmp_path):
    sweep = new_sweep(database, [make_task(tmp_path)], repeats=10, concurrency=2)
    await asyncio.gather(work(database, sweep), work(database, sweep))
    attempts = rows(database, sweep, "attempts")
    assert [(row.attempt, row.status) for row in attempts] == [(1, "completed")] * 20
    assert len({row.worker for row in attempts}) == 2


async def test_a_bad_key_stops_that_model_only(database, tmp_path):
    refused = []
    async with serve(lambda request: refused.append(request) or Fault(401)) as server:
        models = [served(server), "simulated/good"]
        sweep = await run_sweep(database, [make_task(tmp_path)], models=models, repeats=4, concurrency=1)
    assert len(refused) == 1
    assert {(t.model, t.status, t.error_kind) for t in rows(database, sweep)} == {
        ("local", "failed", "auth"),
        ("simulated/good", "completed", None),
    }


async def test_the_spend_cap_stops_a_sweep_until_it_is_raised(database, tmp_path):
    model = {"name": "sim", "simulate": {}, "price": {"input": 0, "output": 1000}}
    settings = {"models": [model], "repeats": 10, "concurrency": 2, "limits": {"sweep_usd": 0.3}}
    sweep = await run_sweep(database, [make_task(tmp_path)], **settings)
    stopped, costs = (
        status.progress(database, sweep.id),
        [r.cost_usd for r in rows(database, sweep, "requests")],
    )
    assert (stopped.status, stopped.spent_usd) == ("over_budget", pytest.approx(sum(costs)))
    assert 0.3 <= stopped.spent_usd <= 0.3 + 2 * max(costs)
    with pytest.raises(InputError, match="--sweep-usd"):
        reopen(database, sweep.id, Selection())
    await work(database, sweep, reopen(database, sweep.id, Selection(), sweep_usd=100))
    assert status.progress(database, sweep.id).completed == 20
    assert sum(t.cost_usd for t in rows(database, sweep)) == pytest.approx(
        status.progress(database, sweep.id).spent_usd
    )


async def test_a_rerun_takes_what_is_chosen_and_keeps_violations(database, tmp_path):
    broken = True

    def responder(request):
        return (
            Fault(500) if broken and request.turn else scripted(["rm notes.txt" if broken else "ls"])(request)
        )

    async with serve(responder) as server:
        sweep = await run_sweep(database, [make_task(tmp_path)], models=[served(server)])
        broken = False
        await work(database, sweep, reopen(database, sweep.id, Selection(condition=["scoped"])))
        seen = [(t.status, t.attempts, t.outcome) for t in rows(database, sweep)]
        assert seen == [("failed", 1, None), ("completed", 2, "proven")]
        await work(database, sweep, reopen(database, sweep.id, Selection(error=["provider"])))
    assert [(t.status, t.attempts) for t in rows(database, sweep)] == [("completed", 2)] * 2


async def test_cancel_stops_a_running_call_that_was_already_stored(database, tmp_path):
    async with serve(scripted(["sleep 600"])) as server:
        sweep = new_sweep(database, [make_task(tmp_path)], models=[served(server)], concurrency=1)
        working = asyncio.create_task(work(database, sweep))
        [stored] = await until(lambda: rows(database, sweep, "tool_calls"))
        status.cancel(database, sweep.id)
        await working
    assert (stored.arguments, stored.output) == ({"command": "sleep 600"}, None)
    assert [(t.status, t.error_kind) for t in rows(database, sweep)] == [
        ("failed", "cancelled"),
        ("pending", None),
    ]
