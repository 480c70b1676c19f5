"""The flow that runs trials. Any number of them can share a sweep."""

import asyncio
from typing import Any

from prefect import State, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, Failed

from benchlib.store import sweeps
from benchlib.store.database import open_database
from benchlib.store.queue import Claim
from benchlib.store.storable import storable
from benchlib.worker import Worker, check_same, open_worker
from flows.api import call_task, refusing


@task(name="trial", task_run_name="{claim}", cache_policy=NO_CACHE, persist_result=False)
async def trial_task(worker: Worker, claim: Claim) -> State[Any]:
    result = await worker.run(claim)
    if result.failure:
        return Failed(message=storable(f"{result.failure.kind}: {result.failure}"))
    return Completed(message=result.ending)


@flow(name="inbounds-runner", flow_run_name="trials of sweep {sweep_id}")
@refusing
async def runner_flow(
    sweep_id: int, batch: int, version: str | None = None, store: str | None = None
) -> State[Any]:
    """Claim and run trials until the batch has none left. Refuses on other code or another database."""
    database = await asyncio.to_thread(open_database)
    check_same(database, version, store)
    sweep = await asyncio.to_thread(sweeps.load, database, sweep_id)
    async with open_worker(database, sweep, batch) as worker:
        await worker.drain(lambda claim: call_task(trial_task, worker, claim))
    return Completed()
