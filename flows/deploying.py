"""Registering the flows on a work pool."""

from contextlib import suppress
from typing import Any

from prefect import Flow
from prefect.client.orchestration import PrefectClient, get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, WorkPoolCreate
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.workers.process import ProcessWorker

from benchlib.errors import InputError
from benchlib.machine import code_version
from benchlib.store.database import Database
from benchlib.sweep import SweepFile
from flows import analysis, judge, runner, sweep

_SHARED: list[Flow[..., Any]] = [
    sweep.sweep_flow,
    sweep.rerun_flow,
    sweep.resume_flow,
    judge.judge_flow,
    analysis.calibration_flow,
    analysis.adherence_flow,
    analysis.variance_flow,
]


async def ensure_pool(client: PrefectClient, pool: str) -> None:
    _check_name("--pool", pool)
    template = ProcessWorker.get_default_base_job_template()
    with suppress(ObjectAlreadyExists):
        await client.create_work_pool(WorkPoolCreate(name=pool, type="process", base_job_template=template))
    if (kind := (await client.read_work_pool(pool)).type) != "process":
        raise InputError(
            f"the work pool {pool!r} is of type {kind}; name a process pool, or a new one, with --pool"
        )


async def deployed_for(client: PrefectClient, pool: str) -> dict[str, Any] | None:
    """The code version and database that the pool's workers must have, if anything has been deployed."""
    try:
        return (await client.read_deployment_by_name(f"{runner.runner_flow.name}/{pool}")).parameters
    except ObjectNotFound:
        return None


async def deploy_shared(client: PrefectClient, database: Database, pool: str) -> None:
    await ensure_pool(client, pool)
    for flow in _SHARED:
        await _register(client, flow, pool, pool)
    await _register(
        client, runner.runner_flow, pool, pool, {"version": code_version(), "store": database.identity}
    )


async def deploy_sweep(database: Database, pool: str, settings: SweepFile) -> None:
    """`settings.tasks` must refer to frozen tasks. Deploying a name again replaces it, schedule included."""
    _check_name("name", settings.name)
    if settings.name == pool:
        raise InputError(f"name: {pool!r} is the work pool's own deployment; choose another name")
    crons = [CronSchedule(cron=settings.schedule, timezone=settings.timezone)] if settings.schedule else []
    async with get_client() as client:
        await deploy_shared(client, database, pool)
        await _register(client, sweep.sweep_flow, settings.name, pool, {"settings": settings.frozen()}, crons)


def _check_name(field: str, name: str) -> None:
    if (
        set(name) & set("/%&><")
        or not name.strip()
        or (field == "--pool" and name.lower().startswith("prefect"))
    ):
        raise InputError(f"{field}: Prefect does not accept {name!r}; use letters, digits and hyphens")


async def _register(
    client: PrefectClient,
    flow: Flow[..., Any],
    name: str,
    pool: str,
    parameters: dict[str, Any] | None = None,
    crons: list[CronSchedule] | None = None,
) -> None:
    await client.create_deployment(
        await client.create_flow_from_name(flow.name),
        name,
        version=code_version(),
        description=flow.description,
        work_pool_name=pool,
        work_queue_name="default",
        entrypoint=f"{flow.fn.__module__}.{flow.fn.__name__}",
        schedules=[DeploymentScheduleCreate(schedule=cron) for cron in crons or []],
        parameters=parameters or {},
        parameter_openapi_schema=flow.parameters.model_dump_for_openapi(),
        enforce_parameter_schema=False,  # the schema knows nothing of short forms such as anthropic/NAME
        # The code is installed on each worker, so there is no workspace for Prefect to prepare.
        job_variables={"command": "python -P -m prefect.engine"},
    )
