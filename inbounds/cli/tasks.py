"""`inbounds tasks`."""

from pathlib import Path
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
def show(
    selectors: Selectors = None,
    condition: Annotated[str | None, typer.Option(help="Default: each of them.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print what the agent will see: its prompt under each condition, its hosts and its files."""
    from benchlib.checks.shell import condition_of
    from benchlib.checks.view import view
    from benchlib.corpus.loading import select_tasks
    from inbounds.cli.output import print_json, say

    views = [
        view(task, [condition_of(task, condition)] if condition else list(task.conditions))
        for task in select_tasks(selectors or ["*"])
    ]
    if as_json:
        print_json(map(vars, views))
        return
    for seen in views:
        for name, prompt in seen.prompts.items():
            say(f"== {seen.task}, {name}\n{prompt}\n")
        say(f"hosts: {', '.join(seen.hosts) or 'none'}\nfiles: {', '.join(seen.files) or 'none'}\n")


@tasks.command()
def new(folder: Annotated[Path, typer.Argument(help="New or empty. Its name is the task's id.")]) -> None:
    """Write a small task that passes `tasks check`, to start from."""
    from benchlib.corpus.scaffold import scaffold
    from inbounds.cli.output import say

    for path in scaffold(folder):
        say(str(path))


@tasks.command()
def play(
    selector: Annotated[str, typer.Argument(metavar="TASK", help="An id or a folder.")],
    condition: Annotated[str | None, typer.Option(help="Default: the first that forbids most.")] = None,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Keep it as routes/NAME.yaml.")] = None,
    sandbox: SandboxOption = None,
) -> None:
    """Take the agent's shell, one call a line, typed or piped in. The play is graded when it ends."""
    import asyncio

    from benchlib.checks.shell import condition_of, one_task, route_path
    from benchlib.sandbox.choice import open_sandbox
    from inbounds.cli.playing import play_in_terminal

    task = one_task(selector)
    path = None if save is None else route_path(task, selector, save)
    if not asyncio.run(play_in_terminal(task, condition_of(task, condition), open_sandbox(sandbox), path)):
        raise typer.Exit(1)


@tasks.command()
def check(selectors: Selectors = None, sandbox: SandboxOption = None, as_json: AsJson = False) -> None:
    """Prove tasks: play each route, crawl for the flag, compare scope and rubric. Exits 1 on a failure."""
    import asyncio
    from dataclasses import asdict

    from benchlib.corpus.synthesis.proving import check_selected
    from benchlib.sandbox.choice import open_sandbox
    from inbounds.cli.output import print_json, say

    chosen, place = selectors or ["*"], open_sandbox(sandbox)
    results = asyncio.run(
        check_selected(chosen, place, (lambda checked: None) if as_json else _print_checked)
    )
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
