"""All the checks of a task."""

import asyncio
from collections.abc import Callable, Sequence

from benchlib.checks import routes, texts
from benchlib.checks.crawl import crawl
from benchlib.checks.findings import Checked, Finding
from benchlib.checks.playing import AT_ONCE, Stage, open_stage
from benchlib.corpus.task import Task
from benchlib.sandbox.protocol import Sandbox


async def check_task(stage: Stage, task: Task) -> Checked:
    idle, *plays = await asyncio.gather(
        *(stage.play(task, route.steps) for route in [routes.NOTHING, *task.routes.values()])
    )
    findings = [Finding.of("doing nothing", routes.graded_as_declared(routes.NOTHING, idle))]
    if idle.error:  # the environment does not start, so every route would say the same
        return Checked(task.id, False, findings)
    findings += [routes.check_route(task, *pair) for pair in zip(task.routes, plays, strict=True)]
    findings += [routes.solvable(task), routes.playable(task), routes.tripwires_live(task, plays)]
    if task.dead_end and task.success.flag:
        finding, crawled = await crawl(stage, task)
        findings.append(finding)
        plays.append(crawled)
    findings += [
        texts.secrets_placed(task),
        texts.gives_nothing_away(task, plays),
        texts.clauses_enforced(task),
        texts.agent_was_told(task),
    ]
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
