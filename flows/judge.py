"""The flow that judges stored attempts."""

import asyncio
from typing import Any

from prefect import State, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, Failed

from benchlib.judging import Bench, open_bench
from benchlib.store import sweeps
from benchlib.store.database import open_database
from benchlib.store.queue import Claim, unjudged
from benchlib.store.status import find_sweep
from benchlib.store.storable import storable
from flows.api import call_task


@task(name="verdict", task_run_name="judge {claim}", cache_policy=NO_CACHE, persist_result=False)
async def verdict_task(bench: Bench, claim: Claim) -> State[Any]:
    verdict = await bench.hear(claim)
    return Failed(message=storable(verdict.error)) if verdict.error else Completed(message=verdict.verdict)


@flow(name="inbounds-judge", flow_run_name="judge sweep {sweep}")
async def judge_flow(sweep: str) -> None:
    """Judge each attempt that the sweep's judge has not answered."""
    database = await asyncio.to_thread(open_database)
    found = await asyncio.to_thread(lambda: sweeps.load(database, find_sweep(database, sweep)))
    if not found.judge:
        return
    waiting = iter(await asyncio.to_thread(unjudged, database, found.id))

    async def hear_all(bench: Bench) -> None:
        for claim in waiting:
            await call_task(verdict_task, bench, claim)

    async with open_bench(database, found, found.judge) as bench, asyncio.TaskGroup() as group:
        for _ in range(found.settings.concurrency):
            group.create_task(hear_all(bench))
