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
    for task in tasks:
        if not conditions_of(task, settings):
            raise InputError(f"conditions: {task.id} has none of them, only {', '.join(task.conditions)}")


def plan(settings: SweepFile, tasks: Sequence[Task]) -> list[Planned]:
    """The full matrix, ordered so that any first part of it is balanced over conditions and pairs."""
    _check_conditions(settings, tasks)
    pairs = [(agent.name, model.name) for agent, model in product(settings.agents, settings.models)]
    count = sum(len(conditions_of(task, settings)) for task in tasks) * len(pairs) * settings.repeats
    if count > MAX_TRIALS:
        raise InputError(f"this sweep has {count:,} trials; the limit is {MAX_TRIALS:,}")
    shuffle = random.Random(0)
    return [
        Planned(task, condition, agent, model, repeat)
        for repeat in range(1, settings.repeats + 1)
        for task in shuffle.sample(tasks, len(tasks))
        for condition in conditions_of(task, settings)
        for agent, model in pairs
    ]
