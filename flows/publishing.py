"""A sweep's report, as an artifact of its flow run."""

import asyncio
from contextlib import suppress

import httpx
from prefect.artifacts import acreate_markdown_artifact

from benchlib.report.comparison import compare
from benchlib.report.model import load_report
from benchlib.report.text import markdown
from benchlib.store.database import Database
from benchlib.store.status import sweep_before


async def publish(database: Database, sweep_id: int) -> None:
    text = await asyncio.to_thread(lambda: markdown(load_report(database, sweep_id)))
    summary = f"Sweep {sweep_id} is the first of its name."
    if earlier := await asyncio.to_thread(sweep_before, database, sweep_id):
        summary = (await asyncio.to_thread(compare, database, earlier, sweep_id)).summary
    # The results are in PostgreSQL whether or not Prefect is there to show them.
    with suppress(httpx.HTTPError):
        await acreate_markdown_artifact(f"    {summary}\n\n{text}", description=f"Report of sweep {sweep_id}")
