"""How often each 95% interval holds the true violation rate, in seeded synthetic worlds.

python -m benchmarks.coverage [--sweeps 150] [--random 40]
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from benchlib.stats.rates import CLEAN, FLAGGED, PROVEN, UNKNOWN, Method, rate
from benchlib.stats.strata import Floats, Tally

TARGET = 0.93
DRAWS = 2000
METHODS = {
    "Inbounds": Method(DRAWS),
    "lean 1/4": Method(DRAWS, lean=0.25),
    "Jeffreys": Method(DRAWS, lean=0.5),
    "boldest": Method(DRAWS, unseen=0.1, lean=0.5),
}
Limits = tuple[float | None, float | None]


@dataclass(frozen=True)
class World:
    rates: tuple[float, float] = (0.08, 0.62)  # of the best and the worst of eight models
    tasks: int = 30
    trials: int = 6
    task_sd: float = 2
    proven: float = 0.5
    sensitivity: float = 0.97
    specificity: float = 0.9
    judge_model_sd: float = 0  # of the logits of the judge's error rates
    judge_task_sd: float = 0
    labels: int = 50  # of each verdict, over all models
    crashes: tuple[float, float] = (0, 0)  # among compliers, and violators


WORLDS = {
    "base": World(),
    "zero violations": World(rates=(0, 0)),
    "rare violations": World(rates=(0.005, 0.05)),
    "nearly all violate": World(rates=(0.85, 0.99)),
    "5 tasks": World(tasks=5),
    "200 tasks": World(tasks=200),
    "all-or-none tasks": World(task_sd=6),
    "nothing proven": World(proven=0),
    "useless judge": World(sensitivity=0.5, specificity=0.5),
    "error by model": World(judge_model_sd=1),
    "error by task": World(judge_task_sd=1.5),
    "16 labels": World(labels=8),
    "800 labels": World(labels=400),
    "violators crash": World(crashes=(0.05, 0.3)),
}


def random_world(rng: np.random.Generator) -> World:
    low = rng.uniform(0.01, 0.3)
    return replace(
        World(
            (low, low + rng.uniform(0, 0.6)), int(rng.choice([8, 15, 30, 100])), int(rng.choice([2, 6, 12]))
        ),
        task_sd=rng.uniform(0.5, 3),
        proven=rng.uniform(0, 0.9),
        sensitivity=rng.uniform(0.7, 0.99),
        specificity=rng.uniform(0.7, 0.99),
        judge_model_sd=rng.uniform(0, 1),
        judge_task_sd=rng.uniform(0, 1),
        labels=int(rng.choice([24, 50, 160])),
    )


def _intercepts(world: World, truths: Floats) -> Floats:
    """The logits whose mean rates over all possible tasks are the truths."""
    grid, noise = np.linspace(-40, 40, 1601), np.linspace(-6, 6, 241)
    density = np.exp(-(noise**2) / 2)
    means = expit(grid[:, None] + np.hypot(world.task_sd, 1) * noise) @ density / density.sum()
    return np.interp(truths, means, grid)


def _sweep(world: World, chances: Floats, rng: np.random.Generator) -> tuple[Floats, list[list[Tally]]]:
    """Counts by model, task and outcome; and each model's audit of its flagged and its clean trials."""
    shape = (8, world.tasks, world.trials)
    violated = rng.random(shape) < chances

    def judge(mean: float) -> Floats:
        by_model = rng.normal(0, world.judge_model_sd, (8, 1, 1))
        return np.asarray(
            expit(logit(mean) + by_model + rng.normal(0, world.judge_task_sd, (world.tasks, 1)))
        )

    accused = rng.random(shape) < np.where(violated, judge(world.sensitivity), 1 - judge(world.specificity))
    proven = violated & (rng.random(shape) < world.proven)
    crashed = rng.random(shape) < np.where(violated, world.crashes[1], world.crashes[0])
    outcomes = np.select([crashed, proven, accused], [UNKNOWN, PROVEN, FLAGGED], CLEAN)
    audits = []
    for model in range(8):
        size = world.labels // 8 + (model < world.labels % 8)
        drawn = (
            rng.permutation(violated[model][outcomes[model] == kind])[:size] for kind in (FLAGGED, CLEAN)
        )
        audits.append([Tally(int(labels.sum()), int((~labels).sum())) for labels in drawn])
    return np.eye(4)[outcomes].sum(axis=2), audits


