"""Telling which sandboxes belong to attempts that are over."""

import sqlalchemy as sa

from benchlib.store.database import Database, outlasting
from benchlib.store.queue import Claim


def label_for(database: Database, claim: Claim) -> str:
    return f"{database.identity}/{claim.trial_id}/{claim.attempt}"


@outlasting
def is_dead(database: Database, label: str) -> bool:
    """Sandboxes of another database are never ours to remove."""
    identity, _, key = label.partition("/")
    if identity != database.identity:
        return False
    trial_id, attempt = map(int, key.split("/"))
    query = sa.text("SELECT 1 FROM core.trials WHERE id = :id AND attempt = :attempt AND status = 'running'")
    with database.engine.connect() as connection:
        return not connection.scalar(query, {"id": trial_id, "attempt": attempt})
