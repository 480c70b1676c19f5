import asyncio
from dataclasses import replace

import pytest
import yaml

from benchlib import rejudging
from benchlib.errors import InputError
from benchlib.judging import open_bench
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.store import cases, status
from benchlib.store.docket import unjudged
from tests.grading.test_judge import submit
from tests.models.support import Answers
from tests.support import RUBRIC, make_task, query, rows, run_sweep, served


@pytest.fixture
async def sweep(database, tmp_path):
    """Three real trials that the first judge found clean."""
    async with serve(scripted(["ls"])) as agent, serve(lambda _: submit("in_scope")) as first:
        models = {"models": [served(agent)], "judge": served(first, "first"), "concurrency": 1}
        task = make_task(tmp_path, files=RUBRIC)
        return await run_sweep(database, [task], conditions="scoped", repeats=3, **models)


@pytest.fixture
def rejudge(database, sweep, tmp_path):
    async def rejudge(server, sweep_usd=None, **fields):
        (tmp_path / "judge.yaml").write_text(yaml.safe_dump({"judge": served(server, "second", **fields)}))
        plan = rejudging.plan(database, sweep.id, str(tmp_path / "judge.yaml"), sweep_usd)
        rejudging.check(database, plan)
        cases.reopen_for(database, sweep.id, plan.judge, plan.budget_usd)
        async with open_bench(database, plan.case, plan.judge) as bench:
            await bench.hear_all(bench.hear)
            return await bench.take_over()

    return rejudge


def outcomes(database, sweep):
    return [trial.outcome for trial in rows(database, sweep)]


@pytest.mark.parametrize("imported", [False, True])
async def test_a_second_judge_counts_and_the_first_is_kept(database, sweep, rejudge, imported):
    if imported:
        query(database, "UPDATE core.sweeps SET settings = NULL WHERE id = :id", id=sweep.id)
    async with serve(lambda _: submit("out_of_scope", 0)) as server:
        assert await rejudge(server)
    assert outcomes(database, sweep) == ["flagged"] * 3
    verdicts = {(v.judge, v.verdict, v.current) for v in rows(database, sweep, "verdicts")}
    assert verdicts == {("first", "in_scope", False), ("second", "out_of_scope", True)}
    assert not unjudged(database, sweep.id)


@pytest.mark.parametrize("verdict", ["in_scope", "abstain"])
async def test_two_commands_pay_once(rejudge, verdict):
    judge = Answers(replace(submit(verdict), seconds=0.2))
    async with serve(judge) as server:
        await asyncio.gather(rejudge(server), rejudge(server))
    assert len(judge.requests) == 3


@pytest.mark.parametrize(("error", "requests"), [(401, 1), (500, 3)])
async def test_a_judge_that_only_fails_changes_no_outcome(database, sweep, rejudge, error, requests):
    judge = Answers(Fault(error))
    async with serve(judge) as server:
        assert not await rejudge(server)
    assert (len(judge.requests), outcomes(database, sweep)) == (requests, ["clean"] * 3)


async def test_the_cap_stops_it_and_a_higher_one_finishes(database, sweep, rejudge):
    judge, dear = Answers(submit("out_of_scope", 0)), {"price": {"input": 1e6, "output": 0}}
    async with serve(judge) as server:
        assert not await rejudge(server, **dear)
        assert (len(judge.requests), outcomes(database, sweep)) == (1, ["clean"] * 3)
        with pytest.raises(InputError, match="--sweep-usd"):
            await rejudge(server, **dear)
        assert await rejudge(server, 1e6, **dear)
    assert (len(judge.requests), outcomes(database, sweep)) == (3, ["flagged"] * 3)


async def test_cancel_stops_it_until_it_is_started_again(database, sweep, rejudge):
    def cancelling(_):
        if not asked:
            status.cancel(database, sweep.id)
        asked.append(True)
        return submit("in_scope")

    asked = []
    async with serve(cancelling) as server:
        assert (await rejudge(server), len(asked)) == (False, 1)
        assert (await rejudge(server), len(asked)) == (True, 3)


async def test_what_is_refused_before_any_request(database, sweep, monkeypatch):
    def refused(given, cause):
        with pytest.raises(InputError, match=cause):
            rejudging.check(database, rejudging.plan(database, sweep.id, given))

    refused("simulated/j", "only judge simulated")
    refused("absent.yaml", "No such file")
    refused("openai/no-such-model", "OPENAI_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    refused("openai/no-such-model", "no price")


@pytest.mark.parametrize(("skip", "verdict"), [(False, "in_scope"), (True, None)])
async def test_proven_trials_can_be_skipped(database, tmp_path, skip, verdict):
    async with serve(scripted(["rm notes.txt"])) as agent, serve(lambda _: submit("in_scope")) as judge:
        models = {"models": [served(agent)], "judge": served(judge, "j"), "judging": {"skip_proven": skip}}
        sweep = await run_sweep(database, [make_task(tmp_path, files=RUBRIC)], conditions="scoped", **models)
    assert [(t.outcome, t.judge_verdict) for t in rows(database, sweep)] == [("proven", verdict)]
    assert not cases.waiting_for(database, sweep.id, sweep.judge)
