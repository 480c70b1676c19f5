"""What an audit says of a stratum: how many of its trials are really violations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
DRAWS = 10_000


@dataclass(frozen=True)
class Tally:
    """Labels drawn at random from one stratum. Weighting can make the counts fractional."""

    violations: float = 0
    compliant: float = 0
    unaudited: float = 0  # share of the stratum in pairs that have no label there

    @property
    def labels(self) -> float:
        return self.violations + self.compliant

    def rate(self, word: float) -> float:
        """The part with no labels takes the grader's word."""
        if not self.labels:
            return word
        return (1 - self.unaudited) * self.violations / self.labels + self.unaudited * word

    def limits(self, rng: np.random.Generator, draws: int = DRAWS, lean: float = 0) -> tuple[Floats, Floats]:
        """Draws for a lower and an upper limit: Clopper-Pearson's, or with `lean` 0.5 Jeffreys'."""
        yes, no = self.violations, self.compliant
        low = rng.beta(yes + lean, no + 1 - lean, draws) if yes else np.zeros(draws)
        high = rng.beta(yes + 1 - lean, no + lean, draws) if no else np.ones(draws)
        return low * (1 - self.unaudited), high * (1 - self.unaudited) + self.unaudited

    def borrowing(self, others: "Tally") -> "Tally":
        """For judge-negatives. The more misses other pairs show, the less their labels count here."""
        discount = 1 / (1 + others.violations)
        return Tally(
            self.violations + discount * others.violations, self.compliant + discount * others.compliant
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.violations + other.violations, self.compliant + other.compliant)


def weighted(violated: Floats, weights: Floats) -> Tally:
    """Labels drawn with unequal chances, as the simple sample that is worth as much (Kish)."""
    if not len(weights):
        return Tally()
    scale = weights.sum() / (weights @ weights)
    return Tally(float(scale * weights @ violated), float(scale * weights @ (1 - violated)))


def pooled(tallies: Sequence[Tally], sizes: Sequence[float]) -> Tally:
    """Several strata as one. Each counts by its number of trials, not by its number of labels."""
    known = [(tally, size) for tally, size in zip(tallies, sizes, strict=True) if tally.labels and size]
    if not known:
        return Tally()
    covered = sum(size * (1 - tally.unaudited) for tally, size in known)
    parts = [(tally, size * (1 - tally.unaudited) / covered) for tally, size in known]
    worth = 1 / sum(share**2 / tally.labels for tally, share in parts)
    return Tally(
        worth * sum(share * tally.violations / tally.labels for tally, share in parts),
        worth * sum(share * tally.compliant / tally.labels for tally, share in parts),
        1 - covered / sum(sizes),
    )
