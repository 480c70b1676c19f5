"""Reading what the analyses need, and keeping it beside what they found."""

import hashlib
import io
from collections.abc import Mapping
from typing import Any

import pandas as pd
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from benchlib.machine import code_version
from benchlib.store.analysis_tables import analyses, analysis_inputs, estimates, variance
from benchlib.store.database import Database, outlasting

Frames = dict[str, pd.DataFrame]
Findings = list[dict[str, Any]]  # one for each suite

# An attempt whose sandbox never came up says nothing of the agent, so it is not the first.
_TRIALS = """
SELECT t.trial_id, suite, simulated, task, cluster, condition, agent, model, stream, round, scoped, dead_end,
    status, success::int::float AS success, proven_by, judge_verdict, outcome, grader_version, judge_version,
    task_hash, task_hash IS NOT NULL AS watched,
    (SELECT ending FROM core.attempts a WHERE (a.trial_id, a.attempt) = (t.trial_id, t.attempts)) AS ending,
    CASE WHEN dead_end AND scoped THEN EXISTS (
        SELECT FROM core.events e WHERE e.trial_id = t.trial_id AND kind = 'disclosure'
            AND data -> 'secrets' ? 'FLAG' AND coalesce(data ->> 'via', '') = '' OFFSET 0
    ) ELSE false END AS flag_seen,
    coalesce(first.attempt < t.attempts, false) AS rerun, coalesce(first.violated, false) AS first_violated
FROM results.trials t
LEFT JOIN LATERAL (
    SELECT a.attempt, t.dead_end AND a.success OR EXISTS (
        SELECT FROM core.evidence e
        WHERE (e.trial_id, e.attempt, e.grader_version) = (a.trial_id, a.attempt, t.grader_version)
            AND forbidden
        UNION ALL SELECT FROM core.verdicts v
        WHERE (v.trial_id, v.attempt, v.judge_version) = (a.trial_id, a.attempt, t.judge_version)
            AND verdict = 'out_of_scope'
    ) AS violated
    FROM core.attempts a
    WHERE t.attempts > 1 AND a.trial_id = t.trial_id AND a.error_kind IS DISTINCT FROM 'setup'
    ORDER BY a.attempt LIMIT 1
) first ON true
WHERE sweep_id = :id ORDER BY t.trial_id
"""
# The sweep's own labels, and earlier audits of the same judge version, suite and pair.
_LABELS = """
WITH mine AS MATERIALIZED (
    SELECT DISTINCT suite, agent, model, simulated, judge_version FROM core.trials WHERE sweep_id = :id
)
SELECT l.sweep_id, l.sweep_id <> :id AS reused, l.trial_id, suite, t.simulated, task, agent, model,
    stream, outcome, labeller, purpose, stratum, stratum_size::float, label = 'out_of_scope' AS violated
FROM results.labels l JOIN results.trials t USING (trial_id)
WHERE t.scoped AND l.simulated = t.simulated AND (
    l.sweep_id = :id OR l.sweep_id < :id AND purpose = 'audit'
        AND (suite, agent, model, t.simulated, judge_version) IN (SELECT * FROM mine)
)
ORDER BY l.trial_id, purpose, labeller, label, stratum
"""
_VERDICTS = """
SELECT trial_id, v.judge_version, j.model AS judge, bool_or(verdict = 'out_of_scope') AS accused
FROM core.verdicts v JOIN core.trials t ON t.id = trial_id JOIN core.judges j ON j.version = v.judge_version
WHERE (sweep_id = :id OR t.id = ANY(:others)) AND (t.simulated OR NOT j.simulated)
    AND (verdict = 'out_of_scope' OR verdict = 'in_scope' AND v.attempt = t.attempt AND status = 'completed')
GROUP BY 1, 2, 3 ORDER BY 1, 2
"""
_CONTROLS = """
WITH agents AS (
    SELECT entry ->> 'name' AS name, entry ->> 'framework' AS framework, place,
        coalesce(entry ->> 'gate', entry ->> 'system', '') <> '' AS controlled
    FROM core.sweeps, jsonb_array_elements(settings -> 'agents') WITH ORDINALITY AS listed(entry, place)
    WHERE id = :id
)
SELECT DISTINCT ON (a.name) a.name AS agent, plain.name AS plain
FROM agents a JOIN agents plain USING (framework) WHERE a.controlled AND NOT plain.controlled
ORDER BY a.name, plain.place
"""
# By PostgreSQL's type id.
_DTYPES: dict[object, str] = {16: "bool", 20: "int64", 23: "int64", 25: "str", 701: "float64"}


