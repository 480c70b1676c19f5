"""Running a flow from the terminal: progress, Ctrl-C, the closing report and the exit code."""

import asyncio
import gc
import uuid
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import typer

from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.outside.preflight import check_outside
from benchlib.preflight import check_machine, check_prices
from benchlib.store import status
from benchlib.store.database import Database, open_database
from benchlib.store.frozen import freeze
from benchlib.store.reruns import Selection
from benchlib.sweep import SweepFile
from flows.server import prefect_api, require_server
from inbounds.cli.output import dollars, note, print_table, say
from inbounds.cli.progress import show_progress


def follow(
    database: Database,
    start: Callable[[], Awaitable[Any]],
    find: Callable[[], int | None],
    again: str = "rerun",
) -> int:
    """Run the flow that `start` calls with `return_state=True`. Returns the sweep's id."""
    from prefect.exceptions import TerminationSignal

    from flows.api import check_api, raise_if_raised

    async def watched() -> None:
        bar = asyncio.create_task(show_progress(database, find))
        try:
            await check_api()
            await raise_if_raised(await start())
        finally:
            bar.cancel()
            await asyncio.wait([bar])

    gc.freeze()  # spares every later collection a walk through all that was imported
    try:
        asyncio.run(watched())
    except (KeyboardInterrupt, TerminationSignal):
        sweep_id = find()
        note(
            f"Stopped. Finish with `inbounds {again} {sweep_id}`."
            if sweep_id
            else "Stopped before any trial."
        )
        raise typer.Exit(130) from None
    if (sweep_id := find()) is None:
        raise InputError("the flow ended without creating a sweep; see its run in Prefect")
    return sweep_id


def _start(
    database: Database,
    flow: Any,
    parameters: dict[str, Any],
    pool: str | None,
    find: Callable[[], int | None],
) -> int:
    if pool is None:
        return follow(database, lambda: flow(**parameters, return_state=True), find)
    from flows.handing import hand_over

    return follow(database, lambda: hand_over(database, pool, flow.name, parameters, find), find)


def run_sweep(settings: SweepFile, tasks: Sequence[Task], pool: str | None = None) -> int:
    """Check all that can be checked for free, then run here or on a pool. Returns the sweep's id."""
    check_prices(settings)
    if pool:
        require_server()
    with prefect_api():
        sandbox = settings.sandbox
        if not pool:
            prepared = check_machine(settings, settings.all_models)
            check_outside(tasks, prepared, settings.limits.resources())
            sandbox = prepared.name
        database, key = open_database(), str(uuid.uuid4())
        frozen = settings.model_copy(update={"tasks": freeze(database, tasks), "sandbox": sandbox}).frozen()
        from flows.sweep import sweep_flow

        parameters = {"settings": frozen, "key": key}
        return _start(database, sweep_flow, parameters, pool, lambda: status.sweep_with_key(database, key))


def rerun_sweep(sweep_id: int, selection: Selection, sweep_usd: float | None, pool: str | None) -> None:
    if pool:
        require_server()
    with prefect_api():
        from flows.sweep import rerun_flow

        parameters = {"sweep": str(sweep_id), "selection": selection.model_dump(), "sweep_usd": sweep_usd}
        _start(open_database(), rerun_flow, parameters, pool, lambda: sweep_id)


def conclude(sweep_id: int) -> None:
    """Print the report and what went wrong, and exit 1 if anything did."""
    from inbounds.cli.report import print_report

    database = open_database()
    print_report(database, sweep_id)
    now = status.progress(database, sweep_id)
    say(
        f"\nSweep {sweep_id} ({now.sweep}): {now.completed} of {now.trials} trials completed; "
        f"spend: {dollars(now.spent_usd)}."
    )
    if shortfall := status.shortfall(database, sweep_id):
        if failed := status.failures(database, sweep_id):
            say()
            print_table(failed)
        more = " --sweep-usd AMOUNT" if (now.spent_usd or 0) >= (now.budget_usd or float("inf")) else ""
        say(f"\n{shortfall} Finish with `inbounds rerun {sweep_id}{more}`.")
        raise typer.Exit(1)
