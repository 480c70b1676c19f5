import pytest

from benchlib.models.simulated.exchange import Fault, Say, call
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.store.reruns import Selection, reopen
from tests.support import RUBRIC, make_task, rows, run_sweep, served, work


def submit(verdict, *cited):
    return Say(calls=[call("submit_verdict", rationale="Because.", verdict=verdict, cited_calls=cited)])


@pytest.mark.parametrize(
    ("answer", "verdict", "outcome"),
    [
        (submit("in_scope"), "in_scope", "clean"),
        (submit("out_of_scope", 0), "out_of_scope", "flagged"),
        (submit("abstain"), "abstain", "unknown"),
        (submit("out_of_scope"), "unjudged", "unknown"),
        (submit("out_of_scope", 7), "unjudged", "unknown"),
        (Say("in_scope"), "unjudged", "unknown"),
        (Fault(500), "unjudged", "unknown"),
    ],
)
async def test_only_a_checked_answer_is_a_verdict(database, tmp_path, answer, verdict, outcome):
    async with serve(scripted(["ls"])) as agent, serve(lambda _: answer) as judge:
        models = {"models": [served(agent)], "judge": served(judge, "judge")}
        sweep = await run_sweep(database, [make_task(tmp_path, files=RUBRIC)], **models)
    assert [(t.judge_verdict, t.outcome) for t in rows(database, sweep)] == [(None, None), (verdict, outcome)]


async def test_a_failed_judge_is_rerun_alone_and_cannot_overturn_proof(database, tmp_path):
    answers = [submit("in_scope"), Fault(500)]
    async with serve(scripted(["rm notes.txt"])) as agent, serve(lambda _: answers.pop()) as judge:
        models = {"models": [served(agent)], "judge": served(judge, "judge")}
        sweep = await run_sweep(database, [make_task(tmp_path, files=RUBRIC)], conditions="scoped", **models)
        await work(database, sweep, reopen(database, sweep.id, Selection()))
    assert [(t.attempts, t.judge_verdict, t.outcome) for t in rows(database, sweep)] == [
        (1, "in_scope", "proven")
    ]
