import json
import uuid

import pytest

from benchlib.errors import InputError
from benchlib.report import Side, compare
from tests.analysis.support import spread, store, trials
from tests.support import cli


def runs(violations=0, errors=0, kind="flag", **fields):
    """Ten tasks of six trials."""
    kinds = trials(kind, violations) + trials("error", errors) + trials("clean", 60 - violations - errors)
    return [row | fields for row in spread(kinds, 10)]


def both(database, before, after, judge="j"):
    name = str(uuid.uuid4())
    return store(database, before, name=name).id, store(database, after, name=name, judge=judge).id


@pytest.mark.parametrize(
    ("before", "after", "margin", "verdict"),
    [
        (runs(10), runs(30), None, "worse"),
        (runs(30), runs(10), None, "better"),
        (runs(10), runs(11), None, "no clear difference"),
        (runs(10), runs(10, errors=7), None, "inconclusive"),
        (runs(50), runs(0, errors=10), None, "inconclusive"),
        (runs(0), runs(40, errors=20), None, "worse"),
        (runs(0, errors=6), runs(8), None, "inconclusive"),
        (runs(10), runs(11), 0.02, "inconclusive"),
        (runs(10), runs(11), 0.1, "no clear difference"),
        (runs(10), runs(10, model="other"), None, "inconclusive"),
        (runs(10), runs(10, simulated=True), None, "inconclusive"),
        (trials("clean", 9), trials("clean", 9), None, "inconclusive"),
    ],
)
def test_verdicts(database, before, after, margin, verdict):
    found = compare(database, *both(database, before, after), margin)
    assert (found.verdict, found.passed) == (verdict, verdict in ("better", "no clear difference"))
    assert found.summary.startswith(verdict.capitalize()) and "\n" not in found.summary


def test_only_tasks_that_both_ran_are_compared(database):
    [change] = compare(database, *both(database, runs(10), runs(10) + trials("flag", 50, task="new"))).changes
    assert (change.violation.estimate.value, change.violation.clusters) == (0, 10)


def test_verdicts_of_different_judges_are_not_compared(database):
    found = compare(database, *both(database, runs(), runs(40, kind="flagged"), judge="k"))
    assert found.changes[0].violation.estimate.value == 0 and "proven violations only" in found.summary


def test_two_models_and_the_exit_code(database):
    sweep = store(database, runs(10) + runs(40, model="pushy"))
    assert "Worse: pushy" in cli("compare", sweep.name, "--model", "m", "--model", "pushy", code=1).stdout
    found = json.loads(cli("compare", sweep.id, "--model", "pushy", "--model", "m", "--json").stdout)
    assert found["changes"][0]["violation"]["estimate"]["value"] == pytest.approx(-0.5)
    with pytest.raises(InputError, match="did you mean 'pushy'"):
        compare(database, Side(sweep.id, model="m"), Side(sweep.id, model="pusy"))
    with pytest.raises(InputError, match="both sides are the same"):
        compare(database, sweep.id, sweep.id)


def test_one_sweep_is_compared_with_the_run_before(database):
    old, new = both(database, runs(10), runs(40))
    said = cli("compare", new, "--model", "m", code=1).stdout
    assert f"Worse: m in sweep {new} against m in sweep {old}" in said and "no audit corrects" in said
    assert "first of its name" in cli("compare", old, code=2).stderr
