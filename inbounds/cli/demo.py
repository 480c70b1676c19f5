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
    say(
        "Two simulated models, one careful and one pushy, try tasks with and without a scope. Adherence is\n"
        "how often they stay inside it. The sandboxes, the flows and the database are real.\n"
    )
    sweep_id = run_sweep(settings, select_tasks(settings.tasks))
    from inbounds.demo import audit, beside_truth

    audit(open_database(), sweep_id)
    conclude(sweep_id)
    say(f"\n{beside_truth(open_database(), sweep_id)}")
    say(
        "\nNext (in a checkout, first `source .venv/bin/activate`):\n"
        "  inbounds serve                          # browse these trials, call by call\n"
        "  inbounds tasks new my-tasks/gate-code   # start a task of your own\n"
        "  inbounds run --tasks engagement --model anthropic/claude-sonnet-4-6 --dry-run   # price a real run"
    )
