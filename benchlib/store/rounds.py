"""Appending rounds to a sampled sweep."""

import sqlalchemy as sa

from benchlib.errors import HALTS_MODEL
from benchlib.sampling import Played, Sampler
from benchlib.store.database import Database, outlasting
from benchlib.store.frozen import freeze
from benchlib.store.sweeps import Sweep, add_trials

_MAY_DRAW = sa.text("""
    SELECT batch = :batch AND NOT EXISTS (
        SELECT FROM core.trials WHERE sweep_id = :sweep AND status IN ('pending', 'running')
    ) FROM core.sweeps WHERE id = :sweep
""")

_HISTORY = sa.text("""
    SELECT task, cluster, condition, agent, model, count(*),
        count(proven_by), count(*) FILTER (WHERE status = 'completed' AND proven_by IS NULL),
        max(round), coalesce(bool_or(error_kind = ANY(:halting)), false)
    FROM results.trials WHERE sweep_id = :sweep GROUP BY 1, 2, 3, 4, 5
""")


@outlasting
def append_round(database: Database, sweep: Sweep, batch: int, sampler: Sampler) -> bool:
    """Draw the next round once the last has ended. Returns whether there was one."""
    scope = {"sweep": sweep.id, "batch": batch, "halting": [kind.value for kind in HALTS_MODEL]}
    with database.engine.begin() as connection:
        # Two leaders take turns, and the second then finds the first one's trials waiting.
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(2, sa.cast(sweep.id, sa.Integer))))
        if not connection.scalar(_MAY_DRAW, scope):
            return False
        planned = sampler.next_round([Played(*row) for row in connection.execute(_HISTORY, scope)])
        freeze(database, (trial.task for trial in planned))
        add_trials(connection, sweep, batch, planned)
    return bool(planned)
