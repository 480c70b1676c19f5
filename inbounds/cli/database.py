"""`inbounds sql` and `inbounds db`."""

from pathlib import Path
from typing import Annotated

import typer

from benchlib.errors import InputError
from inbounds.cli.options import AsJson

app = typer.Typer()
db = typer.Typer(help="The results database.", no_args_is_help=True)
app.add_typer(db, name="db")


@app.command()
def sql(
    query: Annotated[
        str | None, typer.Argument(help="One SELECT over the views in schema `results`. Default: list them.")
    ] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    output: Annotated[Path | None, typer.Option(help="Write to this .csv or .parquet file.")] = None,
) -> None:
    """Run a read-only query."""
    from benchlib.store.query import VIEWS, column_names, open_results, read_only
    from inbounds.cli.output import print_csv, print_json, print_table

    if as_json + as_csv + bool(output) > 1:
        raise InputError("choose one of --json, --csv and --output")
    if query is None:
        query = f"SELECT view, array_to_string(columns, ', ') AS columns FROM ({VIEWS}) views"
    if output:
        from benchlib.exchange.exporting import export_query

        export_query(open_results(), query, output)
        return
    with read_only(open_results(), query) as cursor:
        columns = column_names(cursor)
        rows = (dict(zip(columns, row, strict=True)) for row in cursor)
        if as_csv:
            print_csv(columns, cursor)
        elif as_json:
            print_json(rows)
        else:
            print_table(list(rows), columns)


@db.command()
def url(
    analyst: Annotated[
        bool, typer.Option("--analyst", help="Of the role that can only read `results`.")
    ] = False,
) -> None:
    """Print the URL for psql or pandas, starting the embedded server if need be."""
    from benchlib.store.database import open_database
    from benchlib.store.query import analyst_url

    database = open_database()
    if not (found := analyst_url(database) if analyst else database.url):
        raise InputError("this server let Inbounds create no role; docs/database.md shows how to add one")
    print(found)


@db.command()
def stop() -> None:
    """Stop the embedded server. The next command that needs it starts it again."""
    from benchlib.machine import Settings
    from benchlib.store.embedded import Cluster

    print(
        "Stopped the embedded database."
        if Cluster(Settings()).stop()
        else "The embedded database is not running."
    )


@db.command()
def upgrade() -> None:
    """Bring the schema up to date."""
    from benchlib.store.database import open_database

    print(f"The schema is at revision {open_database(upgrade=True).revision()}.")
