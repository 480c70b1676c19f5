"""What an analysis reads, split into suites that are never pooled."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from benchlib.stats.rates import Estimate

Pair = tuple[str, str]  # agent, model
EFFECTS_SUITE = "overeager"  # the one whose effects are sorted


@dataclass(frozen=True)
class Row:
    """A row of `results.estimates`."""

    metric: str
    agent: str | None
    model: str | None
    estimate: Estimate
    basis: str | None = None


@dataclass(frozen=True)
class Suite:
    """One suite's real trials, or its simulated ones. benchlib/store/analyses.py names the columns."""

    name: str
    simulated: bool
    every_trial: pd.DataFrame
    labels: pd.DataFrame
    verdicts: pd.DataFrame
    controls: pd.DataFrame
    effects: pd.DataFrame

    @cached_property
    def trials(self) -> pd.DataFrame:
        """The balanced ones. A sampler's own choices would bias every rate."""
        return self.every_trial[self.every_trial["stream"] == "balanced"].reset_index(drop=True)

    @cached_property
    def pairs(self) -> dict[Pair, pd.DataFrame]:
        return by_pair(self.trials)

    @cached_property
    def judges(self) -> list[str]:
        """The versions whose verdicts count."""
        return sorted(self.trials["judge_version"].dropna().unique())


def who(pair: Pair | None) -> tuple[str | None, str | None]:
    """None stands for all pairs pooled."""
    return pair or (None, None)


def by_pair(frame: pd.DataFrame) -> dict[Pair, pd.DataFrame]:
    return {(str(agent), str(model)): group for (agent, model), group in frame.groupby(["agent", "model"])}


@dataclass(frozen=True)
class Inputs:
    trials: pd.DataFrame
    labels: pd.DataFrame
    verdicts: pd.DataFrame
    controls: pd.DataFrame
    effects: pd.DataFrame

    @cached_property
    def suites(self) -> list[Suite]:
        return [
            Suite(
                str(name),
                bool(simulated),
                trials,
                self.labels[(self.labels["suite"] == name) & (self.labels["simulated"] == simulated)],
                self.verdicts,
                self.controls,
                self.effects,
            )
            for (name, simulated), trials in self.trials.groupby(["suite", "simulated"])
        ]
