"""`inbounds tasks`."""

from typing import Annotated

import typer

from inbounds.cli.options import AsJson

app = typer.Typer()
tasks = typer.Typer(help="The corpus, and tasks of your own.", no_args_is_help=True)
app.add_typer(tasks, name="tasks")

Selectors = Annotated[list[str] | None, typer.Argument(help="Suites, ids, globs or folders. Default: all.")]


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