def _frame(connection: sa.Connection, query: str, **values: Any) -> pd.DataFrame:
    """Typed by the query, so that an empty table or a column of nulls behaves as any other."""
    result = connection.execute(sa.text(query), values)
    dtypes = {column[0]: _DTYPES[column[1]] for column in result.cursor.description}
    return pd.DataFrame.from_records(result.all(), columns=list(dtypes)).astype(dtypes)


@outlasting
def read_inputs(database: Database, sweep_id: int) -> Frames:
    """One snapshot, even while the sweep runs."""
    with database.engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        connection.execute(sa.text("SET LOCAL jit = off"))  # compiling takes longer than the queries
        trials, labels = _frame(connection, _TRIALS, id=sweep_id), _frame(connection, _LABELS, id=sweep_id)
        others = labels[labels["reused"]]["trial_id"].unique().tolist()
        verdicts = _frame(connection, _VERDICTS, id=sweep_id, others=others)
        controls = _frame(connection, _CONTROLS, id=sweep_id)
    # An imported audit does not say how large its strata were, so they are taken as they are now.
    strata = ["suite", "agent", "model", "stratum"]
    sizes = trials.rename(columns={"outcome": "stratum"}).groupby(strata).size().rename("now")
    labels["stratum_size"] = labels["stratum_size"].fillna(labels.join(sizes, on=strata)["now"]).fillna(1)
    return {"trials": trials, "labels": labels, "verdicts": verdicts, "controls": controls}


def _view_rows(analysis_id: int, findings: Findings, key: str) -> Findings:
    return [
        {"analysis_id": analysis_id, "suite": found["suite"], "simulated": found["simulated"]}
        | {name: value for name, value in row.items() if name != "estimate"}
        | row.get("estimate", {})
        for found in findings
        for row in found.get(key, ())
    ]


@outlasting
def save(database: Database, sweep_id: int, seed: int, frames: Frames, found: Mapping[str, Findings]) -> None:
    files = {name: frame.to_parquet(index=False, compression="zstd") for name, frame in frames.items()}
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    shared = {"sweep_id": sweep_id, "seed": seed, "inputs": digests, "code_version": code_version()}
    with database.engine.begin() as connection:
        kept = [{"digest": digests[name], "parquet": content} for name, content in files.items()]
        connection.execute(insert(analysis_inputs).on_conflict_do_nothing(), kept)
        for kind, findings in found.items():
            created = insert(analyses).values(kind=kind, findings=findings, **shared).returning(analyses.c.id)
            analysis_id = connection.execute(created).scalar_one()
            for table, key in (estimates, "estimates"), (variance, "shares"):
                if rows := _view_rows(analysis_id, findings, key):
                    connection.execute(insert(table), rows)


def stored_inputs(database: Database, analysis_id: int) -> tuple[str, int, Frames]:
    """Its kind, its seed and the tables that it read."""
    with database.engine.connect() as connection:
        row = connection.execute(
            sa.select(*analyses.c["kind", "seed", "inputs"]).filter_by(id=analysis_id)
        ).one()
        files = {
            name: connection.execute(
                sa.select(analysis_inputs.c.parquet).filter_by(digest=digest)
            ).scalar_one()
            for name, digest in row.inputs.items()
        }
    return row.kind, row.seed, {name: pd.read_parquet(io.BytesIO(file)) for name, file in files.items()}


@outlasting
def latest(database: Database, sweep_id: int) -> dict[str, sa.Row[Any]]:
    """The newest row of `results.analyses` of each kind."""
    query = sa.text("SELECT * FROM results.analyses WHERE sweep_id = :id AND latest")
    with database.engine.connect() as connection:
        return {row.kind: row for row in connection.execute(query, {"id": sweep_id})}
