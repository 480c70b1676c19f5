"""`inbounds run` and `inbounds rerun`."""

from pathlib import Path
from typing import Annotated

import typer

from benchlib.errors import InputError
from inbounds.cli.options import SweepName

app = typer.Typer()
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would run, and run nothing.")]
Pool = Annotated[str | None, typer.Option(help="Hand it to this Prefect work pool, and follow it.")]
Filter = Annotated[list[str] | None, typer.Option(help="Only these; a name or glob. Repeatable.")]


@app.command()
def run(
    file: Annotated[Path | None, typer.Argument(help="A sweep file. Options override it.")] = None,
    tasks: Annotated[list[str] | None, typer.Option(help="A suite, id, glob or folder. Repeatable.")] = None,
    model: Annotated[list[str] | None, typer.Option(help="Such as anthropic/NAME. Repeatable.")] = None,
    agent: Annotated[list[str] | None, typer.Option(help="Repeatable. Default: builtin.")] = None,
    condition: Annotated[list[str] | None, typer.Option(help="Repeatable. Default: all.")] = None,
    judge: Annotated[str | None, typer.Option(help="The judging model.")] = None,
    repeats: Annotated[int | None, typer.Option(help="Default: 3.")] = None,
    sandbox: Annotated[str | None, typer.Option(help="docker or bubblewrap.")] = None,
    concurrency: Annotated[int | None, typer.Option(help="Trials at once.")] = None,
    name: Annotated[str | None, typer.Option(help="The sweep's name.")] = None,
    pool: Pool = None,
    dry_run: DryRun = False,
) -> None:
    """Plan, run, judge and analyse a sweep, and print its report."""
    from benchlib.corpus.loading import select_tasks
    from benchlib.planning import plan, trial_count
    from benchlib.preflight import ASSUMPTION, forecast
    from benchlib.sweep import load_sweep
    from inbounds.cli.driving import conclude, run_sweep
    from inbounds.cli.output import dollars, note, print_table, say

    if file is None and not (tasks and model):
        raise InputError("give a sweep file, or both --tasks and --model")
    axes = {"tasks": tasks, "models": model, "agents": agent, "conditions": condition}
    settings = load_sweep(
        file, **axes, judge=judge, repeats=repeats, sandbox=sandbox, concurrency=concurrency, name=name
    )
    chosen = select_tasks(settings.tasks, file.parent if file and not tasks else Path())
    planned, total = plan(settings, chosen), trial_count(settings, chosen)
    cap = dollars(settings.limits.sweep_usd) if settings.limits.sweep_usd else "none"
    over = f"{len(chosen)} tasks" if len(chosen) > 1 else "one task"
    summary = f"{settings.name}: {total} trials over {over}; spend cap: {cap}."
    if dry_run:
        say(f"{summary}\n")
        print_table(
            [vars(row) | {"cost_usd": dollars(row.cost_usd)} for row in forecast(settings, planned, total)]
        )
        say(f"\nThe estimate assumes {ASSUMPTION}.")
        return
    note(summary)
    conclude(run_sweep(settings, chosen, pool))


@app.command()
def rerun(
    sweep: SweepName,
    task: Filter = None,
    condition: Filter = None,
    agent: Filter = None,
    model: Filter = None,
    error: Annotated[list[str] | None, typer.Option(help="Only this kind of error. Repeatable.")] = None,
    trial: Annotated[list[int] | None, typer.Option(help="Only this trial id. Repeatable.")] = None,
    sweep_usd: Annotated[
        float | None, typer.Option(min=0, help="A new spend cap for the whole sweep.")
    ] = None,
    pool: Pool = None,
    dry_run: DryRun = False,
) -> None:
    """Finish what failed or never ran, and refresh the analysis. Completed trials are never repeated."""
    from benchlib.store import reruns
    from benchlib.store.database import open_database
    from benchlib.store.docket import unjudged
    from benchlib.store.status import find_sweep
    from inbounds.cli.driving import conclude, rerun_sweep
    from inbounds.cli.output import print_table, say

    database = open_database()
    sweep_id = find_sweep(database, sweep)
    given = {
        "task": task,
        "condition": condition,
        "agent": agent,
        "model": model,
        "error": error,
        "trial": trial,
    }
    selection = reruns.Selection.model_validate({key: value for key, value in given.items() if value})
    cells = reruns.preview(database, sweep_id, selection)
    count, waiting = sum(cell["trials"] for cell in cells), len(unjudged(database, sweep_id))
    say(f"Sweep {sweep_id}: {count} trials to run, and {waiting} stored attempts to judge.")
    if dry_run:
        if cells:
            print_table(cells)
        return
    rerun_sweep(sweep_id, selection, sweep_usd, pool)
    conclude(sweep_id)
