"""Handing a run or rerun to a work pool, and waiting for it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx
from prefect.client.orchestration import get_client
from prefect.deployments.flow_runs import arun_deployment
from prefect.states import Cancelling

from benchlib.errors import InputError
from benchlib.store import leaders, status
from benchlib.store.database import Database
from benchlib.worker import check_same
from flows.deploying import deploy_shared, deployed_for, ensure_pool
from flows.placing import POLL_SECONDS, online_queues


async def hand_over(
    database: Database, pool: str, flow: str, parameters: dict[str, Any], find: Callable[[], int | None]
) -> Any:
    """Returns the flow run's state once it has ended and no successor leads the sweep."""
    async with get_client() as client:
        await ensure_pool(client, pool)
        if not await online_queues(client, pool):
            raise InputError(
                f"the pool {pool!r} has no worker; start one with `inbounds worker --pool {pool}`"
            )
        if deployed := await deployed_for(client, pool):
            check_same(database, **deployed)
        else:
            await deploy_shared(client, database, pool)
        run = await arun_deployment(f"{flow}/{pool}", client, parameters, timeout=0)
        succeeded = False  # by another run
        try:
            while True:
                await asyncio.sleep(POLL_SECONDS)
                with suppress(httpx.HTTPError):
                    run = await client.read_flow_run(run.id)
                sweep_id = await asyncio.to_thread(find)
                led = [
                    s
                    for s in await asyncio.to_thread(leaders.led_sweeps, database, pool)
                    if s.sweep_id == sweep_id
                ]
                succeeded |= any(s.revivals for s in led)
                # A run whose worker was killed stays Running in Prefect for ever.
                if not led and run.state and (run.state.is_final() or succeeded):
                    break
        except asyncio.CancelledError:
            if sweep_id := find():
                status.cancel(database, sweep_id)
            await client.set_flow_run_state(run.id, Cancelling())
            raise
    return run.state
