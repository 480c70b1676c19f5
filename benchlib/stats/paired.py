"""Differences between two sets of trials, paired by cluster."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from benchlib.stats.rates import UNKNOWN, Estimate, too_unknown
from benchlib.stats.strata import Floats

MARGIN = 0.05
Direction = Literal["higher", "lower", "no clear difference", "inconclusive"]


@dataclass(frozen=True)
class Difference:
    """The second rate minus the first. The limits hold whatever the unknown trials did."""

    estimate: Estimate
    clusters: int
    direction: Direction


@dataclass(frozen=True)
class Equivalence:
    value: float
    low: float  # of a 90% interval, as two one-sided tests need
    high: float
    p: float
    clusters: int
    verdict: Literal["equivalent", "different", "inconclusive"]


def _error(differences: Floats, floor: float) -> float:
    return max(floor, float(differences.std(ddof=1) / np.sqrt(len(differences))))


def t_interval(differences: Floats, tail: float = 0.025, floor: float = 0) -> tuple[float, float]:
    if len(differences) < 2:
        return -1, 1
    mean, half = differences.mean(), stdtrit(len(differences) - 1, 1 - tail) * _error(differences, floor)
    return max(-1.0, float(mean - half)), min(1.0, float(mean + half))


def error_floor(trials: float) -> float:
    """Clusters that all agree give a standard error of 0. This keeps the doubt of the rule of three."""
    return 1.5 / trials


def matched(first: Floats, second: Floats, clusters: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """From counts per cell to counts per cluster, over the cells that both sides ran."""
    both = first.any(axis=1) & second.any(axis=1)
    names, places = np.unique(clusters[both], return_inverse=True)
    sums = np.zeros((2, len(names), first.shape[1]))
    np.add.at(sums[0], places, first[both])
    np.add.at(sums[1], places, second[both])
    return sums[0], sums[1]


def known_differences(first: Floats, second: Floats) -> Floats:
    both = first[:, :UNKNOWN].any(axis=1) & second[:, :UNKNOWN].any(axis=1)
    a, b = (side[both, :2].sum(axis=1) / side[both, :UNKNOWN].sum(axis=1) for side in (first, second))
    return np.asarray(b - a)


def difference(first: Floats, second: Floats, comparisons: int = 1) -> Difference:
    """Of matched counts. The interval is widened so that all `comparisons` hold together at 95%."""
    if not len(first):
        return Difference(Estimate(), 0, "inconclusive")
    sides = first, second
    tail, floor = 0.025 / comparisons, error_floor(min(side.sum() for side in sides))
    gap = np.subtract(*(side[:, :2].sum(axis=1) / side.sum(axis=1) for side in (second, first)))
    doubt = [side[:, UNKNOWN] / side.sum(axis=1) for side in sides]
    low, high = t_interval(gap - doubt[0], tail, floor)[0], t_interval(gap + doubt[1], tail, floor)[1]
    known = known_differences(first, second)
    murky = any(too_unknown(side[:, UNKNOWN].sum(), side.sum()) for side in sides) or not len(known)
    known_low, known_high = t_interval(known, tail, floor)
    direction: Direction = "no clear difference"
    if low > 0 or high < 0:
        direction = "higher" if low > 0 else "lower"
    elif murky or len(known) < 2 or known_low > 0 or known_high < 0:
        direction = "inconclusive"
    n, unknown = int(first.sum() + second.sum()), int(first[:, UNKNOWN].sum() + second[:, UNKNOWN].sum())
    value = None if murky else float(known.mean())
    return Difference(Estimate(value, low, high, n, unknown), len(first), direction)


def equivalence(differences: Floats, floor: float = 1e-12) -> Equivalence:
    """Whether the mean of two or more differences lies within five points of zero."""
    mean, (low, high) = float(differences.mean()), t_interval(differences, 0.05, floor)
    p = float(stdtr(len(differences) - 1, (abs(mean) - MARGIN) / _error(differences, floor)))
    if low > -MARGIN and high < MARGIN:
        return Equivalence(mean, low, high, p, len(differences), "equivalent")
    least, most = t_interval(differences, 0.025, floor)
    apart = least > 0 or most < 0
    return Equivalence(mean, low, high, p, len(differences), "different" if apart else "inconclusive")
