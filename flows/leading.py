"""What the flow run that leads a sweep does beside its work: keep its lease and show progress."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from uuid import UUID

import httpx
from prefect.artifacts import acreate_progress_artifact, aupdate_progress_artifact
from prefect.client.orchestration import get_client
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound

from benchlib.machine import Settings
from benchlib.store import leaders, status
from benchlib.store.database import Database


def this_run() -> tuple[str, str | None]:
    """The current flow run's id, and its work pool if it came from one."""
    context = FlowRunContext.get()
    assert context and context.flow_run
    return str(context.flow_run.id), context.flow_run.work_pool_name


async def cancelled_in_prefect(flow_run_id: str) -> bool:
    async with get_client() as client:
        try:
            state = (await client.read_flow_run(UUID(flow_run_id))).state
        except ObjectNotFound:
            return False
    return state is not None and (state.is_cancelling() or state.is_cancelled())


async def _keep_lease(database: Database, sweep_id: int, leader: str) -> None:
    while await asyncio.to_thread(leaders.renew, database, sweep_id, leader):
        await asyncio.sleep(Settings().lease_seconds / 4)


async def _tell_prefect(database: Database, sweep_id: int, leader: str) -> None:
    bar = None
    while True:
        await asyncio.sleep(5)
        now = await asyncio.to_thread(status.progress, database, sweep_id)
        # Prefect being away must not stop the trials.
        with suppress(httpx.HTTPError):
            if await cancelled_in_prefect(leader):
                await asyncio.to_thread(status.cancel, database, sweep_id)
            percent = 100 * (now.completed + now.failed) / max(now.trials, 1)
            text = f"{now.completed} of {now.trials} trials completed, {now.failed} failed"
            bar = bar or await acreate_progress_artifact(percent, description=text)
            await aupdate_progress_artifact(bar, percent, description=text)


@asynccontextmanager
async def leading(database: Database, sweep_id: int, batch: int) -> AsyncIterator[None]:
    leader, pool = this_run()
    await asyncio.to_thread(leaders.take, database, sweep_id, batch, leader, pool)
    duties = [asyncio.create_task(duty(database, sweep_id, leader)) for duty in (_keep_lease, _tell_prefect)]
    killed = False
    try:
        yield
    except BaseException as error:
        killed = not isinstance(error, Exception) or isinstance(error, httpx.HTTPError)
        raise
    finally:
        for duty in duties:
            duty.cancel()
        await asyncio.wait(duties)
        # On a pool, a lease left to run out brings a successor.
        if not (killed and pool):
            await asyncio.to_thread(leaders.resign, database, sweep_id, leader)
