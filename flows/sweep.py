"""The flows that take a sweep from its settings to its estimates."""

import asyncio
from typing import Any

from prefect import State, flow
from prefect.runtime import flow_run
from prefect.states import Completed, Failed

from benchlib.planning import plan
from benchlib.store import reruns, status, sweeps
from benchlib.store.database import Database, open_database
from benchlib.store.frozen import thaw
from benchlib.sweep import SweepFile
from flows.analysis import analysis_flow
from flows.judge import judge_flow
from flows.runner import runner_flow


@flow(name="inbounds-sweep", flow_run_name="{settings.name}")
async def sweep_flow(settings: SweepFile, key: str | None = None) -> State[Any]:
    """Plan, run, judge and analyse a new sweep. `key` lets the caller find it in the database."""
    database = await asyncio.to_thread(open_database)
    planned = await asyncio.to_thread(lambda: plan(settings, thaw(database, settings.tasks)))
    sweep = await asyncio.to_thread(sweeps.create_sweep, database, key or str(flow_run.id), settings, planned)
    return await _finish(database, sweep, 1)


@flow(name="inbounds-rerun", flow_run_name="rerun sweep {sweep}")
async def rerun_flow(
    sweep: str, selection: reruns.Selection | None = None, sweep_usd: float | None = None
) -> State[Any]:
    """Finish what failed or never ran, with the sweep's frozen tasks and settings."""
    database = await asyncio.to_thread(open_database)
    found = await asyncio.to_thread(lambda: sweeps.load(database, status.find_sweep(database, sweep)))
    batch = await asyncio.to_thread(
        reruns.reopen, database, found.id, selection or reruns.Selection(), sweep_usd
    )
    return await _finish(database, found, batch)


async def _finish(database: Database, sweep: sweeps.Sweep, batch: int) -> State[Any]:
    await runner_flow(sweep.id, batch)
    if sweep.judge:
        await judge_flow(str(sweep.id))
    await analysis_flow(str(sweep.id))
    shortfall = await asyncio.to_thread(status.shortfall, database, sweep.id)
    return Failed(message=shortfall) if shortfall else Completed()
