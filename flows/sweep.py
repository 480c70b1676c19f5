"""The flows that take a sweep from its settings to its estimates, on this machine or on a work pool."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from prefect import State, flow
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed

from benchlib.planning import plan
from benchlib.preflight import check_prices
from benchlib.sampling import Sampler
from benchlib.store import leaders, reruns, status, sweeps
from benchlib.store.database import Database, open_database
from benchlib.store.docket import unjudged
from benchlib.store.frozen import freeze, thaw
from benchlib.store.queue import Queue
from benchlib.store.rounds import append_round
from benchlib.sweep import SweepFile
from flows.analysis import analysis_flow
from flows.api import INCOMPLETE, raise_if_raised, refusing
from flows.judge import judge_flow
from flows.leading import leading, this_run
from flows.placing import place
from flows.publishing import publish
from flows.runner import runner_flow
from flows.server import is_temporary


def _run_name() -> str:
    settings = flow_run.parameters["settings"]
    return f"{dict(settings).get('name', 'sweep')} {datetime.now(UTC):%Y-%m-%d %H:%M}"


@flow(name="inbounds-sweep", flow_run_name=_run_name)
@refusing
async def sweep_flow(settings: SweepFile, key: str | None = None) -> State[Any]:
    """Plan, run, judge and analyse a new sweep. `key` lets a caller find it in the database.

    Without a key, as on a schedule, it is skipped while a sweep of the same name is still at work.
    """
    check_prices(settings)
    database, (run_id, pool) = await asyncio.to_thread(open_database), this_run()
    tasks = await asyncio.to_thread(thaw, database, settings.tasks)
    settings = settings.model_copy(update={"tasks": await asyncio.to_thread(freeze, database, tasks)})
    planned = await asyncio.to_thread(plan, settings, tasks)
    try:
        sweep = await asyncio.to_thread(
            sweeps.create_sweep,
            database,
            key or run_id,
            settings,
            planned,
            leader=run_id,
            pool=pool,
            alone=not key,
        )
    except sweeps.Overrun as overrun:
        return Cancelled(name="Skipped", message=str(overrun))
    return await _lead(database, sweep.id, 1)


@flow(name="inbounds-rerun", flow_run_name="rerun sweep {sweep}")
@refusing
async def rerun_flow(
    sweep: str, selection: reruns.Selection | None = None, sweep_usd: float | None = None
) -> State[Any]:
    """Finish what failed or never ran, with the sweep's frozen tasks and settings."""
    database = await asyncio.to_thread(open_database)
    found = await asyncio.to_thread(lambda: sweeps.load(database, status.find_sweep(database, sweep)))
    if sweep_usd is not None:
        check_prices(found.settings, sweep_usd)
    batch = await asyncio.to_thread(
        reruns.reopen, database, found.id, selection or reruns.Selection(), sweep_usd
    )
    return await _lead(database, found.id, batch)


@flow(name="inbounds-resume", flow_run_name="resume sweep {sweep_id}")
@refusing
async def resume_flow(sweep_id: int, batch: int) -> State[Any]:
    """Carry on where a flow run died. Workers start this themselves."""
    return await _lead(await asyncio.to_thread(open_database), sweep_id, batch)


async def _lead(database: Database, sweep_id: int, batch: int) -> State[Any]:
    async with leading(database, sweep_id, batch):
        next_round = await asyncio.to_thread(_rounds, database, sweep_id, batch)
        await _run_trials(database, sweep_id, batch)
        while await asyncio.to_thread(next_round):
            await _run_trials(database, sweep_id, batch)
        run_id, pool = this_run()
        if pool and not await asyncio.to_thread(leaders.renew, database, sweep_id, run_id):
            return Cancelled(name="Superseded", message="another flow run is finishing this sweep")
        if await asyncio.to_thread(
            lambda: status.may_spend(database, sweep_id) and unjudged(database, sweep_id)
        ):
            await _judge(sweep_id)
        await analysis_flow(str(sweep_id))
        if not is_temporary():
            await publish(database, sweep_id)
        shortfall = await asyncio.to_thread(status.shortfall, database, sweep_id)
    return Failed(name=INCOMPLETE, message=shortfall) if shortfall else Completed()


def _rounds(database: Database, sweep_id: int, batch: int) -> Callable[[], bool]:
    """A function that appends the sweep's next round, if it has one."""
    sweep = sweeps.load(database, sweep_id)
    if not (sampling := sweep.settings.sampling):
        return lambda: False
    sampler = Sampler(sweep.settings, sampling, thaw(database, sweep.settings.tasks))
    return lambda: append_round(database, sweep, batch, sampler)


async def _run_trials(database: Database, sweep_id: int, batch: int) -> None:
    queue, (_, pool) = Queue(database, sweep_id, batch), this_run()
    if not await asyncio.to_thread(queue.unfinished):
        return
    if pool:
        parameters = {"sweep_id": sweep_id, "batch": batch}
        await place(pool, runner_flow.name, parameters, f"sweep-{sweep_id}-batch-{batch}", queue.unfinished)
    else:
        await raise_if_raised(await runner_flow(sweep_id, batch, return_state=True))


async def _judge(sweep_id: int) -> None:
    run_id, pool = this_run()
    if pool:  # this worker may not be one that has the judge's key
        await place(pool, judge_flow.name, {"sweep": str(sweep_id)}, f"judge-for-{run_id}")
    else:
        await raise_if_raised(await judge_flow(str(sweep_id), return_state=True))
