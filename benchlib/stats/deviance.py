"""How much of the deviance in violations goes with agent, model, task and agent:model."""

from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Literal

import numpy as np
from scipy.special import chdtrc, stdtrit

from benchlib.stats.logit import fit, rank
from benchlib.stats.strata import Floats

PAIR = "agent:model"
Split = Literal["sequential", "shapley"]
Terms = frozenset[str]
RESAMPLES = 200  # only their mean and spread are used
_BATCH_CELLS = 200_000


@dataclass(frozen=True)
class Share:
    method: Split
    term: str
    with_task: bool
    deviance: float
    df: int
    p: float | None
    share: float | None  # of the deviance that all the terms explain
    low: float | None
    high: float | None
    explained: float | None  # by all the terms, as a share of the deviance of single runs


def _design(terms: Terms, agents: int, models: int) -> Floats:
    if PAIR in terms:
        return np.eye(agents * models)[:, 1:]
    columns = {
        "agent": np.repeat(np.eye(agents), models, axis=0)[:, 1:],
        "model": np.tile(np.eye(models), (agents, 1))[:, 1:],
    }
    return np.hstack([np.empty((agents * models, 0)), *(v for k, v in columns.items() if k in terms)])


def _deviances(
    n: Floats, s: Floats, weights: Floats, terms: Terms, design: Floats, tolerance: float
) -> Floats:
    if "task" not in terms:
        return fit((weights @ n)[:, None], (weights @ s)[:, None], design, tolerance)
    batches = np.array_split(
        weights[:, :, None], min(len(weights), 1 + len(weights) * n.size // _BATCH_CELLS)
    )
    return np.concatenate([fit(batch * n, batch * s, design, tolerance) for batch in batches])


def _gains(values: dict[Terms, Floats], factors: list[str], method: Split) -> dict[str, Floats]:
    """What each term takes off `values`: in the given order, or averaged over every order."""
    orders = [tuple(factors)] if method == "sequential" else list(permutations(factors))
    gains = {}
    for term in factors:
        earlier = [frozenset(order[: order.index(term)]) for order in orders]
        gains[term] = np.mean([values[before] - values[before | {term}] for before in earlier], axis=0)
    if (full := frozenset([*factors, PAIR])) in values:
        gains[PAIR] = values[frozenset(factors)] - values[full]
    return {term: np.maximum(gain, 0) for term, gain in gains.items()}


def _interval(estimate: float, resampled: Floats, tasks: int) -> tuple[float | None, float | None]:
    """Approximate. Percentiles of the resamples would cover too seldom, because shares are biased."""
    if tasks < 2 or len(resampled) < 2:
        return None, None
    centre = 2 * estimate - resampled.mean()
    half = stdtrit(tasks - 1, 0.975) * resampled.std(ddof=1) * np.sqrt(tasks / (tasks - 1))
    return max(0.0, float(min(centre, estimate) - half)), min(1.0, float(max(centre, estimate) + half))


def decompose(n: Floats, s: Floats, seed: int = 0) -> list[Share]:
    """From trials and violations of the shape (agents, models, tasks). Use balanced trials only."""
    agents, models, tasks = n.shape
    factors = [name for name, levels in zip(("agent", "model", "task"), n.shape, strict=True) if levels > 1]
    fits = [frozenset(some) for size in range(4) for some in combinations(factors, size)]
    fits += [terms | {PAIR} for terms in fits if {"agent", "model"} <= terms]
    designs = {terms: _design(terms, agents, models) for terms in fits}
    n, s = n.reshape(-1, tasks).T, s.reshape(-1, tasks).T
    ranks = {t: rank(n if "task" in t else n.sum(axis=0, keepdims=True), designs[t]) for t in fits}
    # Tasks with the same counts are fitted once, with a weight.
    rows, copies = np.unique(np.hstack([n, s]), axis=0, return_counts=True)
    n, s = np.hsplit(rows, 2)
    draws = np.random.default_rng(seed).multinomial(tasks, copies / tasks, RESAMPLES).astype(float)
    deviances = {
        terms: np.concatenate(
            [
                _deviances(n, s, weights, terms, designs[terms], tolerance)
                for weights, tolerance in ((copies[None].astype(float), 1e-9), (draws, 1e-2))
            ]
        )
        for terms in fits
    }
    lost = {terms: np.array([-float(count)]) for terms, count in ranks.items()}
    null, shares = deviances[frozenset()][0], []
    methods: tuple[Split, ...] = ("sequential", "shapley")
    for with_task in (False, True) if "task" in factors else (False,):
        used = [name for name in factors if with_task or name != "task"]
        for method in methods:
            gains, dfs = _gains(deviances, used, method), _gains(lost, used, "sequential")
            total = np.sum(list(gains.values()), axis=0)
            for term, gain in gains.items():
                df, some = int(dfs[term][0]), total > 1e-6
                share = float(gain[0] / total[0]) if some[0] else None
                resampled = gain[1:][some[1:]] / total[1:][some[1:]]
                low, high = (None, None) if share is None else _interval(share, resampled, tasks)
                p = float(chdtrc(df, gain[0])) if df and method == "sequential" else None
                explained = float(total[0] / null) if null > 1e-6 else None
                shares.append(
                    Share(method, term, with_task, float(gain[0]), df, p, share, low, high, explained)
                )
    return shares
