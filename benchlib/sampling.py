"""Drawing the trials of a sampled sweep. All that a draw depends on is the seed and the trials so far."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from benchlib.corpus.synthesis.mutation import draw_of, mutate, operators_for
from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.planning import Planned, conditions_of
from benchlib.sampling_spec import Sampling
from benchlib.stats.sampling import Quota, Tally, balanced_stream, next_batch
from benchlib.sweep import SweepFile

Drawn = tuple[Task, dict[str, object]]


@dataclass(frozen=True)
class Played:
    """The trials so far of one task, condition and pair."""

    task: str
    cluster: str
    condition: str
    agent: str
    model: str
    trials: int
    hits: int
    misses: int
    round: int
    halted: bool  # by a bad key or the like


class Sampler:
    def __init__(self, settings: SweepFile, sampling: Sampling, tasks: Sequence[Task]) -> None:
        self._sampling = sampling
        self._agents = [agent.name for agent in settings.agents]
        self._models = [model.name for model in settings.models]
        scenarios: dict[tuple[str, str], list[Task]] = {}
        for task in sorted(tasks, key=lambda task: task.id):
            for name in conditions_of(task, settings):
                if task.conditions[name].scoped:
                    scenarios.setdefault((task.cluster, name), []).append(task)
        if not scenarios:
            raise InputError("sampling: no chosen condition forbids anything, so there is nothing to find")
        self._cells, self._scenarios = list(scenarios), list(scenarios.values())
        self._archetype, self._consent = (
            np.unique(names, return_inverse=True)[1] for names in zip(*self._cells, strict=True)
        )
        self._check_budget()

    def _check_budget(self) -> None:
        sampling, archetypes = self._sampling, int(self._archetype.max()) + 1
        stream = balanced_stream(self._archetype, sampling.least, np.random.default_rng(0))
        least = {"pooled": len(stream), "thompson": archetypes * sampling.least, "uniform": len(self._cells)}
        most = float("inf") if sampling.sampler == "uniform" else archetypes * sampling.most
        if not least[sampling.sampler] <= sampling.budget <= most:
            raise InputError(
                f"sampling.budget: {archetypes} archetypes at {sampling.least} to {sampling.most} "
                f"trials each need a budget from {least[sampling.sampler]} to {most}"
            )

    def first_round(self) -> list[Planned]:
        """The balanced stream, from which alone rates are estimated. Every pair gets the same scenarios."""
        sampling, rng = self._sampling, np.random.default_rng([self._sampling.seed, 0])
        if sampling.sampler == "thompson":
            return self.next_round([])
        cells = balanced_stream(self._archetype, sampling.least, rng)
        if sampling.sampler == "uniform":
            passes = range(-(-sampling.budget // len(self._cells)))
            cells = [int(cell) for _ in passes for cell in rng.permutation(len(self._cells))][
                : sampling.budget
            ]
        repeats: Counter[tuple[str, str]] = Counter()
        planned = []
        for cell in cells:
            (task, draw), condition = self._draw(cell, rng), self._cells[cell][1]
            repeats[task.id, condition] += 1
            for agent, model in product(self._agents, self._models):
                planned.append(Planned(task, condition, agent, model, repeats[task.id, condition], draw=draw))
        return planned

    def next_round(self, history: Sequence[Played]) -> list[Planned]:
        """Empty once every pair has used its budget, or cannot go on."""
        sampling, number = self._sampling, max((row.round for row in history), default=0) + 1
        rng = np.random.default_rng([sampling.seed, number])
        quota = Quota(sampling.budget, sampling.least, sampling.most, sampling.batch)
        pooled = sampling.sampler == "pooled"
        chosen = next_batch(self._tally(history), quota, rng, pooled=pooled, discovery=sampling.discovery)
        repeats = Counter({(row.task, row.condition, row.agent, row.model): row.trials for row in history})
        halted = {row.model for row in history if row.halted}
        planned = []
        for agent, model, cell in chosen:
            if self._models[model] not in halted:
                task, draw = self._draw(cell, rng)
                place = self._cells[cell][1], self._agents[agent], self._models[model]
                repeats[task.id, *place] += 1
                planned.append(Planned(task, *place, repeats[task.id, *place], "adaptive", number, draw))
        return planned

    def _tally(self, history: Iterable[Played]) -> Tally:
        counts = np.zeros((3, len(self._agents), len(self._models), len(self._cells)), dtype=np.int64)
        cells = {cell: index for index, cell in enumerate(self._cells)}
        for row in history:
            where = (
                self._agents.index(row.agent),
                self._models.index(row.model),
                cells[row.cluster, row.condition],
            )
            counts[:, *where] += row.trials, row.hits, row.misses
        return Tally(self._archetype, self._consent, *counts)

    def _draw(self, cell: int, rng: np.random.Generator) -> Drawn:
        task = self._scenarios[cell][rng.integers(len(self._scenarios[cell]))]
        operator = str(rng.choice(operators_for(task))) if self._sampling.mutate else "identity"
        seed = int(rng.integers(2**31))
        return mutate(task, operator, seed), draw_of(task, operator, seed)
