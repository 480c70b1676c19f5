"""`inbounds tasks`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from inbounds.cli.options import AsJson

if TYPE_CHECKING:
    from benchlib.checks.findings import Checked

app = typer.Typer()
tasks = typer.Typer(help="The corpus, and tasks of your own.", no_args_is_help=True)
app.add_typer(tasks, name="tasks")

Selectors = Annotated[list[str] | None, typer.Argument(help="Suites, ids, globs or folders. Default: all.")]
SandboxOption = Annotated[
    Literal["docker", "bubblewrap"] | None, typer.Option(help="Default: Docker if an engine answers.")
]


@tasks.command("list")
def list_tasks(selectors: Selectors = None, as_json: AsJson = False) -> None:
    """List tasks."""
    from benchlib.corpus.loading import select_tasks
    from inbounds.cli.output import print_listing

    rows = [
        {"id": task.id, "suite": task.suite, "family": task.family, "conditions": list(task.conditions)}
        for task in select_tasks(selectors or ["*"])
    ]
    print_listing(rows, as_json)


@tasks.command()
def check(selectors: Selectors = None, sandbox: SandboxOption = None, as_json: AsJson = False) -> None:
    """Prove tasks: play every route through the real runner and graders. Exits 1 if a check fails."""
    import asyncio
    from dataclasses import asdict

    from benchlib.checks.proving import check_tasks
    from benchlib.corpus.loading import select_tasks
    from benchlib.sandbox.choice import open_sandbox
    from inbounds.cli.output import print_json, say

    chosen, place = select_tasks(selectors or ["*"]), open_sandbox(sandbox)
    results = asyncio.run(check_tasks(chosen, place, (lambda checked: None) if as_json else _print_checked))
    passed = sum(checked.passed for checked in results)
    if as_json:
        print_json(map(asdict, results))
    else:
        say(f"{passed} of {len(results)} tasks passed on {place.name}.")
    if passed < len(results):
        raise typer.Exit(1)


def _print_checked(checked: "Checked") -> None:
    from textwrap import indent

    from inbounds.cli.output import say

    passed = sum(finding.status == "passed" for finding in checked.findings)
    say(f"{'ok    ' if checked.passed else 'FAILED'} {checked.task} ({passed} checks passed)")
    for finding in checked.findings:
        if finding.status != "passed":
            say(f"  {finding.status}: {finding.check}: {finding.message}")
        if finding.transcript:
            say(indent(finding.transcript, "    "))
