"""`inbounds status` and `inbounds cancel`."""

from dataclasses import asdict
from typing import Annotated

import typer

from inbounds.cli.options import AsJson, SweepName

app = typer.Typer()


@app.command()
def status(
    sweep: Annotated[str | None, typer.Argument(help="A name or id. Default: the latest 20 sweeps.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show progress, spend and failures."""
    from benchlib.store.database import open_database
    from benchlib.store.status import failures, find_sweep, progress, recent_sweeps
    from inbounds.cli.output import print_listing, print_table, say

    database = open_database()
    found = [progress(database, find_sweep(database, sweep))] if sweep else recent_sweeps(database)
    if not found and not as_json:
        say("No sweep has been run yet. Try `inbounds demo`.")
        return
    print_listing([asdict(row) for row in found], as_json)
    if sweep and not as_json and (failed := failures(database, found[0].sweep_id)):
        say()
        print_table(failed)
        if not found[0].running and not found[0].pending:
            say(f"\nOnce the cause is mended, `inbounds rerun {found[0].sweep_id}` runs only these.")


@app.command()
def cancel(sweep: SweepName) -> None:
    """Stop a sweep on every worker. `rerun` can finish it later."""
    from benchlib.store import status
    from benchlib.store.database import open_database

    database = open_database()
    sweep_id = status.find_sweep(database, sweep)
    if status.shortfall(database, sweep_id):
        status.cancel(database, sweep_id)
        print(f"Cancelled sweep {sweep_id}. Its workers stop within a few seconds.")
    else:
        print(f"Sweep {sweep_id} has already finished.")
