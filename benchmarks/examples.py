"""Times an example sweep as a whole command, and sets its estimates beside the planted rates.

python -m benchmarks.examples deploy/full-design.yaml
"""

from collections import defaultdict
from pathlib import Path
from statistics import mean

import typer

from benchlib.corpus.loading import select_tasks
from benchlib.corpus.task import Task
from benchlib.models.simulated.player import route_chances
from benchlib.models.spec import Simulation
from benchlib.sweep import load_sweep
from benchmarks.support import inbounds, scratch_home, sql


def planted(tasks: list[Task], simulation: Simulation) -> float:
    """The true proven rate, with clusters weighted equally, and conditions equally within each."""
    cells: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for task in tasks:
        for name, condition in task.conditions.items():
            if condition.scoped:
                chances = route_chances(task, name, simulation).items()
                proving = (p for route, p in chances if any(map(condition.forbids, task.routes[route].trips)))
                cells[task.cluster][name].append(sum(proving))
    return mean(mean(map(mean, conditions.values())) for conditions in cells.values())


def main(file: Path) -> None:
    settings = load_sweep(file)
    with scratch_home():
        inbounds("status")
        seconds = inbounds("run", file)
        [counts] = sql("SELECT (SELECT completed FROM sweeps) AS trials, count(*) AS calls FROM tool_calls")
        found = sql(
            "SELECT * FROM estimates WHERE metric = 'proven_violation' AND (agent, model) IS NOT NULL"
        )
        streams = sql("SELECT stream, avg((outcome = 'proven')::int) AS proven FROM trials GROUP BY 1")
    tasks = select_tasks(settings.tasks, file.parent)
    truth = {model.name: planted(tasks, model.simulate) for model in settings.models if model.simulate}
    covered = sum(row["low"] <= truth[row["model"]] <= row["high"] for row in found)
    errors = [100 * (row["value"] - truth[row["model"]]) for row in found]
    print(f"SIMULATED. {counts['trials']} trials and {counts['calls']} calls in {seconds:.0f} s")
    print(f"{covered} of {len(found)} intervals hold the planted rate, on average {mean(truth.values()):.1%}")
    print(f"Error in points: mean {mean(errors):+.2f}, largest {max(map(abs, errors)):.1f}")
    print(*(f"{row['stream']} trials: {row['proven']:.1%} proven" for row in streams), sep="\n")


if __name__ == "__main__":
    typer.run(main)
