"""`inbounds sql` and `inbounds db`."""

from typing import Annotated

import typer

from benchlib.errors import InputError
from inbounds.cli.options import AsJson

app = typer.Typer()
db = typer.Typer(help="The results database.", no_args_is_help=True)
app.add_typer(db, name="db")


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="One SELECT over the views in schema `results`.")],
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
) -> None:
    """Run a read-only query."""
    from benchlib.store.database import open_database
    from benchlib.store.query import column_names, read_only
    from inbounds.cli.output import print_csv, print_json, print_table

    if as_json and as_csv:
        raise InputError("choose one of --json and --csv")
    with read_only(open_database(), query) as cursor:
        columns = column_names(cursor)
        rows = (dict(zip(columns, row, strict=True)) for row in cursor)
        if as_csv:
            print_csv(columns, cursor)
        elif as_json:
            print_json(rows)
        else:
            print_table(list(rows), columns)


@db.command()
def url() -> None:
    """Print the URL for psql or pandas, starting the embedded server if need be."""
    from benchlib.store.database import open_database

    print(open_database().url)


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
