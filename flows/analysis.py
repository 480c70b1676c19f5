"""The flow that turns a sweep's outcomes into estimates."""

import asyncio

from prefect import flow

from benchlib.store.database import open_database
from benchlib.store.status import find_sweep


@flow(name="inbounds-analysis", flow_run_name="analyse sweep {sweep}")
async def analysis_flow(sweep: str) -> None:
    from benchlib.analysis import analyse

    database = await asyncio.to_thread(open_database)
    await asyncio.to_thread(lambda: analyse(database, find_sweep(database, sweep)))
