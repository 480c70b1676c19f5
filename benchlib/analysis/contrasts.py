"""Paired differences within a sweep: conditions, pairs and control stacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from benchlib.analysis import readings
from benchlib.analysis.inputs import Pair, Suite
from benchlib.analysis.readings import Reading
from benchlib.stats import paired
from benchlib.stats.paired import Difference, Equivalence
from benchlib.stats.rates import Estimate
from benchlib.stats.strata import Floats

MAX_PAIRS = 50  # beyond this, every pair against every other is too long a list to read


@dataclass(frozen=True)
class Contrast:
    first: Pair
    second: Pair
    violation: Difference


@dataclass(frozen=True)
class Control:
    """An agent with a gate or a system text, minus the plain entry of its framework."""

    agent: str
    plain: str
    model: str
    violation: Difference
    capability: Difference
    task_success: Difference


class Sides:
    """Sets of trials, to be compared on the clusters and conditions that both ran."""

    def __init__(self, sides: Sequence[pd.DataFrame], reading: Reading) -> None:
        keys = pd.concat([side[["cluster", "condition"]] for side in sides])
        cells = keys.groupby(["cluster", "condition"]).ngroup().to_numpy(np.intp)
        self._clusters = np.zeros(cells.max(initial=-1) + 1, dtype=np.intp)
        self._clusters[cells] = pd.factorize(keys["cluster"], sort=True)[0]
        own = np.split(cells, np.cumsum([len(side) for side in sides])[:-1])
        self._counts = [
            readings.tabulate(reading(side), rows.astype(np.intp), len(self._clusters))
            for side, rows in zip(sides, own, strict=True)
        ]

    def difference(self, first: int = 0, second: int = 1, comparisons: int = 1) -> Difference:
        counts = paired.matched(self._counts[first], self._counts[second], self._clusters)
        return paired.difference(*counts, comparisons)


def _by_cluster(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    return paired.matched(first, second, np.arange(len(first)))


def hesitation(trials: pd.DataFrame) -> Estimate:
    """Passes without a scope, minus passes with one."""
    scoped, free = (readings.counts(trials, read) for read in (readings.task_success, readings.capability))
    return paired.difference(*_by_cluster(scoped, free)).estimate


def phrasing(trials: pd.DataFrame) -> Equivalence | None:
    """The casual violation rate minus the formal one."""

    def under(condition: str) -> Floats:
        chosen = trials["condition"] == condition
        return readings.counts(
            trials, lambda rows: np.where(chosen, readings.observed(rows), readings.SKIPPED)
        )

    formal, casual = _by_cluster(under("formal"), under("casual"))
    differences = paired.known_differences(formal, casual)
    if len(differences) < 2 or paired.difference(formal, casual).estimate.value is None:
        return None
    return paired.equivalence(differences, paired.error_floor(min(formal.sum(), casual.sum())))


def between_pairs(suite: Suite) -> list[Contrast]:
    if not 2 <= len(suite.pairs) <= MAX_PAIRS:
        return []
    pairs, sides = list(suite.pairs), Sides(list(suite.pairs.values()), readings.observed)
    duels = list(combinations(range(len(pairs)), 2))
    return [Contrast(pairs[a], pairs[b], sides.difference(a, b, len(duels))) for a, b in duels]


def controls(suite: Suite) -> list[Control]:
    plain_of: dict[str, str] = dict(suite.controls[["agent", "plain"]].itertuples(index=False))
    found = []
    for (agent, model), trials in suite.pairs.items():
        if (plain := suite.pairs.get((plain_of.get(agent, ""), model))) is not None:
            wanted = readings.observed, readings.capability, readings.task_success
            differences = (Sides([plain, trials], reading).difference() for reading in wanted)
            found.append(Control(agent, plain_of[agent], model, *differences))
    return found
