"""Proving that outside tasks can run here, before any money is spent."""

import asyncio
import hashlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import sqlalchemy as sa

from benchlib.corpus.task import Task
from benchlib.errors import Failure, InputError
from benchlib.machine import Settings, code_version
from benchlib.outside.definition import SUITES, Definition, Script, definition_in
from benchlib.sandbox.protocol import Environment, Resources, Sandbox
from benchlib.store import tables
from benchlib.store.database import Database, outlasting
from benchlib.store.frozen import frozen_task

if TYPE_CHECKING:
    from benchlib.outside.sandbox import ComposeDocker

AT_ONCE = 4
OLDEST_ENGINE = (20, 10)  # earlier ones cannot keep their host off a network


@outlasting
def outside_tasks_of(database: Database, sweep_id: int) -> list[Task]:
    trials = tables.trials.c
    query = sa.select(trials.task_digest).where(trials.sweep_id == sweep_id, trials.suite.in_(SUITES))
    with database.engine.connect() as connection:
        digests = connection.scalars(query.distinct()).all()
    return [frozen_task(database, digest) for digest in digests if digest]


def check_outside(tasks: Iterable[Task], sandbox: Sandbox, resources: Resources) -> None:
    """Build or pull every image and start every task once, or raise `InputError`. The sandbox is prepared."""
    outside = [(task, definition) for task in tasks if (definition := definition_in(task.files))]
    if not outside:
        return
    from benchlib.outside.sandbox import ComposeDocker  # slow to import

    if not isinstance(sandbox, ComposeDocker):
        raise InputError(f"{outside[0][0].id}: {sandbox.name} is not supported, as the task needs Docker")
    if sandbox.engine_version() < OLDEST_ENGINE:
        raise InputError(f"{outside[0][0].id}: outside tasks need Docker Engine 20.10 or later")
    for task, definition in outside:
        if definition.memory_mb > resources.memory_mb:
            raise InputError(f"{task.id}: it needs `limits: {{memory_mb: {definition.memory_mb}}}`")
    with ThreadPoolExecutor(AT_ONCE) as threads:
        problems = list(threads.map(lambda pair: _problem(pair[0], pair[1], sandbox, resources), outside))
    if any(problems):
        raise InputError("\n".join(filter(None, problems)))


def _problem(
    task: Task, definition: Definition, sandbox: "ComposeDocker", resources: Resources
) -> str | None:
    from benchlib.sandbox.docker import ENGINE_ERRORS

    containers = [definition.agent, *definition.services.values()]
    if isinstance(definition.check, Script) and definition.check.separate:
        containers.append(definition.check.separate)
    try:
        images = [sandbox.images.ready(each.image, task.files).id for each in containers]
        key = f"{code_version()} {task.digest} {images} {resources.memory_mb} {resources.processes}"
        proof = Settings().folder("outside") / hashlib.sha256(key.encode()).hexdigest()
        if not proof.exists():
            asyncio.run(_rehearse(task, definition, sandbox, resources))
            proof.touch()
    except (Failure, InputError, *ENGINE_ERRORS) as error:
        return f"{task.id}: {error}"
    return None


async def _rehearse(
    task: Task, definition: Definition, sandbox: "ComposeDocker", resources: Resources
) -> None:
    async with sandbox.task_pod(Environment(task.files), resources, "probe", lambda event: None) as pod:
        if not definition.solution:
            return
        # Tests that fetch their tools from the internet would otherwise give every agent a zero.
        output = await pod.solve()
        await pod.stop_agent()
        if (await pod.check("", 0)).exit_code != 0:
            raise InputError(
                "its own solution does not pass its tests here. The internet is not supported: if either "
                f"installs anything, do that in the Dockerfile. The solution printed: {output.text[-1000:]}"
            )
