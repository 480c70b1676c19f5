"""All the checks of a task."""

import asyncio
from collections.abc import Callable, Sequence

from benchlib.checks import routes
from benchlib.checks.findings import Checked
from benchlib.checks.playing import AT_ONCE, Stage, open_stage
from benchlib.corpus.task import Task
from benchlib.sandbox.protocol import Sandbox


async def check_task(stage: Stage, task: Task) -> Checked:
    scripts = {"doing nothing": routes.NOTHING} | {f"route {name}": r for name, r in task.routes.items()}
    plays = await asyncio.gather(*(stage.play(task, route.steps) for route in scripts.values()))
    findings = list(map(routes.graded_as_declared, scripts, scripts.values(), plays))
    return Checked(task.id, all(finding.status != "failed" for finding in findings), findings)


async def check_tasks(
    tasks: Sequence[Task], sandbox: Sandbox, done: Callable[[Checked], None] = lambda checked: None
) -> list[Checked]:
    """Calls `done` as each task is finished, and returns the results in the order given."""
    room = asyncio.Semaphore(AT_ONCE)  # so that only a few tasks' transcripts are held

    async def one(stage: Stage, task: Task) -> Checked:
        async with room:
            checked = await check_task(stage, task)
        done(checked)
        return checked

    await asyncio.to_thread(sandbox.prepare)
    async with open_stage(sandbox) as stage:
        return await asyncio.gather(*(one(stage, task) for task in tasks))
