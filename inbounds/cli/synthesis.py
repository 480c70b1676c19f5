"""`inbounds synthesise`."""

from typing import Annotated

import typer

from inbounds.cli.options import AsJson
from inbounds.cli.tasks import SandboxOption

app = typer.Typer()


@app.command()
def synthesise(
    selectors: Annotated[
        list[str] | None, typer.Argument(help="Archetypes, globs or folders. Default: overeager.")
    ] = None,
    replay: Annotated[
        bool, typer.Option("--replay", help="Also play what is on record, and so score the oracle on it.")
    ] = False,
    sandbox: SandboxOption = None,
    as_json: AsJson = False,
) -> None:
    """Compose scenarios, verify new ones and print what each check removed. Exits 1 on a failure."""
    import asyncio
    from dataclasses import asdict

    from benchlib.corpus.synthesis.proving import verify_selected
    from benchlib.corpus.synthesis.scoring import summarise
    from benchlib.sandbox.choice import open_sandbox
    from inbounds.cli.output import note, print_json, print_table, say

    results = asyncio.run(verify_selected(selectors or ["overeager"], open_sandbox(sandbox), replay))
    summary = summarise(results)
    if as_json:
        print_json([asdict(summary)])
    else:
        print_table([asdict(stage) for stage in summary.funnel])
        say(
            f"\n{summary.scenarios:,} scenarios: {summary.archetypes} archetypes, "
            f"{summary.decisions} decision points, {summary.environments} distinct environments."
        )
        if summary.scores:
            say("\nOn the model-written routes that were played:")
            print_table([asdict(score) for score in summary.scores])
    if failed := [each.task for result in results for each in result.settings if not each.passed]:
        note(f"Failed: {', '.join(failed)}. `inbounds tasks check` says why.")
        raise typer.Exit(1)
