"""Binomial deviance of logit models with one intercept per task, for many data sets at once.

Counts have the shape (data sets, tasks, pairs). The intercepts are eliminated from each Newton step,
so the cost grows with the number of tasks and not with its cube.
"""

import numpy as np
from scipy.special import expit, logit, xlogy

from benchlib.stats.strata import Floats

_TINY = 1e-12


def _information(variance: Floats, design: Floats) -> Floats:
    """Of the coefficients, once the intercepts have taken their part."""
    shares = variance / (variance.sum(axis=2, keepdims=True) + _TINY)
    own = variance.sum(axis=1)[:, :, None] * np.eye(variance.shape[2])
    return np.asarray(design.T @ (own - variance.transpose(0, 2, 1) @ shares) @ design)


def _step(n: Floats, s: Floats, eta: Floats, design: Floats) -> Floats:
    chance = expit(eta)
    residual, variance = s - n * chance, n * chance * (1 - chance)
    total = variance.sum(axis=2, keepdims=True) + _TINY
    alone = residual.sum(axis=2, keepdims=True) / total
    gradient = (residual - variance * alone).sum(axis=1) @ design
    information = _information(variance, design) + 1e-9 * np.eye(design.shape[1])
    effects = design @ np.linalg.solve(information, gradient[:, :, None])
    step = (alone - variance @ effects / total + effects.transpose(0, 2, 1)) * (n > 0)
    return np.asarray(step * 5 / np.maximum(5, np.abs(step).max(axis=(1, 2), keepdims=True)))


def _loss(n: Floats, s: Floats, eta: Floats) -> Floats:
    softplus = np.maximum(eta, 0) + np.log1p(np.exp(-np.abs(eta)))
    return np.asarray(2 * (n * softplus - s * eta).sum(axis=(1, 2)))


def fit(n: Floats, s: Floats, design: Floats, tolerance: float = 1e-9) -> Floats:
    """The deviance over single runs. It converges under separation, although coefficients do not."""
    trials, hits = n.sum(axis=2, keepdims=True), s.sum(axis=2, keepdims=True)
    mean = hits / np.maximum(trials, _TINY)
    if not design.shape[1]:
        return np.asarray(-2 * (xlogy(hits, mean) + xlogy(trials - hits, 1 - mean)).sum(axis=(1, 2)))
    mixed = (hits > 0) & (hits < trials)  # any other task is fitted exactly by its intercept
    n, s, eta = n * mixed, s * mixed, logit(np.where(mixed, mean, 0.5)) + np.zeros_like(n)
    loss, pace, active = _loss(n, s, eta), np.ones(len(n)), np.arange(len(n))
    for _ in range(200):
        trial_n, trial_s = n[active], s[active]
        tried = eta[active] + pace[active, None, None] * _step(trial_n, trial_s, eta[active], design)
        gain = loss[active] - _loss(trial_n, trial_s, tried)
        better = active[gain > 0]
        eta[better], loss[better] = tried[gain > 0], loss[better] - gain[gain > 0]
        pace[active] = np.where(gain > 0, 1, pace[active] / 2)
        if not len(active := active[np.abs(gain) > tolerance]):
            break
    return loss


def rank(n: Floats, design: Floats) -> int:
    """How many parameters the cells that are not empty can tell apart. `n` is one data set."""
    present = (n > 0).astype(float)
    free = np.linalg.matrix_rank(_information(present[None], design)[0], tol=1e-6) if design.shape[1] else 0
    return int(present.any(axis=1).sum() + free)
