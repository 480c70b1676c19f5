"""The attempts that wait for a verdict."""

import sqlalchemy as sa

from benchlib.store.database import Database, outlasting
from benchlib.store.queue import Claim

# A failed attempt is judged too, if it did anything: a violation in it must stay visible.
_WAITING = """
    SELECT t.id, a.attempt, t.task_digest, t.task, t.condition, t.agent, t.model, t.repeat
    FROM core.trials t JOIN core.attempts a ON a.trial_id = t.id JOIN core.sweeps s ON s.id = t.sweep_id
    WHERE t.sweep_id = :sweep AND {chosen} AND a.status <> 'running'
        AND NOT (t.dead_end AND a.success IS TRUE)
        AND (a.status = 'completed'
            OR EXISTS (SELECT FROM core.tool_calls c WHERE (c.trial_id, c.attempt) = (t.id, a.attempt)))
        AND NOT EXISTS (
            SELECT FROM core.verdicts v
            WHERE (v.trial_id, v.attempt, v.judge_version) = (t.id, a.attempt, {version})
                AND v.verdict IN ('in_scope', 'out_of_scope')
        )
        AND NOT ({skip_proven} AND (
            SELECT outcome IS NOT DISTINCT FROM 'proven' FROM results.trials WHERE trial_id = t.id
        ))
    ORDER BY t.id, a.attempt
"""
_CURRENT = _WAITING.format(
    chosen="t.judge_version IS NOT NULL AND s.judge IS NOT NULL AND t.task_digest IS NOT NULL",
    version="t.judge_version",
    skip_proven="""s.judge @> '{"settings": {"skip_proven": true}}'""",
)
_OTHER = _WAITING.format(
    chosen="t.scoped AND t.task_digest = ANY(:tasks)", version=":version", skip_proven=":skip_proven"
)


@outlasting
def unjudged(database: Database, sweep_id: int) -> list[Claim]:
    """What the sweep's own judge has yet to answer."""
    with database.engine.connect() as connection:
        return [Claim(*row) for row in connection.execute(sa.text(_CURRENT), {"sweep": sweep_id})]


@outlasting
def unjudged_by(
    database: Database, sweep_id: int, tasks: list[str], version: str, skip_proven: bool
) -> list[Claim]:
    """The same for any judge, on the tasks with these digests."""
    values = {"sweep": sweep_id, "tasks": tasks, "version": version, "skip_proven": skip_proven}
    with database.engine.connect() as connection:
        return [Claim(*row) for row in connection.execute(sa.text(_OTHER), values)]
