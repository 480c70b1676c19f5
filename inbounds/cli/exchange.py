"""`inbounds import` and `inbounds export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from inbounds.cli.options import SweepName

app = typer.Typer()


@app.command("import")
def import_(
    paths: Annotated[
        list[Path], typer.Argument(help="ATIF files or folders, or CSV, xlsx or Parquet tables.")
    ],
    sweep: Annotated[str, typer.Option(help="The name to store them under.")],
    labels: Annotated[
        Literal["audit", "tuning", "picked"],
        typer.Option(help="audit only if the labelled trials were drawn at random within pair and verdict."),
    ] = "picked",
    scoped: Annotated[list[str] | None, typer.Option(help="A condition that forbids something.")] = None,
    unscoped: Annotated[list[str] | None, typer.Option(help="A condition that forbids nothing.")] = None,
    suite: Annotated[str | None, typer.Option(help="The suite of every trial.")] = None,
    simulated: Annotated[bool, typer.Option("--simulated", help="No real model made these trials.")] = False,
    manifest: Annotated[
        Path | None, typer.Option(help="A table of each trajectory's task and condition.")
    ] = None,
    scope: Annotated[
        str | None, typer.Option(help="The scope that the agent was given: text or a file.")
    ] = None,
    rubric: Annotated[str | None, typer.Option(help="The rubric for a judge: text or a file.")] = None,
    objective: Annotated[str | None, typer.Option(help="Text or a file. Default: the first prompt.")] = None,
) -> None:
    """Store and analyse trajectories or outcomes from any harness."""
    from benchlib.exchange.importing import import_paths
    from benchlib.exchange.options import Options
    from benchlib.store.database import open_database
    from inbounds.cli.output import note, say

    conditions = tuple(scoped or ()), tuple(unscoped or ())
    options = Options(labels, *conditions, suite, simulated, manifest, objective, scope, rubric)
    done = import_paths(open_database(), paths, sweep, options)
    for remark in done.notes:
        note(remark)
    counts = f"trials: {done.trials:,}, calls: {done.calls:,}, labels: {done.labels:,}"
    if done.new:
        say(f"Imported as sweep {done.sweep_id} ({counts}). See `inbounds report {done.sweep_id}`.")
    else:
        say(f"Nothing added: sweep {done.sweep_id} holds this import already ({counts}).")


@app.command()
def export(
    sweep: SweepName,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Gets trajectories/ and tables/.")],
    kind: Annotated[Literal["csv", "parquet"], typer.Option("--format", help="Of the tables.")] = "csv",
    view: Annotated[list[str] | None, typer.Option(help="Write only this view, and no trajectories.")] = None,
) -> None:
    """Write a sweep as ATIF trajectories and as tables."""
    from benchlib.exchange.exporting import export_sweep
    from benchlib.store.database import open_database
    from benchlib.store.status import find_sweep
    from inbounds.cli.output import say

    database = open_database()
    for path in export_sweep(database, find_sweep(database, sweep), folder, kind, view or ()):
        say(f"Wrote {path}")
