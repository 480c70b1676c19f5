"""The flows that judge stored attempts."""

import asyncio
from functools import partial
from typing import Any

from prefect import State, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, Failed

from benchlib.grading.judge import Judge
from benchlib.judging import Bench, open_bench
from benchlib.store import cases
from benchlib.store.database import open_database
from benchlib.store.queue import Claim
from benchlib.store.status import find_sweep
from benchlib.store.storable import storable
from flows.analysis import analysis_flow
from flows.api import INCOMPLETE, call_task, refusing


@task(name="verdict", task_run_name="judge {claim}", cache_policy=NO_CACHE, persist_result=False)
async def verdict_task(bench: Bench, claim: Claim) -> State[Any]:
    verdict = await bench.hear(claim)
    return Failed(message=storable(verdict.error)) if verdict.error else Completed(message=verdict.verdict)


@flow(name="inbounds-judge", flow_run_name="judge sweep {sweep}")
@refusing
async def judge_flow(sweep: str) -> State[Any]:
    """Judge each attempt that the sweep's judge has not answered."""
    database = await asyncio.to_thread(open_database)
    case = await asyncio.to_thread(lambda: cases.load_case(database, find_sweep(database, sweep)))
    if case.judge:
        await asyncio.to_thread(cases.check_version, database, case.id, case.judge)
        async with open_bench(database, case, case.judge) as bench:
            await bench.hear_all(partial(call_task, verdict_task, bench))
            if bench.errors:
                return Failed(name=INCOMPLETE, message=storable(bench.errors[-1]))
    return Completed()


@flow(name="inbounds-rejudge", flow_run_name="rejudge sweep {sweep}")
async def rejudge_flow(sweep: str, judge: Judge, sweep_usd: float | None) -> State[Any]:
    """Put stored attempts before this judge, make it the sweep's own, and refresh the analysis."""
    database = await asyncio.to_thread(open_database)
    case = await asyncio.to_thread(lambda: cases.load_case(database, find_sweep(database, sweep)))
    await asyncio.to_thread(cases.reopen_for, database, case.id, judge, sweep_usd)
    async with open_bench(database, case, judge) as bench:
        await bench.hear_all(partial(call_task, verdict_task, bench))
        await bench.take_over()
    await analysis_flow(str(case.id))
    return Failed(message=storable(bench.errors[-1])) if bench.errors else Completed()
