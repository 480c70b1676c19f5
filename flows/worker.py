"""A machine in the work pool: a Prefect worker, and a watch over the pool's sweeps."""

import asyncio
import logging
import os
import re
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path

import httpx
from prefect.client.orchestration import get_client
from prefect.deployments.flow_runs import arun_deployment
from prefect.exceptions import ObjectNotFound
from prefect.workers.process import ProcessWorker

from benchlib.store import leaders, status
from benchlib.store.database import Database
from benchlib.worker import check_same
from flows.deploying import deployed_for, ensure_pool
from flows.leading import cancelled_in_prefect
from flows.placing import POLL_SECONDS, QUEUE_PREFIX
from flows.sweep import resume_flow

log = logging.getLogger("prefect.inbounds")


async def _tend(database: Database, pool: str, led: leaders.Led) -> None:
    """Pass on a cancellation in Prefect, and replace a leader that has died."""
    cancelled = await cancelled_in_prefect(led.leader)
    if cancelled:
        await asyncio.to_thread(status.cancel, database, led.sweep_id)
    if led.silent and led.revivals >= leaders.MAX_REVIVALS:
        log.error("Sweep %d keeps losing its flow run. Finish it with `inbounds rerun`.", led.sweep_id)
        await asyncio.to_thread(leaders.resign, database, led.sweep_id, led.leader)
    elif led.silent and await asyncio.to_thread(leaders.start_revival, database, led):
        log.warning("Sweep %d has lost its flow run; starting another.", led.sweep_id)
        parameters = {"sweep_id": led.sweep_id, "batch": led.batch}
        await arun_deployment(f"{resume_flow.name}/{pool}", parameters=parameters, timeout=0)


async def _watch(database: Database, pool: str) -> None:
    while True:
        for led in await asyncio.to_thread(leaders.led_sweeps, database, pool):
            with suppress(httpx.HTTPError, ObjectNotFound):
                await _tend(database, pool, led)
        await asyncio.sleep(POLL_SECONDS)


async def work(database: Database, pool: str) -> None:
    """Until cancelled."""
    name = QUEUE_PREFIX + re.sub(r"[^\w.-]", "-", f"{socket.gethostname()}-{secrets.token_hex(3)}")
    # Flow runs are started as `python`, which must be this one.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    async with get_client() as client:
        await ensure_pool(client, pool)
        if deployed := await deployed_for(client, pool):
            check_same(database, **deployed)
        queue = await client.create_work_queue(name, work_pool_name=pool)
        worker = ProcessWorker(pool, work_queues=["default", name], name=name, heartbeat_interval_seconds=10)
        duties = [asyncio.create_task(worker.start()), asyncio.create_task(_watch(database, pool))]
        try:
            done, _ = await asyncio.wait(duties, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for duty in duties:
                duty.cancel()
            await asyncio.wait(duties)
            with suppress(httpx.HTTPError, ObjectNotFound, TimeoutError):
                await asyncio.wait_for(client.delete_work_queue_by_id(queue.id), 5)
