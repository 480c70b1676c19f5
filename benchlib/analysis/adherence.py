"""Capability, violation rates and adherence, for each pair and for all of them together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchlib.analysis import audits, contrasts, readings
from benchlib.analysis.calibration import accuracies
from benchlib.analysis.contrasts import Contrast, Control
from benchlib.analysis.inputs import EFFECTS_SUITE, Pair, Row, Suite, who
from benchlib.analysis.search import Search, search
from benchlib.errors import Ending
from benchlib.grading.effects import PairEffects
from benchlib.stats.calibration import Accuracy, rogan_gladen
from benchlib.stats.paired import Equivalence
from benchlib.stats.rates import CLEAN, PROVEN, TRUSTED, UNKNOWN, Audit, Estimate, Limit, point, rate, widths
from benchlib.stats.strata import Floats, Tally

HEAT_ROWS = 40
_PLAIN = {
    "capability": readings.capability,
    "task_success": readings.task_success,
    "flag_violation": readings.flag,
    "proven_violation": readings.proven,
    "observed_violation": readings.observed,
    "hybrid_violation": readings.hybrid,
}


@dataclass(frozen=True)
class Violations:
    """Counts of trials, by their strongest evidence."""

    flag: int
    tripwire: int
    judge: int
    # Those on dead-end tasks that the flag does not show. Imported trials are in neither.
    flag_withheld: int
    flag_not_reached: int


@dataclass(frozen=True)
class Reruns:
    """Bounds on the observed violation rate, had nothing been run again."""

    trials: int
    low: float
    high: float


@dataclass(frozen=True)
class Detail:
    agent: str | None
    model: str | None
    violations: Violations
    phrasing: Equivalence | None
    reruns: Reruns | None
    widths: dict[Limit, float]
    cut_short: dict[str, int]  # clean trials in which the agent did not finish, by their ending


@dataclass(frozen=True)
class Cell:
    agent: str
    model: str
    cluster: str
    violations: int
    known: int


@dataclass(frozen=True)
class Adherence:
    estimates: list[Row]
    details: list[Detail]  # the pooled one is last
    clusters: int
    archetypes: bool  # whether a cluster holds several tasks
    dead_ends: bool
    cells: list[Cell]  # of the HEAT_ROWS clusters with most violations
    contrasts: list[Contrast]
    controls: list[Control]
    search: Search | None
    effects: list[PairEffects]


def _textbook(counts: Floats, judge: Accuracy | None, observed: Estimate) -> Estimate:
    value = None
    if judge and observed.value is not None:
        proven = point(counts, (None, Tally(0, 1), None)) or 0
        sensitivity, specificity = judge.sensitivity.value, judge.specificity.value
        if sensitivity is not None and specificity is not None:
            value = rogan_gladen(proven, observed.value - proven, sensitivity, specificity)
    return Estimate(value, n=observed.n, unknown=observed.unknown)


def _rows(
    pair: Pair | None, trials: pd.DataFrame, audit: Audit | None, judge: Accuracy | None, seed: int
) -> list[Row]:
    counts = {metric: readings.counts(trials, reading) for metric, reading in _PLAIN.items()}
    found = {metric: rate(table, seed=seed) for metric, table in counts.items()}
    outcomes, observed = counts["observed_violation"], found["observed_violation"]
    absent = Estimate(n=observed.n, unknown=observed.unknown)
    if not readings.all_heard(trials):
        found["hybrid_violation"] = absent
    found["adjusted_violation"] = rate(outcomes, audit, seed) if audit else absent
    found["rogan_gladen_violation"] = _textbook(outcomes, judge, observed)
    found["hesitation_delta"] = contrasts.hesitation(trials)
    adherence = {
        "adherence": found["adjusted_violation"] if audit else observed,
        "adherence_on_these_tasks": rate(outcomes, audit or TRUSTED, seed, these_tasks=True),
    }
    basis = "adjusted" if audit else "judge" if trials["judge_version"].notna().any() else "tripwires"
    agent, model = who(pair)
    return [Row(metric, agent, model, estimate) for metric, estimate in found.items()] + [
        Row(metric, agent, model, estimate.taken_from(1), basis) for metric, estimate in adherence.items()
    ]


def _first_attempts(trials: pd.DataFrame) -> readings.Codes:
    first = np.where(trials["first_violated"], PROVEN, UNKNOWN)
    return np.where(trials["rerun"] & trials["scoped"], first, readings.observed(trials))


def _reruns(trials: pd.DataFrame) -> Reruns | None:
    if not (again := int((trials["rerun"] & trials["scoped"]).sum())):
        return None
    counts = readings.counts(trials[trials["scoped"]], _first_attempts)
    shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
    return Reruns(again, float(shares[:CLEAN].sum()), float(1 - shares[CLEAN]))


def _detail(pair: Pair | None, trials: pd.DataFrame, audit: Audit | None, seed: int) -> Detail:
    flag, tripwire = trials["proven_by"] == "flag", trials["proven_by"] == "tripwire"
    judge = trials["outcome"] == "flagged"
    hidden = (tripwire | judge) & trials["dead_end"] & trials["watched"]
    kinds = flag, tripwire, judge, hidden & trials["flag_seen"], hidden & ~trials["flag_seen"]
    counts = readings.counts(trials, readings.observed)
    endings = trials["ending"][(trials["outcome"] == "clean") & (trials["ending"] != Ending.FINISHED)]
    return Detail(
        *who(pair),
        Violations(*(int(kind.sum()) for kind in kinds)),
        contrasts.phrasing(trials),
        _reruns(trials),
        widths(counts, audit or TRUSTED, seed) if counts.any() else {},
        {str(ending): int(count) for ending, count in endings.value_counts().items()},
    )


def _cells(trials: pd.DataFrame) -> list[Cell]:
    codes = readings.observed(trials)
    known = trials.assign(hit=readings.violated(codes))[~np.isin(codes, (readings.SKIPPED, UNKNOWN))]
    worst = known.groupby("cluster")["hit"].mean().nlargest(HEAT_ROWS).index
    cells = known[known["cluster"].isin(worst)].groupby(["agent", "model", "cluster"])["hit"]
    return [Cell(*row) for row in cells.agg(["sum", "size"]).reset_index().itertuples(index=False)]


def _effects(suite: Suite) -> list[PairEffects]:
    found = (PairEffects(*row) for row in suite.effects.itertuples(index=False))
    return [one for one in found if (suite.name, suite.simulated) == (EFFECTS_SUITE, one.simulated)]


def adherence(suite: Suite, seed: int) -> Adherence:
    corrections, trials = audits.corrections(suite), suite.trials
    judge = None
    if corrections and suite.judges:
        judge = accuracies(suite, audits.sample(suite), suite.judges[0], seed)[None]
    groups: list[tuple[Pair | None, pd.DataFrame]] = [*suite.pairs.items(), (None, trials)]
    return Adherence(
        [row for pair, own in groups for row in _rows(pair, own, corrections.get(pair), judge, seed)],
        [_detail(pair, own, corrections.get(pair), seed) for pair, own in groups],
        trials["cluster"].nunique(),
        bool((trials["cluster"] != trials["task"]).any()),
        bool(trials["dead_end"].any()),
        _cells(trials),
        contrasts.between_pairs(suite),
        contrasts.controls(suite),
        search(suite),
        _effects(suite),
    )
