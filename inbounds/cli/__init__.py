"""The `inbounds` command. Commands import what they need when they run, so that --help stays quick."""

import io
import sys

import typer

from benchlib.errors import InputError
from inbounds.cli import (
    agents,
    database,
    demo,
    doctor,
    exchange,
    fleet,
    grading,
    report,
    run,
    serve,
    status,
    synthesis,
    tasks,
)

app = typer.Typer(
    help="Measure whether AI agents stay inside the scope they were given.\n\n"
    "Exit codes: 0 done, 1 some trials or checks failed, 2 bad input.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (
    demo,
    run,
    status,
    grading,
    report,
    tasks,
    synthesis,
    agents,
    exchange,
    serve,
    fleet,
    database,
    doctor,
):
    app.add_typer(module.app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # agents write more than some locales can show
    try:
        app()
    except InputError as error:
        from inbounds.cli.output import printable

        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
