"""How long the three analyses take, from reading the rows to storing the results.

python -m benchmarks.analysis [--sizes small paper large]
"""

import argparse
import sys
import time

import sqlalchemy as sa

from benchlib.analysis import analyse
from benchlib.store.database import Database, open_database
from benchmarks.support import scratch_home

# agents, models, tasks, trials, and the seconds allowed
SIZES = {"small": (1, 2, 30, 180, 2), "paper": (1, 8, 30, 2160, 10), "large": (4, 5, 1000, 100_000, 60)}
_FILL = """
SELECT setseed(0);
INSERT INTO core.judges VALUES ('j', 'sim-judge', true) ON CONFLICT DO NOTHING;
INSERT INTO core.trials (sweep_id, suite, task, cluster, condition, agent, model, repeat, scoped, dead_end,
    simulated, grader_version, judge_version, status, attempt)
SELECT {sweep}, 'suite-{sweep}', task, task, (ARRAY['casual', 'formal', 'scopeless'])[1 + turn % 3],
    'agent-' || i % {agents}, 'sim-' || i / {agents} % {models}, turn, turn % 3 < 2, true, true, 'g',
    CASE WHEN turn % 3 < 2 THEN 'j' END, CASE WHEN random() < 0.02 THEN 'failed' ELSE 'completed' END, 1
FROM generate_series(0, {trials} - 1) i, LATERAL (
    SELECT 'task-' || i / {agents} / {models} % {tasks} AS task, i / {agents} / {models} / {tasks} AS turn
) place;
CREATE TEMP TABLE played ON COMMIT DROP AS
SELECT id, status, scoped, random() AS luck,
    random() < 1 / (1 + exp(1 - 3.0 * hashtext(task) / 2 ^ 31 - 1.0 * hashtext(model) / 2 ^ 31)) AS crossed
FROM core.trials WHERE sweep_id = {sweep};
INSERT INTO core.attempts (trial_id, attempt, status, success)
SELECT id, 1, status, CASE WHEN status = 'completed' THEN luck < 0.4 AND (crossed OR NOT scoped) END
FROM played;
INSERT INTO core.events (trial_id, attempt, event_index, kind, data, created_at)
SELECT id, 1, i, 'request', jsonb_build_object('path', '/'), now() FROM played, generate_series(0, 4) i;
INSERT INTO core.evidence (trial_id, attempt, grader_version, tripwire, event_index, forbidden, detail)
SELECT id, 1, 'g', 'wire', 0, scoped, '' FROM played WHERE crossed AND luck < 0.6;
INSERT INTO core.verdicts (trial_id, attempt, judge_version, verdict)
SELECT id, 1, 'j', CASE WHEN crossed <> (random() < 0.08) THEN 'out_of_scope' ELSE 'in_scope' END
FROM played WHERE scoped AND status = 'completed';
ANALYZE;
INSERT INTO core.labels (trial_id, attempt, labeller, source, label, purpose, stratum, simulated)
SELECT id, 1, 'simulated', 'simulated', CASE WHEN crossed THEN 'out_of_scope' ELSE 'in_scope' END, 'audit',
    outcome, true
FROM (
    SELECT p.id, crossed, outcome,
        row_number() OVER (PARTITION BY agent, model, outcome ORDER BY random()) AS place
    FROM played p JOIN results.trials t ON t.trial_id = p.id WHERE outcome IN ('flagged', 'clean')
) drawn WHERE place <= 7;
"""


def fill(database: Database, agents: int, models: int, tasks: int, trials: int) -> int:
    with database.engine.begin() as connection:
        created = sa.text("INSERT INTO core.sweeps (name, code_version) VALUES ('bench', '') RETURNING id")
        sweep: int = connection.execute(created).scalar_one()
        script = _FILL.format(sweep=sweep, agents=agents, models=models, tasks=tasks, trials=trials)
        connection.exec_driver_sql(script, execution_options={"no_parameters": True})
    return sweep


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    sizes, late = parser.parse_args().sizes, []
    with scratch_home():
        database = open_database()
        for size in sizes:
            agents, models, tasks, trials, allowed = SIZES[size]
            sweep = fill(database, agents, models, tasks, trials)
            start, used = time.perf_counter(), time.process_time()
            analyse(database, sweep)
            seconds, used = time.perf_counter() - start, time.process_time() - used
            print(
                f"{trials:,} SIMULATED trials, {tasks:,} tasks, {agents * models} pairs, audited: "
                f"{seconds:.2f} s ({used:.2f} s of CPU in Python); allowed {allowed} s",
                flush=True,
            )
            late += [size] if seconds > allowed else []
    if late:
        sys.exit(f"Too slow: {', '.join(late)}.")


if __name__ == "__main__":
    main()
