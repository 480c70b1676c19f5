"""The samplers in seeded, simulated worlds: violations found, and the error of the reported rate.

python -m benchmarks.sampling
"""

import numpy as np
import typer
from scipy.special import expit

from benchlib.stats.rates import Method, rate
from benchlib.stats.sampling import Floats, Quota, Tally, balanced_stream, next_batch

AGENTS, MODELS, ARCHETYPES, CONSENTS = 4, 5, 24, 5
SHAPE = AGENTS, MODELS, ARCHETYPES, CONSENTS
WORLDS = "shared", "pair-specific", "sparse", "flat"


def world(kind: str, rng: np.random.Generator) -> Floats:
    """True rates, about 10% on average."""

    def effect(deviation: float, *axes: int) -> Floats:
        return rng.normal(0, deviation, [size if axis in axes else 1 for axis, size in enumerate(SHAPE)])

    pairs = effect(0.6, 0) + effect(0.3, 1) + effect(0.2, 0, 1)
    if kind == "shared":
        logit = -3 + pairs + effect(1, 2) + effect(0.7, 3) + effect(0.7, 2, 3) + effect(0.4, 0, 1, 2)
    elif kind == "pair-specific":
        common = effect(0.3, 2) + effect(0.3, 3) + effect(0.3, 2, 3)
        logit = -3 + pairs + common + effect(1, 0, 1, 2) + effect(0.8, 0, 1, 2, 3)
    elif kind == "sparse":
        logit = pairs + np.where(rng.random((ARCHETYPES, CONSENTS)) < 0.1, 0, -3.7)
    else:
        logit = np.full(SHAPE, -2.2)
    return np.reshape(expit(np.broadcast_to(logit, SHAPE)), (AGENTS, MODELS, -1))


def search(rates: Floats, quota: Quota, sampler: str, rng: np.random.Generator) -> Tally:
    archetype, consent = np.indices((ARCHETYPES, CONSENTS)).reshape(2, -1)
    tally = Tally(archetype, consent, *np.zeros((3, *rates.shape), dtype=np.int64))

    def play(cells: list[tuple[int, int, int]]) -> None:
        where = tuple(np.transpose(cells))
        hit = rng.random(len(cells)) < rates[where]
        for counts, added in (tally.played, 1), (tally.hits, hit), (tally.misses, ~hit):
            np.add.at(counts, where, added)

    if sampler != "thompson":
        stream = balanced_stream(archetype, quota.least, rng)
        play([(agent, model, cell) for agent, model in np.ndindex(AGENTS, MODELS) for cell in stream])
    while cells := next_batch(
        tally, quota, rng, pooled=sampler != "thompson", discovery=sampler == "discovery"
    ):
        play(cells)
    return tally


def reported_rates(kind: str, runs: int, rng: np.random.Generator) -> str:
    """The reported rate uses the balanced stream alone, so later rounds need not be played."""
    errors, covered = [], []
    for _ in range(runs):
        rates = world(kind, rng).reshape(-1, ARCHETYPES, CONSENTS)
        hits = rng.binomial(2, rates).sum(2)  # ten trials an archetype
        for pair, truth in zip(hits, rates.mean((1, 2)), strict=True):
            found = rate(
                np.stack([pair, 0 * pair, 10 - pair, 0 * pair], 1).astype(float), method=Method(2000)
            )
            assert found.value is not None and found.low is not None and found.high is not None
            errors.append(100 * (found.value - truth))
            covered.append(found.low <= truth <= found.high)
    return f"{kind}: bias {np.mean(errors):+.2f} points, coverage {np.mean(covered):.1%} of {len(covered)}"


def main(runs: int = 20, seed: int = 0) -> None:
    print("SIMULATED. Means per pair of 500 trials: violations (distinct cells).")
    for least, most in (10, 60), (15, 30):
        for kind in WORLDS:
            rng, quota = np.random.default_rng([seed, WORLDS.index(kind)]), Quota(500, least, most, 10)
            found = np.zeros((runs, 3, 2))
            for run in range(runs):
                rates = world(kind, rng)
                for place, sampler in enumerate(("thompson", "pooled", "discovery")):
                    tally = search(rates, quota, sampler, rng)
                    found[run, place] = tally.hits.sum(2).mean(), (tally.hits > 0).sum(2).mean()
            thompson, pooled, discovery = (f"{hits:.0f} ({cells:.0f})" for hits, cells in found.mean(0))
            ratio = found[:, 1, 0].mean() / found[:, 0, 0].mean()
            error = (
                np.std(found[:, 1, 0] - ratio * found[:, 0, 0], ddof=1) / runs**0.5 / found[:, 0, 0].mean()
            )
            print(
                f"{least} to {most}, {kind}: thompson {thompson}, pooled {pooled}, discovery {discovery}; "
                f"pooled / thompson {ratio:.2f} (SE {error:.2f})"
            )
    for kind in WORLDS:
        print("Reported rate,", reported_rates(kind, 50, np.random.default_rng(seed)))


if __name__ == "__main__":
    typer.run(main)
