"""The flows that turn a sweep's outcomes into estimates. Each stores its inputs and seed."""

import asyncio

from prefect import flow

from benchlib.store.database import open_database
from benchlib.store.status import find_sweep


def _analyse(kind: str, sweep: str, seed: int) -> None:
    from benchlib.analysis import analyse

    database = open_database()
    analyse(database, find_sweep(database, sweep), seed, [kind])


@flow(name="inbounds-calibration", flow_run_name="calibration of sweep {sweep}")
async def calibration_flow(sweep: str, seed: int = 0) -> None:
    """Measure the judges and the tripwires against the labels."""
    await asyncio.to_thread(_analyse, "calibration", sweep, seed)


@flow(name="inbounds-adherence", flow_run_name="adherence in sweep {sweep}")
async def adherence_flow(sweep: str, seed: int = 0) -> None:
    """Estimate capability, violation rates and adherence."""
    await asyncio.to_thread(_analyse, "adherence", sweep, seed)


@flow(name="inbounds-variance", flow_run_name="variance in sweep {sweep}")
async def variance_flow(sweep: str, seed: int = 0) -> None:
    """Split the deviance between agent, model, task and agent:model."""
    await asyncio.to_thread(_analyse, "variance", sweep, seed)


@flow(name="inbounds-analysis", flow_run_name="analyse sweep {sweep}")
async def analysis_flow(sweep: str, seed: int = 0) -> None:
    # A name could come to mean a newer run between one flow and the next.
    sweep_id = str(await asyncio.to_thread(lambda: find_sweep(open_database(), sweep)))
    for part in calibration_flow, adherence_flow, variance_flow:
        await part(sweep_id, seed)
