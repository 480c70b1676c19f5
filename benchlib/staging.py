"""Putting together what one attempt needs."""

from benchlib.agents.choice import agent_for
from benchlib.agents.external import External, Missing
from benchlib.agents.gate import Gate
from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.pool import ModelPool
from benchlib.store.queue import Claim
from benchlib.sweep import SweepFile
from benchlib.trial import Attempt


def stage(claim: Claim, task: Task, settings: SweepFile, pool: ModelPool, label: str) -> Attempt:
    spec, entry = settings.model(claim.model), settings.agent(claim.agent)
    try:
        agent = agent_for(entry)
    except InputError as error:  # it has gone since the worker started
        agent = Missing(str(error))
    gate = entry.gate
    return Attempt(
        task=task,
        condition=claim.condition,
        agent=agent,
        model=pool.models[spec.name],
        model_name=spec.name,
        headers=pool.headers(claim, task, spec),
        limits=settings.limits,
        label=label,
        system=entry.system,
        gate=Gate(pool.models[gate.name], gate.name, pool.headers(claim, task, spec, gate)) if gate else None,
        installation=agent.installation if isinstance(agent, External) else None,
    )