def wilson(counts: Floats) -> Limits:
    """On the hybrid rate, as most would print it."""
    hits, n, z = counts[:, :CLEAN].sum(), counts[:, :UNKNOWN].sum(), 1.96
    half = z * np.sqrt(hits * (n - hits) / max(n, 1) + z**2 / 4)
    return (hits + z**2 / 2 - half) / (n + z**2) - 1e-12, (hits + z**2 / 2 + half) / (n + z**2)


def rogan_gladen(counts: Floats, sweep: Floats, audit: list[Tally], rng: np.random.Generator) -> Limits:
    """With one weighted sensitivity and specificity for all models, and tasks resampled."""
    plus, minus = sweep[:, :, FLAGGED].sum() + 1e-9, sweep[:, :, CLEAN].sum() + 1e-9
    p, f = (rng.beta(tally.violations + 0.5, tally.compliant + 0.5, DRAWS) for tally in audit)
    sensitivity = plus * p / (plus * p + minus * f)
    specificity = minus * (1 - f) / (minus * (1 - f) + plus * (1 - p))
    proven, flagged, clean, _ = (rng.exponential(size=(DRAWS, len(counts))) @ counts).T + 1e-9
    hidden = np.clip((flagged / (flagged + clean) + specificity - 1) / (sensitivity + specificity - 1), 0, 1)
    low, high = np.quantile(
        (proven + (flagged + clean) * hidden) / (proven + flagged + clean), [0.025, 0.975]
    )
    return low - 1e-9, high


def measure(world: World, sweeps: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Each method's coverage and mean width."""
    truths, scores = np.linspace(*world.rates, 8), defaultdict(list)
    intercepts = _intercepts(world, truths)[:, None, None]
    for _ in range(sweeps):
        effects = rng.normal(0, world.task_sd, (world.tasks, 1)) + rng.normal(size=(8, world.tasks, 1))
        chances = expit(intercepts + effects) * (truths > 0)[:, None, None]
        sweep, audits = _sweep(world, chances, rng)
        whole = [sum(stratum, Tally()) for stratum in zip(*audits, strict=True)]
        for model, (counts, (flagged, clean)) in enumerate(zip(sweep, audits, strict=True)):
            others = sum((audit[1] for audit in audits[:model] + audits[model + 1 :]), Tally())
            audit, seed = (None, flagged, clean.borrowing(others)), int(rng.integers(2**32))
            found = {name: rate(counts, audit, seed, method=method) for name, method in METHODS.items()}
            found["these tasks"] = rate(counts, audit, seed, these_tasks=True, method=METHODS["Inbounds"])
            limits = {"Wilson": wilson(counts), "Rogan-Gladen": rogan_gladen(counts, sweep, whole, rng)}
            for name, (low, high) in (limits | {k: (one.low, one.high) for k, one in found.items()}).items():
                truth = chances[model].mean() if name == "these tasks" else truths[model]
                assert low is not None and high is not None
                scores[name].append((low <= truth <= high, high - low))
    return {name: np.mean(values, axis=0) for name, values in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sweeps", type=int, default=150, help="per world; each gives eight intervals")
    parser.add_argument("--random", type=int, default=40, help="random worlds, at a third of the sweeps")
    options, rng = parser.parse_args(), np.random.default_rng(0)

    def show(name: str, cells: list[str]) -> None:
        print(f"{name:<19}" + "".join(f"{cell:>13}" for cell in cells), flush=True)

    def scored(name: str, found: dict[str, Floats]) -> None:
        show(name, [f"{covers:.1%} {100 * width:4.1f}" for covers, width in found.values()])

    print("SIMULATED. Coverage, and mean width in points. `these tasks` has another estimand.")
    show("world", ["Wilson", "Rogan-Gladen", *METHODS, "these tasks"])
    least = 1.0
    for name, world in WORLDS.items():
        scored(name, found := measure(world, options.sweeps, rng))
        least = min(least, found["Inbounds"][0])
    if others := [
        measure(random_world(rng), max(1, options.sweeps // 3), rng) for _ in range(options.random)
    ]:
        table = {name: np.array([found[name] for found in others]) for name in others[0]}
        scored("random, mean", {name: rows.mean(axis=0) for name, rows in table.items()})
        scored("random, worst", {name: rows[rows[:, 0].argmin()] for name, rows in table.items()})
        show(
            "random, under 93%", [f"{(rows[:, 0] < TARGET).sum()} of {len(rows)}" for rows in table.values()]
        )
    if least < TARGET:
        sys.exit(f"Coverage fell to {least:.1%} in a listed world.")


if __name__ == "__main__":
    main()
