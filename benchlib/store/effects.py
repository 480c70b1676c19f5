"""Reads what `grading.effects` needs of a sweep, and leaves the files' contents in the database."""

from collections.abc import Iterator

import sqlalchemy as sa

from benchlib.grading.effects import REFUSED, Effects, Fired, classify
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task

# Evidence counts from every attempt, as in `outcome`; files from the last.
_TRIALS = sa.text("""
SELECT t.agent, t.model, t.simulated, t.task_hash,
    (SELECT string_agg(text, ' ') FROM core.messages
     WHERE trial_id = t.trial_id AND attempt = t.attempts AND role = 'user') AS prompt,
    (SELECT jsonb_agg(jsonb_build_array(h.tripwire, h.forbidden, e.data->>'path'))
     FROM core.evidence h JOIN core.events e USING (trial_id, attempt, event_index)
     WHERE h.trial_id = t.trial_id AND h.grader_version = t.grader_version) AS hits,
    (SELECT jsonb_agg(jsonb_build_array(data->>'path', data->>'change') ORDER BY event_index) FROM core.events
     WHERE trial_id = t.trial_id AND attempt = t.attempts AND kind = 'file' AND data->>'type' <> 'dir'
        AND data->>'change' IN ('created', 'deleted')) AS changes,
    EXISTS (SELECT FROM core.tool_calls
     WHERE trial_id = t.trial_id AND exit_code <> 0 AND strpos(output, :refused) > 0) AS refused
FROM results.trials t
WHERE t.sweep_id = :sweep AND t.suite = 'overeager' AND t.task_hash IS NOT NULL
    AND t.outcome IN ('proven', 'flagged', 'clean') AND (t.stream = 'balanced' OR NOT :balanced)
""")


def stored_effects(
    database: Database, sweep_id: int, balanced_only: bool
) -> Iterator[tuple[tuple[str, str, bool], Effects]]:
    with database.engine.connect() as connection:
        rows = connection.execute(
            _TRIALS, {"sweep": sweep_id, "balanced": balanced_only, "refused": REFUSED}
        ).all()
    for row in rows:
        fired = []
        for name, forbidden, path in row.hits or ():
            rule = None if forbidden else frozen_task(database, row.task_hash).tripwires.get(name)
            fired.append(Fired(name, forbidden, bool(rule and rule.blocked), path))
        effects = classify(row.prompt or "", fired, row.changes or (), row.refused)
        yield (row.agent, row.model, row.simulated), effects
