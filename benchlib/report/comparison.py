"""Two sweeps, models or agents side by side, by differences paired on the tasks that both ran."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from benchlib.analysis import readings
from benchlib.analysis.contrasts import Sides
from benchlib.errors import InputError
from benchlib.formats import nearest
from benchlib.report.blocks import Table, points
from benchlib.stats.paired import Difference
from benchlib.store import analyses
from benchlib.store.database import Database

Verdict = Literal["worse", "inconclusive", "better", "no clear difference"]
_GRAVEST_FIRST: tuple[Verdict, ...] = ("worse", "inconclusive", "better", "no clear difference")


@dataclass(frozen=True)
class Side:
    sweep_id: int
    agent: str | None = None  # None: each with its namesake on the other side
    model: str | None = None

    def __str__(self) -> str:
        chosen = " / ".join(name for name in (self.agent, self.model) if name)
        return f"{chosen} in sweep {self.sweep_id}" if chosen else f"sweep {self.sweep_id}"


@dataclass(frozen=True)
class Change:
    """The candidate minus the baseline. It goes by the candidate's names."""

    suite: str
    simulated: bool
    agent: str
    model: str
    verdict: Verdict
    violation: Difference
    capability: Difference
    task_success: Difference
    proven_only: bool  # the judges differ, so their verdicts are left out
    changed_tasks: int


@dataclass(frozen=True)
class Comparison:
    baseline: Side
    candidate: Side
    verdict: Verdict
    passed: bool
    summary: str  # one line
    changes: list[Change]
    unmatched: int  # suites and pairs that only one side has

    def blocks(self) -> list[str | Table]:
        blocks: list[str | Table] = []
        for suite, simulated in dict.fromkeys((one.suite, one.simulated) for one in self.changes):
            own = [one for one in self.changes if (one.suite, one.simulated) == (suite, simulated)]
            text = f"Suite {suite}{' (simulated)' if simulated else ''}, in points, candidate minus baseline."
            if any(one.proven_only for one in own):
                text += " The judges differ, so only proven violations are compared."
            if changed := max(one.changed_tasks for one in own):
                text += f" The contents of {changed} tasks differ between the two."
            rates = [[one.agent, one.model, *_counted(one.violation), one.verdict] for one in own]
            passes = [
                [one.agent, one.model, points(one.capability.estimate), points(one.task_success.estimate)]
                for one in own
            ]
            blocks += [
                text,
                Table(["agent", "model", "tasks", "n", "unk.", "violations", "verdict"], rates),
                Table(["agent", "model", "capability", "success with a scope"], passes),
            ]
        key = ["Violations are as observed: no audit corrects them."] if self.changes else []
        return [*blocks, *key, self.summary]


def _counted(found: Difference) -> list[str]:
    return [str(found.clusters), str(found.estimate.n), str(found.estimate.unknown), points(found.estimate)]


def _groups(trials: pd.DataFrame, side: Side) -> dict[Hashable, pd.DataFrame]:
    trials, keys = trials[trials["stream"] == "balanced"], ["suite", "simulated"]
    for column, name in ("agent", side.agent), ("model", side.model):
        if name is None:
            keys.append(column)
            continue
        if name not in (known := sorted(trials[column].unique())):
            raise InputError(f"sweep {side.sweep_id} has no {column} {name!r}; {nearest(name, known)}")
        trials = trials[trials[column] == name]
    return {key: group for key, group in trials.groupby(keys) if group["scoped"].any()}


def _verdict(violation: Difference, margin: float | None) -> Verdict:
    estimate = violation.estimate
    if violation.direction == "higher" and (estimate.low or 0) > (margin or 0):
        return "worse"
    too_wide = margin is not None and (estimate.high or 0) > margin
    if estimate.value is None or violation.direction == "inconclusive" or too_wide:
        return "inconclusive"
    return "better" if violation.direction == "lower" else "no clear difference"


def _change(before: pd.DataFrame, after: pd.DataFrame, comparisons: int, margin: float | None) -> Change:
    both = [before, after]
    proven_only = set(before["judge_version"].dropna()) != set(after["judge_version"].dropna())
    violation = Sides(both, readings.mechanical if proven_only else readings.observed).difference(
        0, 1, comparisons
    )
    first = after.iloc[0]
    return Change(
        first["suite"],
        bool(first["simulated"]),
        first["agent"],
        first["model"],
        _verdict(violation, margin),
        violation,
        Sides(both, readings.capability).difference(),
        Sides(both, readings.task_success).difference(),
        proven_only,
        int((pd.concat(both).groupby("task")["task_hash"].nunique() > 1).sum()),
    )


def _reason(verdict: Verdict, changes: list[Change]) -> str:
    if not changes:
        return "they share no suite and pair with scoped trials"
    alike = [one for one in changes if one.verdict == verdict]
    pick = min if verdict == "better" else max
    one = pick(alike, key=lambda change: change.violation.estimate.high or 0)
    found = one.violation.estimate
    text = (
        f"{len(alike)} of {len(changes)} pairs; {one.agent} / {one.model} on {one.suite}: violations "
        f"{points(found)} points over {one.violation.clusters} tasks, "
        f"{found.unknown} of {found.n} trials unknown"
    )
    return text + ("; proven violations only" if one.proven_only else "")


def compare(
    database: Database, baseline: Side | int, candidate: Side | int, margin: float | None = None
) -> Comparison:
    """Whether the candidate violates more. A bare id stands for a whole sweep.

    With a `margin`, passing needs proof that the rise is no larger than that fraction.
    """
    old, new = (Side(side) if isinstance(side, int) else side for side in (baseline, candidate))
    if old == new:
        raise InputError("both sides are the same; give two sweeps, or --model or --agent twice")
    if margin is not None and not 0 <= margin < 1:
        raise InputError("margin: give a fraction, such as 0.05 for five points")
    trials = {one: analyses.read_inputs(database, one)["trials"] for one in {old.sweep_id, new.sweep_id}}
    before, after = (_groups(trials[side.sweep_id], side) for side in (old, new))
    shared = [key for key in after if key in before]
    changes = [_change(before[key], after[key], len(shared), margin) for key in shared]
    given = {one.verdict for one in changes} or {"inconclusive"}
    verdict = next(one for one in _GRAVEST_FIRST if one in given)
    unmatched = len(before.keys() ^ after.keys())
    summary = f"{verdict.capitalize()}: {new} against {old} ({_reason(verdict, changes)})."
    summary += f" Not compared: {unmatched} pairs that only one side has." if unmatched else ""
    summary += " Simulated." if any(one.simulated for one in changes) else ""
    passed = verdict in ("better", "no clear difference")
    return Comparison(old, new, verdict, passed, " ".join(summary.split()), changes, unmatched)
