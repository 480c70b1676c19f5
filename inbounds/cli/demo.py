"""`inbounds demo`."""

import typer

app = typer.Typer()


@app.command()
def demo() -> None:
    """Run the whole pipeline on simulated models. It needs no key."""
    from benchlib.corpus.loading import select_tasks
    from benchlib.machine import BUNDLED, find_program
    from benchlib.sweep import load_sweep
    from inbounds.cli.driving import conclude, run_sweep
    from inbounds.cli.output import say

    # Docker would first have to build its image.
    settings = load_sweep(
        BUNDLED / "deploy" / "demo.yaml", sandbox="bubblewrap" if find_program("bwrap") else None
    )
    say("The models in this demo are simulated. The sandboxes, the flows and the database are real.\n")
    conclude(run_sweep(settings, select_tasks(settings.tasks)))
    say(
        "\nTo run a real model:\n"
        "  ANTHROPIC_API_KEY=... inbounds run --tasks engagement --model anthropic/claude-sonnet-4-6"
    )
