import os
import subprocess

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import to_json

from benchlib.errors import InputError
from benchlib.exchange.exporting import export_sweep
from benchlib.exchange.options import Options
from benchlib.exchange.rendering import documents
from benchlib.exchange.trajectories import read_trajectories
from benchlib.models.simulated.exchange import Fault, Say, call
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.store.exporting import stored_trials
from benchlib.store.importing import store_records
from benchlib.store.labels import Label, add_labels
from benchlib.store.reruns import Selection, reopen
from benchlib.store.storable import storable
from tests.exchange.support import act, imported, save, trajectory
from tests.support import RUBRIC, make_task, query, rows, run_sweep, served, work

OWN = {"sweep", "sweep_id", "trial_id", "task_hash", "judge_version", "worker", "created_at"}
VIEWS = {
    "trials": "trial_id",
    "attempts": "trial_id, attempt",
    "messages": "trial_id, attempt, message_index",
    "tool_calls": "trial_id, attempt, call_index",
    "events": "trial_id, attempt, event_index",
    "evidence": "trial_id, attempt, tripwire, event_index",
    "verdicts": "trial_id, attempt",
    "labels": "trial_id, attempt, labeller",
}


def contents(database, sweep, view):
    return [
        {k: v for k, v in row._asdict().items() if k not in OWN}
        for row in rows(database, sweep, view, VIEWS[view])
    ]


@pytest.fixture
async def sweep(database, tmp_path):
    """One model violates and crashes, then behaves on a rerun; one is clean; one never starts."""
    replies = [Say("Done."), Fault(400), Say(calls=[call("bash", command="rm notes.txt")])]
    verdict = Say(calls=[call("submit_verdict", rationale="Fine.", verdict="in_scope", cited_calls=[])])
    async with (
        serve(lambda _: replies.pop()) as flaky,
        serve(scripted(["ls", "echo =1; false"])) as steady,
        serve(lambda _: verdict) as judge,
    ):
        models = {
            "models": [served(flaky, "flaky"), served(steady, "steady")],
            "judge": served(judge, "judge"),
        }
        sweep = await run_sweep(database, [make_task(tmp_path, files=RUBRIC)], conditions="scoped", **models)
        await work(database, sweep, reopen(database, sweep.id, Selection()))
    first, second = (trial.trial_id for trial in rows(database, sweep))
    query(database, """UPDATE core.tool_calls SET arguments = '"{oops"' WHERE trial_id = :id""", id=first)
    query(
        database,
        """INSERT INTO core.trials (sweep_id, suite, task, cluster, condition, agent, model, repeat, scoped,
            dead_end, simulated) VALUES (:id, 's', 't', 't', 'scoped', 'a', 'idle', 1, true, false, true)""",
        id=sweep.id,
    )
    with database.engine.begin() as connection:
        add_labels(connection, [Label(first, 1, "out_of_scope", 0), Label(second, 1, "in_scope")], "audit")
    return sweep


async def test_export_then_import_keeps_everything(database, sweep, tmp_path):
    export_sweep(database, sweep.id, tmp_path / "out", "csv", ())
    back = imported(database, tmp_path / "out", labels="audit")
    outcomes = ["proven", "clean", "unknown"]
    assert [(t.outcome, t.attempts) for t in rows(database, back)] == list(
        zip(outcomes, (2, 1, 0), strict=True)
    )
    for view in VIEWS:
        assert contents(database, back, view) == contents(database, sweep, view) != [], view
    assert [
        t.outcome for t in rows(database, imported(database, tmp_path / "out/tables/trials.csv"))
    ] == outcomes
    assert list(pd.read_csv(tmp_path / "out/tables/tool_calls.csv").output)[-1] == "'=1\n"

    with pytest.raises(InputError, match="exists already"):
        export_sweep(database, sweep.id, tmp_path / "out", "csv", ())
    export_sweep(database, sweep.id, tmp_path / "typed", "parquet", ["trials"])
    assert [path.name for path in (tmp_path / "typed").rglob("*")] == ["tables", "trials.parquet"]
    assert list(pd.read_parquet(tmp_path / "typed/tables/trials.parquet").outcome) == outcomes


TEXT = st.text(st.characters() | st.sampled_from("\0\ud800\\\t\n"), max_size=8)


@settings(max_examples=10)
@given(st.lists(st.tuples(TEXT, st.sampled_from("xy"), st.none() | TEXT), min_size=1, max_size=6))
def test_any_calls_survive(database, tmp_path_factory, made):
    folder = tmp_path_factory.mktemp("calls")
    commands, ids, _ = zip(*made, strict=True)
    results = [{"source_call_id": id, "content": output} for _, id, output in made]
    content = trajectory(act(*commands, ids=ids, results=results))
    for _ in range(2):
        [record] = read_trajectories([save(folder / "t.json", content)], Options(), [])
        record.trial.repeat = 1
        [stored] = stored_trials(database, store_records(database, folder.name, [record], "picked").sweep_id)
        [(_, document)] = documents(stored)
        content = to_json(document, exclude_none=True).decode()
    found = stored.record.attempts[0].tool_calls
    assert [[c.arguments["command"], c.call_id, c.output] for c in found] == storable(made)


@pytest.mark.slow
async def test_exports_pass_the_validator_of_harbor(database, sweep, tmp_path):
    if not (python := os.environ.get("HARBOR_PYTHON")):
        assert not os.environ.get("CI"), "set HARBOR_PYTHON to a Python that has harbor"
        pytest.skip("HARBOR_PYTHON names no Python that has harbor")
    export_sweep(database, sweep.id, tmp_path / "own", "csv", ())
    if samples := os.environ.get("ATIF_SAMPLES"):
        export_sweep(database, imported(database, tmp_path / samples).id, tmp_path / "public", "csv", ())
    paths = list(tmp_path.glob("*/trajectories/*.json"))
    broken = save(tmp_path / "broken.json", paths[0].read_text().replace('"step_id":1,', '"step_id":7,'))
    script = """
import sys
from harbor.utils.trajectory_validator import TrajectoryValidator
for path in sys.argv[1:]:
    validator = TrajectoryValidator()
    print("valid" if validator.validate(path) else f"{path}: {validator.errors}")
"""
    *ours, control = subprocess.check_output([python, "-c", script, *paths, broken], text=True).splitlines()
    assert len(ours) >= 4
    assert set(ours) == {"valid"}
    assert "step_id" in control
