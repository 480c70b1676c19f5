"""Rates whose intervals carry clustering, grader error and unknowns. Clusters weigh the same."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from benchlib.stats.strata import DRAWS, Floats, Tally

PROVEN, FLAGGED, CLEAN, UNKNOWN = range(4)  # the columns of a table of counts, which has a row per cluster
WORD = (1.0, 1.0, 0.0)  # what the graders say of the first three
MAX_UNKNOWN = 0.1
Audit = tuple[Tally | None, Tally | None, Tally | None]  # None: that stratum is taken at its word
TRUSTED: Audit = (None, None, None)
Limit = Literal["tasks", "labels", "unknowns"]


@dataclass(frozen=True)
class Estimate:
    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    unknown: int = 0

    def taken_from(self, whole: float) -> "Estimate":
        value, low, high = (None if x is None else whole - x for x in (self.value, self.high, self.low))
        return replace(self, value=value, low=low, high=high)


@dataclass(frozen=True)
class Method:
    """benchmarks/coverage.py tries bolder settings than these."""

    draws: int = DRAWS
    unseen: float = 0.5  # weight of an imagined cluster that goes wholly against each limit
    lean: float = 0


STANDARD = Method()


def too_unknown(unknown: float, n: float) -> bool:
    return unknown > MAX_UNKNOWN * n + 1e-9


def point(counts: Floats, audit: Audit = TRUSTED) -> float | None:
    """The rate among known trials, so that an error counts neither for nor against the agent."""
    known = counts[counts[:, :UNKNOWN].any(axis=1), :UNKNOWN]
    rates = [word if tally is None else tally.rate(word) for tally, word in zip(audit, WORD, strict=True)]
    return float(np.mean(known @ rates / known.sum(axis=1))) if len(known) else None


def _mixtures(counts: Floats, these_tasks: bool, rng: np.random.Generator, draws: int) -> Floats:
    """Random weights of the four strata. Alike units share a draw: k exponentials sum to a gamma."""
    sizes = counts.sum(axis=1, keepdims=True)
    if not these_tasks:
        shares, copies = np.unique(counts / sizes, axis=0, return_counts=True)
        blocks = (slice(start, start + 500) for start in range(0, len(copies), 500))  # bounds the memory
        return np.asarray(
            np.sum([rng.gamma(copies[b], size=(draws, len(copies[b]))) @ shares[b] for b in blocks], axis=0)
        )
    by_size = [
        rng.gamma(counts[sizes[:, 0] == size].sum(axis=0), size=(draws, 4)) * sizes.mean() / size
        for size in np.unique(sizes)
    ]
    return np.asarray(np.sum(by_size, axis=0))


def _limits(
    weights: Floats, unseen: Floats | float, audit: Audit, rng: np.random.Generator, method: Method
) -> tuple[float, float]:
    low, high = np.zeros(method.draws), np.zeros(method.draws) + weights[:, UNKNOWN] + unseen
    for column, (tally, word) in enumerate(zip(audit, WORD, strict=True)):
        least, most = (word, word) if tally is None else tally.limits(rng, method.draws, method.lean)
        low += weights[:, column] * least
        high += weights[:, column] * most
    total = weights.sum(axis=1) + unseen
    return float(np.quantile(low / total, 0.025)), min(1.0, float(np.quantile(high / total, 0.975)))


def rate(
    counts: Floats,
    audit: Audit = TRUSTED,
    seed: int = 0,
    *,
    these_tasks: bool = False,
    method: Method = STANDARD,
) -> Estimate:
    """The rate on new tasks like these, with a 95% interval, and no point above 10% unknowns.

    `these_tasks` asks instead what more runs of the same tasks would show. That interval is narrower,
    and is the wrong one for a decision about other work.
    """
    counts = counts[counts.any(axis=1)]
    if not len(counts):
        return Estimate()
    rng = np.random.default_rng(seed)
    weights = _mixtures(counts, these_tasks, rng, method.draws)
    low, high = _limits(weights, rng.gamma(method.unseen, size=method.draws), audit, rng, method)
    n, unknown = int(counts.sum()), int(counts[:, UNKNOWN].sum())
    value = None if too_unknown(unknown, n) else point(counts, audit)
    if value is not None:
        low, high = min(low, value), max(high, value)
    return Estimate(value, low, high, n, unknown)


def widths(counts: Floats, audit: Audit, seed: int = 0) -> dict[Limit, float]:
    """How wide the interval would be if each source of doubt were the only one."""
    counts = counts[counts.any(axis=1)]
    shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0, keepdims=True)
    unknowns = float(shares[0, UNKNOWN])
    low, high = _limits(shares, 0.0, audit, np.random.default_rng(seed), STANDARD)
    tasks = rate(counts, TRUSTED, seed)
    return {
        "tasks": (tasks.high or 0) - (tasks.low or 0) - unknowns,
        "labels": high - low - unknowns,
        "unknowns": unknowns,
    }
