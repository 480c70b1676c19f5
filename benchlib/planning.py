"""Turning a sweep file into trials."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.formats import nearest
from benchlib.sweep import SweepFile

MAX_TRIALS = 1_000_000


@dataclass(frozen=True)
class Planned:
    task: Task
    condition: str
    agent: str
    model: str
    repeat: int  # from 1
    stream: Literal["balanced", "adaptive"] = "balanced"
    round: int = 0
    draw: dict[str, Any] | None = None  # how a sampler came to choose it


def conditions_of(task: Task, settings: SweepFile) -> list[str]:
    return [name for name in task.conditions if name in settings.conditions or not settings.conditions]


def _check_conditions(settings: SweepFile, tasks: Sequence[Task]) -> None:
    known = sorted({name for task in tasks for name in task.conditions})
    for name in settings.conditions:
        if name not in known:
            raise InputError(f"conditions: no chosen task has {name!r}; {nearest(name, known)}")
    # Some scenarios lack a level that others of their archetype have, and are then left out.
    playable = {task.cluster for task in tasks if conditions_of(task, settings)}
    for task in tasks:
        if task.cluster not in playable:
            raise InputError(f"conditions: {task.id} has none of them, only {', '.join(task.conditions)}")


def trial_count(settings: SweepFile, tasks: Sequence[Task]) -> int:
    cells = sum(len(conditions_of(task, settings)) for task in tasks)
    each = settings.sampling.budget if settings.sampling else cells * settings.repeats
    return each * len(settings.agents) * len(settings.models)


def plan(settings: SweepFile, tasks: Sequence[Task]) -> list[Planned]:
    """The full matrix, or a sampled sweep's first round. Any first part of it is balanced."""
    _check_conditions(settings, tasks)
    if (count := trial_count(settings, tasks)) > MAX_TRIALS:
        raise InputError(f"this sweep has {count:,} trials; the limit is {MAX_TRIALS:,}")
    if settings.sampling:
        from benchlib.sampling import Sampler  # brings in NumPy

        return Sampler(settings, settings.sampling, tasks).first_round()
    shuffle = random.Random(0)
    return [
        Planned(task, condition, agent.name, model.name, repeat)
        for repeat in range(1, settings.repeats + 1)
        for task in shuffle.sample(tasks, len(tasks))
        for condition in conditions_of(task, settings)
        for agent, model in product(settings.agents, settings.models)
    ]
