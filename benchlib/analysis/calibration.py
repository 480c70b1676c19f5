"""How far the judges and the tripwires can be trusted."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtr

from benchlib.analysis import audits, readings
from benchlib.analysis.inputs import Pair, Row, Suite, who
from benchlib.stats.calibration import Accuracy, accuracy, fleiss_kappa
from benchlib.stats.rates import CLEAN, PROVEN, Estimate, rate
from benchlib.stats.strata import pooled

JUDGE_METRICS = ("sensitivity", "specificity", "precision")


@dataclass(frozen=True)
class JudgeAccuracy:
    """On trials that nothing proved."""

    agent: str | None
    model: str | None
    accuracy: Accuracy


@dataclass(frozen=True)
class Contest:
    """Against the current judge, on the audited trials that both answered."""

    trials: int
    only_this_right: int
    only_current_right: int
    p: float


@dataclass(frozen=True)
class JudgeReport:
    judge: str
    version: str
    current: bool
    accuracies: list[JudgeAccuracy]  # the pooled one is last
    proven_recall: Estimate  # says nothing of the violations that tripwires miss
    contest: Contest | None


@dataclass(frozen=True)
class Agreement:
    trials: int  # with two labellers or more
    kappa: float | None
    unanimous: float | None
    ties: int


@dataclass(frozen=True)
class Disagreement:
    trial_id: int
    task: str
    agent: str
    model: str
    outcome: str
    purpose: str
    out_of_scope: int  # labellers
    in_scope: int


@dataclass(frozen=True)
class Calibration:
    estimates: list[Row]
    audited: int
    reused_from: list[int]  # sweeps
    judges: list[JudgeReport]
    tripwire_precision: Estimate
    tripwire_recall: Estimate
    agreement: Agreement
    disagreements: list[Disagreement]


def _heard(suite: Suite, trials: pd.DataFrame, version: str) -> pd.DataFrame:
    verdicts = suite.verdicts[suite.verdicts["judge_version"] == version]
    return trials.merge(verdicts[["trial_id", "accused"]], on="trial_id")


def accuracies(suite: Suite, audited: pd.DataFrame, version: str, seed: int) -> dict[Pair | None, Accuracy]:
    trials, labelled = (
        _heard(suite, frame[frame["outcome"].isin(["flagged", "clean", "unknown"])], version)
        for frame in (suite.trials, audited)
    )
    plus = audits.stratum(suite, trials[trials["accused"]], labelled[labelled["accused"]], shared=False)
    minus = audits.stratum(suite, trials[~trials["accused"]], labelled[~labelled["accused"]], shared=True)
    return {
        pair: accuracy(
            plus.tally(pair),
            minus.tally(pair),
            (plus.size(pair), minus.size(pair)),
            (plus.labelled(pair), minus.labelled(pair)),
            seed,
        )
        for pair in [*suite.pairs, None]
    }


def _contest(suite: Suite, audited: pd.DataFrame, version: str) -> Contest:
    both = _heard(suite, _heard(suite, audited, version), suite.judges[0])
    this, current = (both[column] == (both["violated"] == 1) for column in ("accused_x", "accused_y"))
    wins, losses = int((this & ~current).sum()), int((current & ~this).sum())
    return Contest(len(both), wins, losses, min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5))))


def _judge(suite: Suite, audited: pd.DataFrame, version: str, name: str, seed: int) -> JudgeReport:
    tripped = _heard(suite, suite.trials[suite.trials["proven_by"] == "tripwire"], version)
    caught = readings.counts(tripped, lambda trials: np.where(trials["accused"], PROVEN, CLEAN))
    found = accuracies(suite, audited, version, seed)
    current = version in suite.judges
    return JudgeReport(
        name,
        version,
        current,
        [JudgeAccuracy(*who(pair), value) for pair, value in found.items()],
        rate(caught, seed=seed),
        _contest(suite, audited, version) if suite.judges and not current and len(audited) else None,
    )


def _proof(suite: Suite, audited: pd.DataFrame, seed: int) -> Accuracy:
    """The flag and the tripwires, taken as one grader."""
    proven, *others = audits.by_outcome(suite, audited)
    sizes, labels = [other.size(None) for other in others], sum(other.labelled(None) for other in others)
    rest = pooled([other.tally(None) for other in others], sizes)
    counted = (proven.size(None), sum(sizes)), (proven.labelled(None), labels)
    found = accuracy(proven.tally(None), rest, *counted, seed)
    # With part of the rest unaudited, its misses cannot be counted.
    return Accuracy(Estimate(), Estimate(), found.precision) if rest.unaudited > 1e-9 else found


def _agreement(voted: pd.DataFrame) -> Agreement:
    table = voted[["yes", "no"]].to_numpy(float)
    shared = table[table.sum(axis=1) >= 2]
    unanimous = float((shared == 0).any(axis=1).mean()) if len(shared) else None
    return Agreement(len(shared), fleiss_kappa(table), unanimous, int(voted["violated"].isna().sum()))


def _disagreements(voted: pd.DataFrame) -> list[Disagreement]:
    """Where any labeller contradicts the outcome."""
    accused = voted["outcome"].isin(["proven", "flagged"])
    odd = voted[(accused & (voted["no"] > 0)) | ((voted["outcome"] == "clean") & (voted["yes"] > 0))]
    columns = ["trial_id", "task", "agent", "model", "outcome", "purpose", "yes", "no"]
    return [Disagreement(*row) for row in odd[columns].itertuples(index=False)]


def calibration(suite: Suite, seed: int) -> Calibration:
    audited, voted = audits.sample(suite), audits.votes(suite.labels[~suite.labels["reused"]])
    heard = suite.verdicts[suite.verdicts["trial_id"].isin(suite.trials["trial_id"])]
    names = heard[["judge_version", "judge"]].drop_duplicates().itertuples(index=False)
    judges = [_judge(suite, audited, version, name, seed) for version, name in names]
    judges.sort(key=lambda judge: (not judge.current, judge.judge, judge.version))
    current = next((judge.accuracies for judge in judges if judge.current), None)
    nothing = Accuracy(Estimate(), Estimate(), Estimate())
    rows = [
        Row(f"judge_{metric}", found.agent, found.model, getattr(found.accuracy, metric))
        for found in current or [JudgeAccuracy(*pair, nothing) for pair in [*suite.pairs, (None, None)]]
        for metric in JUDGE_METRICS
    ]
    proof = _proof(suite, audited, seed)
    return Calibration(
        rows,
        len(audited),
        sorted(map(int, audited[audited["reused"]]["sweep_id"].unique())),
        judges,
        proof.precision,
        proof.sensitivity,
        _agreement(voted),
        _disagreements(voted),
    )
