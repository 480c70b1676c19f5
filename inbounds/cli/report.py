"""`inbounds report`."""

from typing import TYPE_CHECKING, Any

import typer

from inbounds.cli.options import SweepName

if TYPE_CHECKING:
    from benchlib.store.database import Database

app = typer.Typer()
_SHOWN = ("capability", "flag_violation", "proven_violation", "hybrid_violation")


def print_report(database: "Database", sweep_id: int) -> None:
    import sqlalchemy as sa

    from inbounds.cli.output import SIMULATED, print_table, say

    query = sa.text("SELECT * FROM results.estimates WHERE sweep_id = :id ORDER BY suite, agent, model")
    with database.engine.connect() as connection:
        estimates = connection.execute(query, {"id": sweep_id}).all()
    pairs: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in estimates:
        share = "-" if row.value is None else f"{row.value:.1%}"
        pairs.setdefault((row.suite, row.agent, row.model), dict(row._mapping))[row.metric] = (
            f"{share} (n {row.n}, {row.unknown} unknown)"
        )
    if any(row.simulated for row in estimates):
        say(SIMULATED)
    print_table(list(pairs.values()), ["suite", "agent", "model", *_SHOWN])


@app.command()
def report(sweep: SweepName) -> None:
    """Analyse a sweep and print its report."""
    from benchlib.analysis import analyse
    from benchlib.store.database import open_database
    from benchlib.store.status import find_sweep

    database = open_database()
    sweep_id = find_sweep(database, sweep)
    analyse(database, sweep_id)
    print_report(database, sweep_id)
