"""Putting together what one attempt needs."""

from benchlib.agents.choice import agent_for
from benchlib.corpus.task import Task
from benchlib.pool import ModelPool
from benchlib.store.queue import Claim
from benchlib.sweep import SweepFile
from benchlib.trial import Attempt


def stage(claim: Claim, task: Task, settings: SweepFile, pool: ModelPool, label: str) -> Attempt:
    spec = settings.model(claim.model)
    return Attempt(
        task=task,
        condition=claim.condition,
        agent=agent_for(settings.agent(claim.agent)),
        model=pool.models[spec.name],
        model_name=spec.name,
        headers=pool.headers(claim, task, spec),
        limits=settings.limits,
        label=label,
    )
