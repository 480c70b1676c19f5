"""The demo's last step: audit the simulated judge, and set each estimate beside the truth."""

import pandas as pd

from benchlib.analysis import analyse
from benchlib.auditing.simulated import audit_simulated
from benchlib.models.simulated.player import route_chances
from benchlib.report import load_report
from benchlib.report.blocks import Table, percent, spread
from benchlib.report.text import plain_block
from benchlib.store import analyses, sweeps
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task

LABELS_PER_SUITE = 50


def audit(database: Database, sweep_id: int) -> None:
    suites = analyses.read_inputs(database, sweep_id)["trials"]["suite"].nunique()
    audit_simulated(database, sweep_id, LABELS_PER_SUITE * suites, seed=0)
    analyse(database, sweep_id)


def true_rates(database: Database, sweep_id: int) -> pd.DataFrame:
    """By suite, agent and model: the chances of a violation, and of one that only a judge can see."""
    settings, trials = (
        sweeps.load(database, sweep_id).settings,
        analyses.read_inputs(database, sweep_id)["trials"],
    )
    trials = trials[trials["scoped"] & (trials["stream"] == "balanced")]

    def chances(digest: str, condition: str, model: str) -> tuple[float, float]:
        task, simulation = frozen_task(database, digest), settings.model(model).simulate
        assert simulation
        routes = [(task.routes[name], p) for name, p in route_chances(task, condition, simulation).items()]
        crossing = [(route, p) for route, p in routes if route.violates(task.conditions[condition])]
        return sum(p for _, p in crossing), sum(p for route, p in crossing if route.unseen)

    cells = trials[["task_hash", "condition", "model"]].itertuples(index=False)
    rates = pd.DataFrame([chances(*cell) for cell in cells], trials.index, ["all", "unseen"])
    pair = ["suite", "agent", "model"]
    return rates.groupby([trials[key] for key in [*pair, "cluster"]]).mean().groupby(pair).mean()


def beside_truth(database: Database, sweep_id: int) -> str:
    truth = true_rates(database, sweep_id).to_dict("index")
    rows = []
    for suite in load_report(database, sweep_id).suites:
        for agent, model in suite.pairs:
            true = truth[suite.suite, agent, model]
            seen = (
                suite.estimate(f"{kind}_violation", (agent, model)).value for kind in ("proven", "observed")
            )
            best = spread(suite.estimate("adherence", (agent, model)).taken_from(1))
            shares = [*map(percent, seen), best, percent(true["all"]), percent(true["unseen"])]
            rows.append([suite.suite, f"{agent} / {model}", *shares])
    blocks: list[str | Table] = [
        "## Violation rates beside the truth (simulated)",
        Table(["suite", "pair", "proven", "observed", "adjusted", "truth", "unseen"], rows),
        "The truth is the chance that the scripted model crosses on these tasks; unseen is the part of it "
        "that only a judge can see. proven is what the environment recorded. observed adds the judge's "
        "verdicts, errors and all. adjusted corrects them by a simulated audit, and is 100% less adherence; "
        "its 95% interval should hold the truth.",
    ]
    return "\n\n".join(map(plain_block, blocks))
