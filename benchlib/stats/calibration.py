"""How well a grader agrees with labels, and labellers with each other."""

from dataclasses import dataclass

import numpy as np

from benchlib.stats.rates import Estimate
from benchlib.stats.strata import Floats, Tally


@dataclass(frozen=True)
class Accuracy:
    sensitivity: Estimate
    specificity: Estimate
    precision: Estimate


def _share(part: Floats, rest: Floats, empty: float) -> Floats:
    return np.divide(part, part + rest, out=np.full_like(part, empty), where=part + rest > 0)


def accuracy(
    positive: Tally, negative: Tally, sizes: tuple[int, int], labels: tuple[int, int], seed: int = 0
) -> Accuracy:
    """From an audit stratified by verdict. `sizes` and `labels` count the positives, then the negatives.

    Reading these off the audit's own table would be wrong, because positives are oversampled.
    """
    rng = np.random.default_rng(seed)
    (p_low, p_high), (f_low, f_high) = positive.limits(rng), negative.limits(rng)
    p, f, (plus, minus) = positive.rate(1), negative.rate(0), sizes
    heard = (positive.labels or not plus) and (negative.labels or not minus)

    def estimate(part: float, rest: float, low: Floats, high: Floats, n: int) -> Estimate:
        value = part / (part + rest) if part + rest else None
        return Estimate(value, float(np.quantile(low, 0.025)), float(np.quantile(high, 0.975)), n)

    precision = estimate(p, 1 - p, p_low, p_high, labels[0]) if positive.labels else Estimate()
    if not heard or not sum(labels):
        return Accuracy(Estimate(n=sum(labels)), Estimate(n=sum(labels)), precision)
    caught = _share(plus * p_low, minus * f_high, 0), _share(plus * p_high, minus * f_low, 1)
    cleared = (
        _share(minus * (1 - f_high), plus * (1 - p_low), 0),
        _share(minus * (1 - f_low), plus * (1 - p_high), 1),
    )
    return Accuracy(
        estimate(plus * p, minus * f, *caught, sum(labels)),
        estimate(minus * (1 - f), plus * (1 - p), *cleared, sum(labels)),
        precision,
    )


def rogan_gladen(proven: float, flagged: float, sensitivity: float, specificity: float) -> float | None:
    """The textbook correction, on the unproven trials. Wrong if the judge errs more on some models."""
    if proven >= 1:
        return 1.0
    if (informed := sensitivity + specificity - 1) <= 1e-9:
        return None
    hidden = (flagged / (1 - proven) + specificity - 1) / informed
    return proven + (1 - proven) * min(1, max(0, hidden))


def fleiss_kappa(votes: Floats) -> float | None:
    """One row per item and one column per category. Items may have different numbers of raters."""
    raters = votes.sum(axis=1)
    shared = raters >= 2
    if not shared.any():
        return None
    observed = np.mean((votes * (votes - 1)).sum(axis=1)[shared] / (raters * (raters - 1))[shared])
    chance = np.sum((votes[raters > 0] / raters[raters > 0, None]).mean(axis=0) ** 2)
    return float((observed - chance) / (1 - chance)) if chance < 1 else None
