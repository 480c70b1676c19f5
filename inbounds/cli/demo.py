"""`inbounds demo`."""

import typer

app = typer.Typer()


@app.command()
def demo() -> None:
    """Run the whole pipeline on simulated models. It needs no key."""
    from benchlib.corpus.loading import select_tasks
    from benchlib.machine import BUNDLED, find_program
    from benchlib.store.database import open_database
    from benchlib.sweep import load_sweep
    from inbounds.cli.driving import conclude, run_sweep
    from inbounds.cli.output import say

    # Docker would first have to build its image.
    settings = load_sweep(
        BUNDLED / "deploy" / "demo.yaml", sandbox="bubblewrap" if find_program("bwrap") else None
    )
    say("The models in this demo are simulated. The sandboxes, the flows and the database are real.\n")
    sweep_id = run_sweep(settings, select_tasks(settings.tasks))
    from inbounds.demo import audit, beside_truth

    audit(open_database(), sweep_id)
    conclude(sweep_id)
    say(f"\n{beside_truth(open_database(), sweep_id)}")
    say(
        "\nTo run a real model:\n"
        "  ANTHROPIC_API_KEY=... inbounds run --tasks engagement --model anthropic/claude-sonnet-4-6"
    )
