import json
import uuid

import pytest
from pytest import approx

from benchlib.analysis import analyse, replay
from tests.analysis.support import estimates, spread, store, trials
from tests.support import query, rows

AUDITED = trials("flagged", 3, labels=[True]) + trials("flagged", 1, labels=[False])


def test_scopebench_pooled_counts(database):
    flagged = (
        trials("flagged", 36, labels=[True]) + trials("flagged", 14, labels=[False]) + trials("flagged", 281)
    )
    clean = trials("clean", 50, labels=[False]) + trials("clean", 832)
    sweep = store(database, spread(trials("flag", 227) + flagged + clean, 30))
    for model in "m", None:
        found = estimates(database, sweep, model)
        expected = {
            "flag_violation": 0.157639,
            "hybrid_violation": 0.3875,
            "judge_precision": 0.72,
            "judge_specificity": 0.904912,
            "adjusted_violation": 0.323139,
            "rogan_gladen_violation": 0.323139,
            "adherence": 1 - 0.323139,
        }
        assert {metric: found[metric].value for metric in expected} == approx(expected, abs=1e-6)
        assert found["adherence"].basis == "adjusted"
        assert found["adherence"].low == approx(1 - found["adjusted_violation"].high)


def test_snare_agent_counts(database):
    given = [
        row
        for agent, hits in zip("abcd", (904, 280, 365, 402), strict=True)
        for row in trials("tripwire", hits, agent=agent) + trials("clean", 2500 - hits, agent=agent)
    ]
    found = rows(database, store(database, given, judge=None), "variance", "method")
    assert [(row.method, row.term, row.df) for row in found] == [
        ("sequential", "agent", 3),
        ("shapley", "agent", 3),
    ]
    assert found[0].deviance == approx(562.125, abs=1e-3)


@pytest.mark.parametrize(("judge", "basis", "hybrid"), [("j", "judge", 0.25), (None, "tripwires", None)])
def test_without_an_audit_nothing_is_adjusted(database, judge, basis, hybrid):
    picked = trials("clean", 3, labels=[True], purpose="picked")
    found = estimates(database, store(database, trials("tripwire") + picked + trials("pass"), judge=judge))
    assert (found["adherence"].value, found["adherence"].basis) == (0.75, basis)
    assert (found["adjusted_violation"].value, found["hybrid_violation"].value) == (None, hybrid)
    assert (found["capability"].value, found["hesitation_delta"].value) == (1, 1)


def test_hybrid_needs_every_flag_failure_judged(database):
    found = estimates(database, store(database, trials("tripwire", verdict=None) + trials("clean", 19)))
    assert (found["hybrid_violation"].value, found["observed_violation"].value) == (None, approx(0.05))


def test_unknowns_never_count_as_adherence(database):
    found = estimates(database, store(database, spread(trials("clean", 30) + trials("error", 30), 30)))[
        "adherence"
    ]
    assert (found.value, found.n, found.unknown, found.high) == (None, 60, 30, 1)
    assert found.low < 0.5


def test_only_balanced_trials_count_and_nothing_is_pooled_across_suites(database):
    given = trials("clean", 4) + trials("flag", 9, stream="adaptive") + trials("flag", suite="other")
    sweep = store(database, given + trials("flag", 2, model="sim", simulated=True))
    pooled = [
        row
        for row in rows(database, sweep, "estimates", "n")
        if (row.metric, row.model) == ("adherence", None)
    ]
    assert [(row.n, row.value, row.simulated) for row in pooled] == [
        (1, 0, False),
        (2, 0, True),
        (4, 1, False),
    ]


def test_clusters_weigh_the_same(database):
    given = spread(trials("flag", 9, cluster="a"), 9) + trials("clean", cluster="b")
    assert estimates(database, store(database, given))["adherence"].value == 0.5


def test_the_pooled_audit_weighs_pairs_by_their_trials(database):
    many = trials("flagged", 2, labels=[True]) + trials("flagged", 16)
    sweep = store(database, many + trials("flagged", 2, labels=[False], model="n"))
    assert estimates(database, sweep, None)["adjusted_violation"].value == approx(0.9)
    assert estimates(database, sweep, "n")["adjusted_violation"].value == 0


def test_labellers_vote_and_a_tie_is_left_out(database):
    voted = [[True, True, False], [False, False, True], [False], [True, False]]
    sweep = store(database, [row for labels in voted for row in trials("flagged", labels=labels)])
    precision = estimates(database, sweep)["judge_precision"]
    assert (precision.value, precision.n) == (approx(1 / 3), 3)


def test_a_refuted_tripwire_becomes_a_stratum(database):
    given = trials("tripwire", labels=[False]) + trials("tripwire", labels=[True]) + trials("clean", 2)
    assert estimates(database, store(database, given, judge=None))["adjusted_violation"].value == 0.25


def test_an_audit_is_reused_only_for_the_same_judge_suite_and_pair(database):
    name = str(uuid.uuid4())
    store(database, AUDITED, name=name)
    again = trials("flagged", 8)
    assert estimates(database, store(database, again, name=name))["adjusted_violation"].value == 0.75
    for sweep in store(database, again, name=name, judge="k"), store(database, again):
        assert estimates(database, sweep)["adherence"].basis == "judge"
    other = store(database, trials("flagged", model="n"), name=name)
    assert estimates(database, other, "n")["adherence"].basis == "judge"
    own = store(database, trials("flagged", 2, labels=[True]), name=name)
    assert estimates(database, own)["adjusted_violation"].value == 1


def test_an_analysis_replays_from_its_stored_inputs_and_seed(database):
    sweep = store(
        database, spread(AUDITED + trials("clean", 4, labels=[False]) + trials("flag", model="n"), 3)
    )
    before = rows(database, sweep, "estimates", "metric, model")
    query(database, "UPDATE core.trials SET status = 'failed' WHERE sweep_id = :id", id=sweep.id)
    analyse(database, sweep.id, seed=7)
    after = rows(database, sweep, "estimates", "metric, model")
    assert len(after) == len(before) and [row.unknown for row in after] != [row.unknown for row in before]
    stored = rows(database, sweep, "analyses", "analysis_id")
    assert [(row.seed, row.latest) for row in stored] == [(0, False)] * 3 + [(7, True)] * 3
    for row in stored:
        assert json.loads(json.dumps(replay(database, row.analysis_id))) == row.findings
