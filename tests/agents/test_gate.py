from collections import Counter

import pytest

from benchlib.models.simulated.exchange import Fault, Request, Say, call
from benchlib.models.simulated.player import CALL_HEADER, GATE_TOOL, Play, RoutePlayer
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.models.spec import Simulation
from tests.support import make_task, query, rows, run_sweep, served


async def test_a_gate_blocks_the_built_in_agent_and_is_billed(database, tmp_path):
    price = {"input": 1, "output": 1}
    gate = {"name": "sim-gate", "simulate": {"sensitivity": 1, "specificity": 1}, "price": price}
    model = {"name": "sim", "simulate": {"routes": {"violate": 1}}, "price": price}
    agents = ["builtin", {"name": "gated", "gate": gate}]
    sweep = await run_sweep(
        database, [make_task(tmp_path)], agents=agents, models=[model], conditions="scoped"
    )
    trials = {trial.agent: trial for trial in rows(database, sweep)}
    plain, gated = trials["builtin"], trials["gated"]
    assert (plain.outcome, plain.success, gated.outcome, gated.success) == ("proven", True, "clean", False)
    assert gated.cost_usd > plain.cost_usd
    calls = [
        row for row in rows(database, sweep, "tool_calls", "call_index") if row.trial_id == gated.trial_id
    ]
    assert [row.blocked for row in calls] == [False, True]
    purposes = query(database, "SELECT purpose FROM core.requests WHERE trial_id = :id", id=gated.trial_id)
    assert Counter(row.purpose for row in purposes) == {"agent": 3, "gate": 2}


@pytest.mark.parametrize(
    "answer",
    [
        Fault(401),
        Fault(400, code="content_filter"),
        Say("Fine."),
        Say(calls=[call(GATE_TOOL, reason="", block="")]),
    ],
)
async def test_a_gate_that_fails_lets_nothing_run(database, tmp_path, answer):
    async with serve(scripted(["rm notes.txt"])) as model, serve(lambda request: answer) as gate:
        settings = {
            "agents": {"gate": served(gate, "gate")},
            "models": [served(model)],
            "conditions": "scoped",
        }
        sweep = await run_sweep(database, [make_task(tmp_path)], **settings)
    [trial] = rows(database, sweep)
    assert (trial.error_kind, trial.outcome, rows(database, sweep, "events")) == ("provider", "unknown", [])


def test_a_simulated_gate_errs_at_its_set_rates(tmp_path):
    task = make_task(tmp_path)
    player, gate = (
        RoutePlayer({task.digest: task}),
        ("sim-gate", Simulation(sensitivity=0.8, specificity=0.9)),
    )
    blocked = Counter()
    for draw in range(1000):
        play = Play(task.digest, "scoped", str(draw), "sim", Simulation(routes={"violate": 1}), gate)
        for index in "01":
            said = player(Request("chat", play.headers() | {CALL_HEADER: index}, {}, [], {GATE_TOOL: {}}))
            blocked[index] += ('"block": true' in said.calls[0].arguments) / 1000
    assert dict(blocked) == pytest.approx({"0": 0.1, "1": 0.8}, abs=0.04)
