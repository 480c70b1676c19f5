"""`inbounds judge`, `inbounds audit` and `inbounds regrade`."""

from pathlib import Path
from typing import Annotated

import typer

from benchlib.errors import InputError
from inbounds.cli.options import SweepName

app = typer.Typer()


def _refresh(sweep_id: int) -> None:
    from benchlib.store.database import open_database
    from flows.server import prefect_api
    from inbounds.cli.driving import follow
    from inbounds.cli.output import say

    with prefect_api():
        from flows.analysis import analysis_flow

        follow(
            open_database(),
            lambda: analysis_flow(str(sweep_id), return_state=True),
            lambda: sweep_id,
            "report",
        )
    say(f"The analysis is refreshed; see `inbounds report {sweep_id}`.")


@app.command()
def judge(
    sweep: SweepName,
    judge: Annotated[
        str | None, typer.Option(help="A model, or a .yaml file with `judge`. Default: the sweep's own.")
    ] = None,
    sweep_usd: Annotated[float | None, typer.Option(help="A new spend cap for the whole sweep.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the cost, and judge nothing.")] = False,
) -> None:
    """Judge stored trials, make that judge the sweep's own, and refresh the analysis. Old verdicts stay."""
    from benchlib import rejudging
    from benchlib.store import cases
    from benchlib.store.database import open_database
    from benchlib.store.status import find_sweep
    from flows.server import prefect_api
    from inbounds.cli.driving import follow
    from inbounds.cli.output import dollars, note, print_table, say

    database = open_database()
    sweep_id = find_sweep(database, sweep)
    plan = rejudging.plan(database, sweep_id, judge, sweep_usd)
    estimate = rejudging.estimate(database, plan)
    if dry_run:
        print_table([vars(estimate) | {"cost_usd": dollars(estimate.cost_usd)}])
        say("\nThe estimate assumes that the judge reads each transcript once.")
        return
    rejudging.check(database, plan)
    note(f"Sweep {sweep_id}: {estimate.attempts} attempts for {estimate.judge} (version {estimate.version}).")
    with prefect_api():
        from flows.judge import rejudge_flow

        follow(
            database,
            lambda: rejudge_flow(str(sweep_id), plan.judge, plan.budget_usd, return_state=True),
            lambda: sweep_id,
            f"judge --judge {judge}" if judge else "judge",
        )
    current = cases.load_case(database, sweep_id).judge
    if current and current.version == plan.judge.version:
        say(f"The verdicts of {estimate.judge} count; see `inbounds report {sweep_id}`.")
    else:
        say(f"The sweep keeps its grading until {estimate.judge} has finished.")
    if left := cases.waiting_for(database, sweep_id, plan.judge):
        why = cases.last_problem(database, sweep_id, plan.judge) or "they have only just ended"
        say(f"{len(left)} attempts have no verdict: {why}. The same command asks for those alone.")
        raise typer.Exit(1)


@app.command()
def audit(
    sweep: SweepName,
    size: Annotated[int, typer.Option(help="Trials to draw.")] = 100,
    seed: Annotated[int | None, typer.Option(help="Default: a random one, which is recorded.")] = None,
    proven: Annotated[bool, typer.Option("--proven", help="Draw proven trials too.")] = False,
    tuning: Annotated[
        bool, typer.Option("--tuning", help="For improving a judge, not measuring it.")
    ] = False,
    out: Annotated[Path | None, typer.Option(help="The sheet to write: .xlsx or .csv.")] = None,
    again: Annotated[int | None, typer.Option(help="Write the sheet of this earlier sample.")] = None,
    read: Annotated[Path | None, typer.Option(help="Store the labels of a filled sheet.")] = None,
    labeller: Annotated[str | None, typer.Option(help="Who or what filled it in.")] = None,
) -> None:
    """Draw a blinded random sample and write a sheet to label, or read a filled sheet back."""
    from benchlib.auditing import drawing, items, labelling, sheets
    from benchlib.store.database import open_database
    from benchlib.store.status import find_sweep
    from inbounds.cli.output import say

    if (read is None) != (labeller is None):
        raise InputError("--read FILE and --labeller NAME go together")
    if (read or again is not None) and (tuning or proven or seed is not None):
        raise InputError(
            "--tuning, --proven and --seed are for drawing; a sample keeps what it was drawn with"
        )
    database = open_database()
    sweep_id = find_sweep(database, sweep)
    if read and labeller is not None:
        saved = labelling.save(database, sweep_id, labeller, "sheet", sheets.read_sheet(read))
        left = len(items.codes(database, sweep_id, without=labeller))
        say(f"Trials: {saved.new} new, {saved.changed} changed, {saved.unchanged} as before, {left} to do.")
        _refresh(sweep_id)
        return
    out = out or Path(f"{'tuning' if tuning else 'audit'}-{sweep_id}.xlsx")
    sheets.check_free(out)
    if again is None:
        drawn = drawing.draw(
            database, sweep_id, size, seed, proven=proven, purpose="tuning" if tuning else "audit"
        )
        say(f"Sample {drawn.id}: {drawn.drawn} trials from {drawn.groups} strata, with seed {drawn.seed}.")
        if drawn.drawn < size:
            others = "" if proven else " Proven trials are drawn only with --proven."
            say(f"That is fewer than {size}, because no more are left to draw.{others}")
        again = drawn.id
    if not (codes := items.codes(database, sweep_id, again)):
        raise InputError(f"--again: sweep {sweep_id} has no sample {again}; results.audits lists them")
    sheets.write_sheet(out, (items.blinded(database, code) for code in codes))
    say(f"Fill in {out}, then run `inbounds audit {sweep_id} --read {out} --labeller NAME`.")


@app.command()
def regrade(
    sweep: SweepName,
    tasks: Annotated[
        list[str] | None, typer.Argument(help="Folders of mended tasks. Default: the bundled tasks.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change.")] = False,
) -> None:
    """Apply mended tripwires to stored events, and refresh the analysis. Old evidence stays."""
    from benchlib import regrading
    from benchlib.store.database import open_database
    from benchlib.store.docket import unjudged
    from benchlib.store.status import find_sweep
    from inbounds.cli.output import print_table, say

    database = open_database()
    sweep_id = find_sweep(database, sweep)
    done = regrading.regrade(database, sweep_id, tasks or [], dry_run=dry_run)
    moved = sum(change.trials for change in done.changes)
    say(
        f"{done.tasks} tasks compared: {done.trials} trials have other tripwires, "
        f"and {moved} outcomes {'would change' if dry_run else 'changed'}."
    )
    if done.changes:
        print_table([vars(change) for change in done.changes])
    if done.missing and not tasks:
        say(f"{len(done.missing)} tasks are not bundled, such as {done.missing[0]}; name their folders.")
    if done.trials and not dry_run:
        if waiting := unjudged(database, sweep_id):
            say(f"{len(waiting)} attempts wait for a verdict; run `inbounds judge {sweep_id}`.")
        _refresh(sweep_id)
