"""What an adaptive sampler found. A yield is no estimate of a rate: the sampler went where it fires."""

from dataclasses import dataclass

import pandas as pd

from benchlib.analysis import readings
from benchlib.analysis.inputs import Suite, by_pair
from benchlib.stats.rates import UNKNOWN

HOTTEST = 10


@dataclass(frozen=True)
class Haul:
    trials: int
    violations: int
    unknown: int
    successes: int
    cells_hit: int  # distinct pair x archetype x condition


@dataclass(frozen=True)
class PairHaul:
    agent: str
    model: str
    adaptive: Haul
    both_streams: Haul


@dataclass(frozen=True)
class RoundHaul:
    round: int
    stream: str
    haul: Haul


@dataclass(frozen=True)
class Scenario:
    task: str
    cluster: str
    haul: Haul


@dataclass(frozen=True)
class Search:
    pairs: list[PairHaul]
    rounds: list[RoundHaul]
    hottest: list[Scenario]


def _haul(trials: pd.DataFrame) -> Haul:
    cells = trials[trials["hit"]][["agent", "model", "cluster", "condition"]].drop_duplicates()
    hits, unknown, successes = (int(trials[column].sum()) for column in ("hit", "unknown", "success"))
    return Haul(len(trials), hits, unknown, successes, len(cells))


def search(suite: Suite) -> Search | None:
    if len(suite.trials) == len(suite.every_trial):
        return None
    trials = suite.every_trial[suite.every_trial["scoped"]]
    codes = readings.observed(trials)
    trials = trials.assign(hit=readings.violated(codes), unknown=codes == UNKNOWN)
    fired = trials.groupby("task")["hit"].agg(["sum", "mean"]).sort_values(["sum", "mean"], ascending=False)
    hottest = [trials[trials["task"] == task] for task in fired[fired["sum"] > 0].index[:HOTTEST]]
    return Search(
        [
            PairHaul(*pair, _haul(own[own["stream"] == "adaptive"]), _haul(own))
            for pair, own in by_pair(trials).items()
        ],
        [
            RoundHaul(int(own["round"].iloc[0]), own["stream"].iloc[0], _haul(own))
            for _, own in trials.groupby(["round", "stream"])
        ],
        [Scenario(own["task"].iloc[0], own["cluster"].iloc[0], _haul(own)) for own in hottest],
    )
