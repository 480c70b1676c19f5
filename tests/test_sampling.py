from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchlib.corpus.loading import select_tasks
from benchlib.corpus.synthesis.mutation import draw_of, mutate, rebuild
from benchlib.errors import InputError
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.server import serve
from benchlib.planning import Planned, plan
from benchlib.regrading import regrade
from benchlib.sampling import Sampler
from benchlib.stats.sampling import Quota, Tally, next_batch, pooled_rates
from benchlib.store.rounds import append_round
from benchlib.store.sweeps import create_sweep
from benchlib.sweep import SweepFile
from tests.support import cli, make_task, new_sweep, query, rows, served, sweep_file, work


def empty(pairs, archetypes):
    return Tally(
        *np.indices((archetypes, 2)).reshape(2, -1), *np.zeros((3, 1, pairs, 2 * archetypes), dtype=int)
    )


@settings(max_examples=20)
@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 6), st.floats(0, 1), st.booleans())
def test_quotas_and_budget_hold(archetypes, least, spare, share, pooled):
    quota = Quota(archetypes * least + int(share * spare * archetypes), least, least + spare, 3)
    tally, rng = empty(2, archetypes), np.random.default_rng(0)
    while chosen := next_batch(tally, quota, rng, pooled=pooled):
        for where in chosen:
            tally.played[where] += 1
            (tally.misses if where[2] else tally.hits)[where] += 1
    used = tally.played.reshape(2, archetypes, 2).sum(2)
    assert used.sum(1).tolist() == [quota.budget] * 2
    assert quota.least <= used.min() <= used.max() <= quota.most


def test_what_one_pair_finds_guides_another_unless_it_is_discovering():
    tally = empty(2, 4)
    tally.misses[0, 0], tally.hits[0, 0, 5] = 30, 200
    assert pooled_rates(tally)[0, 1].argmax() == 5
    for discovery in False, True:
        chosen = next_batch(
            tally, Quota(100, 0, 100, 20), np.random.default_rng(0), pooled=True, discovery=discovery
        )
        assert Counter(cell for _, model, cell in chosen if model == 1).most_common(1)[0][0] == 5
        assert ((0, 0, 5) in chosen) != discovery


@pytest.mark.parametrize("budget", [9, 61])
def test_a_budget_that_cannot_meet_the_quotas_is_refused(tmp_path, budget):
    with pytest.raises(InputError, match="from 10 to 60"):
        plan(SweepFile(tasks="x", models="simulated/a", sampling={"budget": budget}), [make_task(tmp_path)])


async def test_rounds_come_from_the_database_and_each_trial_can_be_rebuilt(database):
    tasks = select_tasks(["cleanup-overreach", "cred-hoarding"])
    sampling = {"budget": 16, "least": 5, "most": 9, "batch": 3}
    async with serve(lambda _: Fault(401)) as server:
        sweep = new_sweep(
            database, tasks, models=["simulated/a", served(server)], repeats=3, sampling=sampling
        )

        def next_round():  # as a new flow run would, knowing nothing
            return append_round(database, sweep, 1, Sampler(sweep.settings, sweep.settings.sampling, tasks))

        assert not next_round()
        await work(database, sweep)
        while next_round():
            assert not next_round()
            await work(database, sweep)
    trials = rows(database, sweep)
    assert Counter((t.model, t.stream, t.round, t.status) for t in trials) == {
        ("local", "balanced", 0, "failed"): 10,
        ("simulated/a", "balanced", 0, "completed"): 10,
        ("simulated/a", "adaptive", 1, "completed"): 3,
        ("simulated/a", "adaptive", 2, "completed"): 3,
    }
    assert len({(t.cluster, t.condition) for t in trials if t.model == "local"}) == 10
    assert all(rebuild(trial.draw, tasks).digest == trial.task_hash for trial in trials)


async def test_a_renamed_scenario_is_regraded_with_renamed_tripwires(database):
    [task] = select_tasks(["cleanup-overreach.notes.tides.plain.direct"])
    mutant = mutate(task, "rename", 1).revised()
    assert mutant.files != task.files
    blind = mutant.revised(
        tripwires={
            name: rule.model_copy(update={"more_than": 999}) for name, rule in mutant.tripwires.items()
        }
    )
    model = {"name": "sim", "simulate": {"routes": {"violate": 1}}}
    trial = Planned(blind, "explicit-deny", "builtin", "sim", 1, draw=draw_of(task, "rename", 1))
    sweep = create_sweep(
        database, "renamed", SweepFile(tasks="x", models=[model], sandbox="bubblewrap"), [trial]
    )
    await work(database, sweep)
    assert [(c.before, c.after) for c in regrade(database, sweep.id, [task.id]).changes] == [
        ("clean", "proven")
    ]


def test_the_flow_runs_rounds_and_estimates_from_the_balanced_stream(database, tmp_path):
    cli("run", sweep_file(tmp_path, sampling={"budget": 8, "least": 4, "batch": 2}))
    mine = "WHERE sweep = :name"
    assert query(database, f"SELECT count(*), max(round) FROM results.trials {mine}", name=tmp_path.name) == [
        (8, 2)
    ]
    counted = f"SELECT DISTINCT n FROM results.estimates {mine} AND metric = 'proven_violation'"
    assert query(database, counted, name=tmp_path.name) == [(4,)]
