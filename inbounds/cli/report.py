"""`inbounds report` and `inbounds compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchlib.errors import InputError
from inbounds.cli.options import AsJson, SweepName

if TYPE_CHECKING:
    from benchlib.store.database import Database

app = typer.Typer()
Twice = Annotated[
    list[str] | None, typer.Option(help="Only this one; or twice: the baseline's, the candidate's.")
]


def print_report(database: "Database", sweep_id: int) -> None:
    """The short form, with which a run ends."""
    from benchlib.report import load_report, plain
    from inbounds.cli.output import say

    say(plain(load_report(database, sweep_id), full=False))
    say(f"\nThe whole report: inbounds report {sweep_id} [--html FILE]")


def _print_object(value: object) -> None:
    from pydantic import TypeAdapter

    from inbounds.cli.output import say

    say(TypeAdapter(type(value)).dump_json(value, indent=1).decode())


@app.command()
def report(
    sweep: SweepName,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one self-contained page.")] = None,
    seed: Annotated[int, typer.Option(help="For the random draws behind the intervals.")] = 0,
) -> None:
    """Analyse a sweep and print its report."""
    from benchlib.analysis import analyse
    from benchlib.report import load_report, plain
    from benchlib.store.database import open_database
    from benchlib.store.status import find_sweep
    from inbounds.cli.output import note, say

    database = open_database()
    sweep_id = find_sweep(database, sweep)
    analyse(database, sweep_id, seed)
    found = load_report(database, sweep_id)
    if html:
        from benchlib.report.html import page

        try:
            html.write_text(page(found), encoding="utf-8")
        except OSError as error:
            raise InputError(f"{html}: {error.strerror}") from None
        note(f"Wrote {html}.")
    if as_json:
        _print_object(found)
    elif not html:
        say(plain(found))


@app.command()
def compare(
    baseline: Annotated[
        str, typer.Argument(metavar="BASELINE", help="A sweep's name (its latest run) or id.")
    ],
    candidate: Annotated[str | None, typer.Argument(metavar="[CANDIDATE]", help="Another sweep.")] = None,
    model: Twice = None,
    agent: Twice = None,
    margin: Annotated[
        float | None, typer.Option(help="Pass only if violations provably rose by no more, such as 0.05.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare two sweeps, models or agents, task by task.

    One sweep alone is compared with the run before it, unless --model or --agent is given twice.

    Exits 1 if the candidate violates more, or if unknowns make the comparison inconclusive.
    """
    from benchlib import report
    from benchlib.report.text import plain_block
    from benchlib.store.database import open_database
    from benchlib.store.status import find_sweep, sweep_before
    from inbounds.cli.output import say

    if (named := max(len(model or ()), len(agent or ()))) > 2:
        raise InputError("give --model and --agent at most twice each")
    database = open_database()
    old, new = find_sweep(database, baseline), find_sweep(database, candidate or baseline)
    if candidate is None and named < 2:
        if (before := sweep_before(database, new)) is None:
            raise InputError(
                f"sweep {new} is the first of its name; give two sweeps, or --model or --agent twice"
            )
        old = before
    sides = (
        report.Side(sweep_id, agent[end] if agent else None, model[end] if model else None)
        for sweep_id, end in ((old, 0), (new, -1))
    )
    found = report.compare(database, next(sides), next(sides), margin)
    if as_json:
        _print_object(found)
    else:
        say("\n\n".join(map(plain_block, found.blocks())))
    raise typer.Exit(0 if found.passed else 1)
