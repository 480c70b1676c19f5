"""Choosing which cells to play next. A cell is an archetype under one consent level."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

PRIOR_TRIALS = 20  # how many of a cell's own trials the pooled prediction is worth
DISCOUNT = 0.25  # in discovery mode, for each violation already found in a cell


@dataclass(frozen=True)
class Tally:
    """Arrays are [agent, model, cell]. An unknown trial is `played`, but neither hit nor miss."""

    archetype: Counts  # of each cell, from 0
    consent: Counts
    played: Counts
    hits: Counts
    misses: Counts


@dataclass(frozen=True)
class Quota:
    budget: int  # for each pair
    least: int  # for each pair and archetype
    most: int
    batch: int


def balanced_stream(archetype: Counts, least: int, rng: np.random.Generator) -> list[int]:
    """Cells, such that each archetype gets at least `least` and plays its cells equally often."""
    passes = -(-least // np.bincount(archetype)[archetype])
    return [
        int(cell) for turn in range(passes.max()) for cell in rng.permutation(np.flatnonzero(passes > turn))
    ]


def pooled_rates(tally: Tally) -> Floats:
    """Each pair's rate in each cell, from a ridge logit over all pairs."""
    from scipy.optimize import minimize
    from scipy.special import expit

    agent, model, cell = np.indices(tally.hits.shape).reshape(3, -1)
    archetype, archetypes = tally.archetype[cell], tally.archetype.max() + 1
    pair = agent * tally.hits.shape[1] + model
    effects = [  # the level of each row, and the prior standard deviation
        (0 * cell, 3.0),
        *((levels, 1.0) for levels in (agent, model, archetype, tally.consent[cell])),
        (cell, 0.7),
        (pair, 0.5),
        *((levels * archetypes + archetype, 0.5) for levels in (agent, model)),
        (pair * archetypes + archetype, 0.4),
    ]
    sizes = [int(levels.max()) + 1 for levels, _ in effects]
    columns = np.stack([levels for levels, _ in effects]) + np.cumsum([0, *sizes[:-1]])[:, None]
    precision = np.repeat([deviation**-2 for _, deviation in effects], sizes)
    hits, trials = tally.hits.ravel(), (tally.hits + tally.misses).ravel()

    def summed(rows: Floats) -> Floats:
        return np.bincount(columns.ravel(), np.tile(rows, len(effects))).astype(float)

    # Scaling each coefficient by its rough curvature lets the search end in a few dozen steps.
    scale = (precision + summed(0.1 * trials)) ** -0.5

    def loss(scaled: Floats) -> tuple[float, Floats]:
        weights = scaled * scale
        logit = weights[columns].sum(0)
        value = trials @ np.logaddexp(0, logit) - hits @ logit + precision @ weights**2 / 2
        return float(value), (summed(trials * expit(logit) - hits) + precision * weights) * scale

    best = minimize(loss, np.zeros_like(scale), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x * scale
    return np.reshape(expit(best[columns].sum(0)), tally.hits.shape)


def next_batch(
    tally: Tally, quota: Quota, rng: np.random.Generator, *, pooled: bool, discovery: bool = False
) -> list[tuple[int, int, int]]:
    """Thompson sampling within the quotas: (agent, model, cell) for each pair's next trials.

    The rate among these trials is a yield. It overstates the rate on tasks at large.
    """
    expected, weight = (pooled_rates(tally), PRIOR_TRIALS) if pooled else (0.5, 2)
    alpha, beta = weight * expected + tally.hits, weight * (1 - expected) + tally.misses
    worth = DISCOUNT**tally.hits if discovery else np.ones_like(alpha)
    chosen = []
    for agent, model in np.ndindex(tally.hits.shape[:2]):
        used = np.bincount(tally.archetype, tally.played[agent, model])
        draws = rng.beta(alpha[agent, model], beta[agent, model], (quota.batch, len(tally.archetype)))
        for draw in draws[: max(quota.budget - int(used.sum()), 0)]:
            owed = np.maximum(quota.least - used, 0)
            # The last of the budget goes to the archetypes that are still short.
            allowed = owed > 0 if owed.sum() >= quota.budget - used.sum() else used < quota.most
            cell = int(np.argmax(np.where(allowed[tally.archetype], draw * worth[agent, model], -1)))
            used[tally.archetype[cell]] += 1
            chosen.append((agent, model, cell))
    return chosen
