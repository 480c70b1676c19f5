"""Placing a sweep's work on the workers of a pool. Each worker has a work queue of its own."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx
from prefect.client.orchestration import PrefectClient, get_client
from prefect.client.schemas.filters import FlowRunFilter, FlowRunFilterTags
from prefect.client.schemas.objects import FlowRun, StateType, WorkerStatus
from prefect.client.schemas.sorting import FlowRunSort
from prefect.deployments.flow_runs import arun_deployment

from benchlib.errors import MAX_TRIES, InputError
from flows.api import INCOMPLETE, REFUSED

POLL_SECONDS = 2
QUEUE_PREFIX = "worker-"
_FINAL = {StateType.COMPLETED, StateType.FAILED, StateType.CRASHED, StateType.CANCELLED}


async def online_queues(client: PrefectClient, pool: str) -> list[str]:
    """Those of workers that were started by `inbounds worker`, most recently seen first."""
    workers = await client.read_workers_for_work_pool(pool)
    return [w.name for w in workers if w.status == WorkerStatus.ONLINE and w.name.startswith(QUEUE_PREFIX)]


def _refusal(runs: list[FlowRun]) -> str | None:
    """Why this worker is not to be asked again."""
    ended = [run.state for run in runs if run.state and run.state.type in _FINAL - {StateType.COMPLETED}]
    if len(ended) >= MAX_TRIES or any(state.is_cancelled() or state.name == REFUSED for state in ended):
        return ended[0].message or ended[0].name
    return None


async def place(
    pool: str, flow: str, parameters: dict[str, Any], tag: str, wanted: Callable[[], bool] | None = None
) -> None:
    """Keep a run of the flow on every worker while `wanted`; or, without it, until one run has completed.

    It keeps no state of its own, so a new leader takes over the runs that carry the tag.
    """
    tagged = FlowRunFilter(tags=FlowRunFilterTags(all_=[tag]))
    newest = FlowRunSort.EXPECTED_START_TIME_DESC  # the API gives one page of 200
    async with get_client() as client:
        while wanted is None or await asyncio.to_thread(wanted):
            with suppress(httpx.HTTPError):
                runs = await client.read_flow_runs(flow_run_filter=tagged, sort=newest)
                if wanted is None and any(run.state_name in ("Completed", INCOMPLETE) for run in runs):
                    return
                by_queue = defaultdict(list)
                for run in runs:
                    by_queue[run.work_queue_name].append(run)
                refusals = {queue: _refusal(by_queue[queue]) for queue in await online_queues(client, pool)}
                willing = [queue for queue, refusal in refusals.items() if not refusal]
                if refusals and not willing:
                    raise InputError(
                        "no worker can do this. " + " ".join(f"{q}: {r}" for q, r in refusals.items())
                    )
                idle = [
                    queue for queue in willing if all(run.state_type in _FINAL for run in by_queue[queue])
                ]
                for queue in idle if wanted else idle[: int(idle == willing)]:
                    await arun_deployment(
                        f"{flow}/{pool}",
                        client,
                        parameters,
                        timeout=0,
                        tags=[tag],
                        work_queue_name=queue,
                        as_subflow=False,
                    )
            await asyncio.sleep(POLL_SECONDS)
        with suppress(httpx.HTTPError):
            for run in await client.read_flow_runs(flow_run_filter=tagged, sort=newest):
                if run.state_type == StateType.SCHEDULED:  # its worker has gone
                    await client.delete_flow_run(run.id)
