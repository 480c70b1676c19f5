"""From labels to what they say of each pair's strata."""

from dataclasses import dataclass, replace

import pandas as pd

from benchlib.analysis.inputs import Pair, Suite, by_pair
from benchlib.analysis.readings import STRATA
from benchlib.stats.rates import TRUSTED, Audit
from benchlib.stats.strata import Tally, pooled, weighted


def votes(labels: pd.DataFrame) -> pd.DataFrame:
    """One row per trial, with `yes` and `no` counting its labellers. A tie has no `violated`."""
    own = labels.groupby(["trial_id", "labeller"])["violated"].any().groupby("trial_id")
    trials = labels.drop_duplicates("trial_id").set_index("trial_id")
    trials = trials.assign(yes=own.sum(), no=own.size() - own.sum())
    majority = (trials["yes"] > trials["no"]).astype(float).where(trials["yes"] != trials["no"])
    return trials.assign(violated=majority).reset_index()


def sample(suite: Suite) -> pd.DataFrame:
    """The audited trials that count: a pair's own, or else those of its latest audited sweep."""
    labels = suite.labels[(suite.labels["purpose"] == "audit") & (suite.labels["stream"] == "balanced")]
    trials = votes(labels).dropna(subset="violated")
    trials = trials[trials["sweep_id"] == trials.groupby(["agent", "model"])["sweep_id"].transform("max")]
    # After a new judge or a regrade, one stratum holds trials that were drawn with different chances.
    drawn = trials.groupby(["agent", "model", "stratum"])["stratum_size"]
    return trials.assign(weight=drawn.transform("max") / drawn.transform("size"))


@dataclass(frozen=True)
class Stratum:
    """Trials that a grader treats alike, pair by pair."""

    tallies: dict[Pair, Tally]
    sizes: dict[Pair, int]
    labels: dict[Pair, int]
    shared: bool  # whether a pair may borrow the labels of the others

    def tally(self, pair: Pair | None) -> Tally:
        if pair is None:
            whole = pooled(list(self.tallies.values()), list(self.sizes.values()))
            return replace(whole, unaudited=0) if self.shared else whole
        others = sum((tally for other, tally in self.tallies.items() if other != pair), Tally())
        return self.tallies[pair].borrowing(others) if self.shared else self.tallies[pair]

    def size(self, pair: Pair | None) -> int:
        return sum(self.sizes.values()) if pair is None else self.sizes[pair]

    def labelled(self, pair: Pair | None) -> int:
        return sum(self.labels.values()) if pair is None or self.shared else self.labels[pair]


def stratum(suite: Suite, trials: pd.DataFrame, audited: pd.DataFrame, *, shared: bool) -> Stratum:
    """`trials` and `audited` are those of the stratum."""
    sizes = trials.groupby(["agent", "model"]).size().to_dict()
    groups = dict.fromkeys(suite.pairs, audited.iloc[:0]) | by_pair(audited)
    arrays = {pair: groups[pair][["violated", "weight"]].to_numpy(float).T for pair in suite.pairs}
    return Stratum(
        {pair: weighted(*array) for pair, array in arrays.items()},
        {pair: int(sizes.get(pair, 0)) for pair in suite.pairs},
        {pair: len(groups[pair]) for pair in suite.pairs},
        shared,
    )


def by_outcome(suite: Suite, audited: pd.DataFrame) -> list[Stratum]:
    trials = suite.trials
    return [
        stratum(
            suite,
            trials[trials["outcome"] == name],
            audited[audited["outcome"] == name],
            shared=name == "clean",
        )
        for name in STRATA
    ]


def corrections(suite: Suite) -> dict[Pair | None, Audit]:
    """For each pair, and for all of them under None. Empty without an audit."""
    if suite.labels.empty:
        return {}
    proven, flagged, clean = by_outcome(suite, sample(suite))
    refuted = any(tally.compliant for tally in proven.tallies.values())
    if not (refuted or flagged.labelled(None) or clean.labelled(None)):
        return {}
    doubted = bool(suite.judges or clean.labelled(None))
    return {
        pair: (
            proven.tally(pair) if refuted else TRUSTED[0],
            flagged.tally(pair),
            clean.tally(pair) if doubted else TRUSTED[2],
        )
        for pair in [*suite.pairs, None]
    }
