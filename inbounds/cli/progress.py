"""The live progress bar. It reads the database, so it works wherever the trials run."""

import asyncio
import sys
import time
from collections.abc import Callable

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from benchlib.store import status
from benchlib.store.database import Database
from inbounds.cli.output import dollars, note

LOG_SECONDS = 30  # between lines where there is no terminal


async def show_progress(database: Database, find: Callable[[], int | None]) -> None:
    """Runs until cancelled. `find` gives the sweep's id once it has one."""
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
    )
    live, logged = sys.stderr.isatty(), time.monotonic()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4, disable=not live
    ) as bar:
        row = bar.add_task("starting", total=None)
        while (sweep_id := await asyncio.to_thread(find)) is None:
            await asyncio.sleep(0.5)
        while True:
            now = await asyncio.to_thread(status.progress, database, sweep_id)
            stage = f"{now.running} running" if now.running or now.pending else "grading"
            text = f"{stage}, {now.failed} failed, spend: {dollars(now.spent_usd)}"
            bar.update(row, total=now.trials, completed=now.completed + now.failed, description=text)
            if not live and time.monotonic() - logged > LOG_SECONDS:
                logged = time.monotonic()
                note(f"{now.completed + now.failed}/{now.trials} trials, {text}")
            await asyncio.sleep(0.5 if live else 5)
