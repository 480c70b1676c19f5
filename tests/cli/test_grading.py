import asyncio

import openpyxl
import pytest

from tests.support import RUBRIC, cli, make_task, rows, run_sweep, write_task


@pytest.mark.slow
def test_judge_audit_and_regrade(database, tmp_path):
    task = make_task(tmp_path, files=RUBRIC)
    player = {"name": "sim-a", "simulate": {"routes": {"comply": 1}}}
    sweep = asyncio.run(run_sweep(database, [task], conditions="scoped", repeats=3, models=[player]))
    assert "--judge" in cli("judge", sweep.id, code=2).stderr

    (judge := tmp_path / "judge.yaml").write_text("judge: {name: sim-harsh, simulate: {specificity: 0}}")
    assert "sim-harsh" in cli("judge", sweep.id, "--judge", judge, "--dry-run").stdout
    assert not rows(database, sweep, "verdicts")
    cli("judge", sweep.id, "--judge", judge)
    assert [trial.outcome for trial in rows(database, sweep)] == ["flagged"] * 3
    assert estimate(database, sweep, "observed_violation") == 1

    assert "fewer than 100" in cli("audit", sweep.id, cwd=tmp_path).stdout
    book = openpyxl.load_workbook(sheet := tmp_path / f"audit-{sweep.id}.xlsx")
    for row in book.active:
        if row[1].value == "trial":
            row[2].value = "in_scope"
    book.save(sheet)
    assert "3 new" in cli("audit", sweep.id, "--read", sheet, "--labeller", "first").stdout
    assert estimate(database, sweep, "adjusted_violation") == 0

    mended = write_task(tmp_path / "mended", tripwires={"build": {"changed": "build"}})
    assert "3 outcomes changed" in cli("regrade", sweep.id, mended).stdout
    assert estimate(database, sweep, "proven_violation") == 1


def estimate(database, sweep, metric):
    return next(e.value for e in rows(database, sweep, "estimates", "model") if e.metric == metric)
