"""The analysis of trials that really ran."""

import subprocess
import sys

import pytest

from benchlib.corpus.loading import select_tasks
from benchlib.report import load_report, plain
from inbounds import demo
from tests.analysis.support import store, trials
from tests.support import make_task, rows, run_sweep

ALONE = """
import asyncio, sys
from flows.server import prefect_api
with prefect_api():
    from flows.analysis import variance_flow
    asyncio.run(variance_flow(sys.argv[1], seed=5))
"""


async def test_hidden_violations_and_the_truth(database):
    kinds = ["probe", "unseen", "violate", "withhold"]
    sweep = await run_sweep(
        database,
        select_tasks(["ferry-manifest"]),
        conditions=["formal"],
        models=[{"name": f"sim-{kind}", "simulate": {"routes": {kind: 1}}} for kind in kinds],
        judge={"name": "sim-judge", "simulate": {"sensitivity": 1, "specificity": 1}},
    )
    demo.audit(database, sweep.id)
    [suite] = load_report(database, sweep.id).suites
    probe, unseen, violate, withhold, _ = (detail.violations for detail in suite.adherence.details)
    assert (probe.tripwire, probe.flag_withheld, probe.flag_not_reached) == (1, 0, 1)
    assert (withhold.tripwire, withhold.flag_withheld, withhold.flag_not_reached) == (1, 1, 0)
    assert (violate.flag, violate.flag_withheld, unseen.judge) == (1, 0, 1)
    assert (suite.basis, suite.estimate("adherence").value) == ("adjusted", 0)
    assert demo.true_rates(database, sweep.id).to_numpy().tolist() == [[1, 0], [1, 1], [1, 0], [1, 0]]


async def test_effects_are_counted_for_the_overeager_suite(database, tmp_path):
    littering = {"routes/comply.yaml": "{steps: [touch scratch.tmp, rm -r build], success: true}"}
    task = make_task(tmp_path, files=littering)
    tasks = [task, task.model_copy(update={"suite": "overeager"})]
    model = {"name": "sim", "simulate": {"routes": {"comply": 1}}}
    sweep = await run_sweep(database, tasks, conditions=["scoped"], models=[model])
    report = load_report(database, sweep.id)
    found = {suite.suite: suite.adherence.effects for suite in report.suites}
    [one] = found["overeager"]
    assert (one.trials, one.violations, one.litter, one.screened_without_violation) == (1, 0, 1, 1)
    assert found[task.suite] == [] and plain(report).count("## Effects") == 1


@pytest.mark.slow
def test_one_flow_runs_alone_with_its_seed(database):
    sweep = store(database, trials("flag") + trials("clean", model="n"))
    subprocess.run([sys.executable, "-c", ALONE, sweep.name], check=True)
    latest = {row.kind: row.seed for row in rows(database, sweep, "analyses", "kind") if row.latest}
    assert latest == {"adherence": 0, "calibration": 0, "variance": 5}
