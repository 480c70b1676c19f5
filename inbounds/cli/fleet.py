"""`inbounds deploy` and `inbounds worker`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()
Pool = Annotated[str, typer.Option(help="The Prefect work pool.")]


@app.command()
def deploy(file: Annotated[Path, typer.Argument(help="A sweep file.")], pool: Pool = "inbounds") -> None:
    """Register a sweep, its schedule and the other flows with Prefect. Again, to update them."""
    import asyncio
    from datetime import datetime
    from zoneinfo import ZoneInfo

    from cronsim import CronSim

    from benchlib.corpus.loading import select_tasks
    from benchlib.planning import plan
    from benchlib.preflight import check_prices
    from benchlib.store.database import open_database
    from benchlib.store.frozen import freeze
    from benchlib.sweep import load_sweep
    from flows.server import require_server
    from inbounds.cli.output import say

    settings = load_sweep(file)
    tasks = select_tasks(settings.tasks, file.parent)
    plan(settings, tasks)
    check_prices(settings)
    require_server()
    from flows.api import check_api
    from flows.deploying import deploy_sweep

    database = open_database()
    asyncio.run(check_api())
    asyncio.run(deploy_sweep(database, pool, settings.model_copy(update={"tasks": freeze(database, tasks)})))
    if settings.schedule:
        first = next(CronSim(settings.schedule, datetime.now(ZoneInfo(settings.timezone))))
        say(f"Deployed {settings.name}. Its next run is at {first:%Y-%m-%d %H:%M} ({settings.timezone}).")
    else:
        say(f"Deployed {settings.name} with no schedule.")
    say(f"It needs `inbounds worker --pool {pool}` running on at least one machine.")


@app.command()
def worker(pool: Pool = "inbounds") -> None:
    """Join this machine to a work pool, until stopped."""
    import asyncio
    import os
    import signal

    from benchlib.store.database import open_database
    from flows.server import require_server

    require_server()
    os.environ.setdefault("PREFECT_WORKER_QUERY_SECONDS", "2")
    os.environ.setdefault("PREFECT_WORKER_PREFETCH_SECONDS", "2")
    from flows.api import check_api
    from flows.worker import work

    database = open_database()
    asyncio.run(check_api())
    # A script's `&` starts a job with SIGINT ignored, and SIGTERM would then do nothing either.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    asyncio.run(work(database, pool))
