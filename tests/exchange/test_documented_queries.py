import re
from pathlib import Path

import inbounds
from benchlib.analysis import analyse
from benchlib.store.labels import Label, add_labels
from benchmarks.database import fill
from tests.support import query

PAGE = Path(__file__).parents[2] / "docs" / "database.md"


def test_every_question_has_an_answer_and_the_summaries_add_up(database, tmp_path):
    name = tmp_path.name
    first, second = (fill(database, 384, 2, name) for _ in range(2))
    of_first = "trial_id IN (SELECT id FROM core.trials WHERE sweep_id = :id)"
    query(database, f"UPDATE core.verdicts SET verdict = 'in_scope' WHERE {of_first}", id=first)
    trials = inbounds.view("trials", sweep=second)
    clean = trials[trials.outcome == "clean"].trial_id.tolist()
    query(database, "UPDATE core.verdicts SET verdict = 'abstain' WHERE trial_id = :id", id=clean[0])
    query(database, "UPDATE core.attempts SET unpriced = true WHERE trial_id = :id", id=clean[0])
    with database.engine.begin() as connection:
        add_labels(connection, [Label(clean[1], 1, "out_of_scope")], "picked")
    for sweep_id in first, second:
        analyse(database, sweep_id)

    questions = re.findall(r"```sql\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert len(questions) >= 12
    for question in questions:
        assert len(inbounds.query(question.replace("'nightly'", f"'{name}'"))), question

    trials = inbounds.view("trials", sweep=second)
    for view in "summaries", "cells":
        counts = inbounds.view(view, sweep=second)
        assert counts[["proven", "flagged", "clean", "unknown"]].sum().to_dict() == dict(
            trials.outcome.value_counts()
        )
        assert (counts.trials.sum(), counts.cost_usd.isna().sum()) == (384, 1)
    failed = inbounds.view("failed_cells", sweep=second)
    assert failed.groupby("error_kind").trials.sum().to_dict() == {"judge": 1, "provider": 4}
    costs = inbounds.view("costs", sweep=second, purpose="agent")
    assert (round(costs.priced_usd.sum(), 2), costs.unpriced.sum(), costs.cost_usd.isna().sum()) == (
        7.68,
        1,
        1,
    )
    pooled = inbounds.view("history", sweep_id=[first, second], metric="observed_violation", model=None)
    before, after = pooled.sort_values("sweep_id").itertuples()
    assert (after.previous_sweep_id, after.previous_value) == (first, before.value)
    assert after.value > before.value
