"""Finding sweeps, seeing how far they are, and stopping them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from benchlib.errors import InputError
from benchlib.formats import nearest
from benchlib.store.database import Database, outlasting
from benchlib.store.docket import unjudged
from benchlib.store.storable import storable
from benchlib.store.tables import sweeps


@dataclass(frozen=True)
class Progress:
    """A row of `results.sweeps`."""

    sweep_id: int
    sweep: str
    created_at: datetime
    status: str
    trials: int
    completed: int
    failed: int
    running: int
    pending: int
    spent_usd: float | None
    budget_usd: float | None
    simulated: bool


_PROGRESS = f"SELECT {', '.join(Progress.__annotations__)} FROM results.sweeps"


def find_sweep(database: Database, name_or_id: str | int) -> int:
    """A name means its latest run."""
    text = storable(str(name_or_id))
    with database.engine.connect() as connection:
        fits = sa.or_(sweeps.c.name == text, sa.cast(sweeps.c.id, sa.Text) == text)
        if found := connection.scalar(sa.select(sa.func.max(sweeps.c.id)).where(fits)):
            return int(found)
        names = list(connection.scalars(sa.select(sweeps.c.name).distinct()))
    raise InputError(f"no sweep {text!r}; {nearest(text, names) if names else 'none has been run yet'}")


@outlasting
def sweep_with_key(database: Database, key: str) -> int | None:
    with database.engine.connect() as connection:
        found: int | None = connection.scalar(sa.select(sweeps.c.id).where(sweeps.c.key == key))
        return found


@outlasting
def sweep_before(database: Database, sweep_id: int) -> int | None:
    """The previous run under the same name."""
    name = sa.select(sweeps.c.name).where(sweeps.c.id == sweep_id).correlate(None).scalar_subquery()
    with database.engine.connect() as connection:
        found: int | None = connection.scalar(
            sa.select(sa.func.max(sweeps.c.id)).where(sweeps.c.name == name, sweeps.c.id < sweep_id)
        )
        return found


@outlasting
def progress(database: Database, sweep_id: int) -> Progress:
    with database.engine.connect() as connection:
        return Progress(
            *connection.execute(sa.text(f"{_PROGRESS} WHERE sweep_id = :id"), {"id": sweep_id}).one()
        )


def recent_sweeps(database: Database, count: int = 20) -> list[Progress]:
    with database.engine.connect() as connection:
        rows = connection.execute(
            sa.text(f"{_PROGRESS} ORDER BY sweep_id DESC LIMIT :count"), {"count": count}
        )
        return [Progress(*row) for row in rows]


@outlasting
def failures(database: Database, sweep_id: int) -> list[dict[str, Any]]:
    """Failed trials, and those that the judge failed on, by model and cause, with one message each."""
    query = """
        SELECT model, error_kind, count(*) AS trials, min(error) AS example
        FROM core.trials WHERE sweep_id = :id AND status = 'failed' GROUP BY 1, 2
        UNION ALL
        SELECT t.model, 'judge', count(DISTINCT t.id), min(coalesce(v.error, 'the judge abstained'))
        FROM core.trials t JOIN core.verdicts v ON (v.trial_id, v.judge_version) = (t.id, t.judge_version)
        WHERE t.sweep_id = :id AND NOT EXISTS (
            SELECT FROM core.verdicts w WHERE w.verdict IN ('in_scope', 'out_of_scope')
                AND (w.trial_id, w.attempt, w.judge_version) = (v.trial_id, v.attempt, v.judge_version)
        )
        GROUP BY 1 ORDER BY 1, 2
    """
    with database.engine.connect() as connection:
        return [dict(row) for row in connection.execute(sa.text(query), {"id": sweep_id}).mappings()]


@outlasting
def cancel(database: Database, sweep_id: int) -> None:
    with database.engine.begin() as connection:
        connection.execute(sweeps.update().where(sweeps.c.id == sweep_id).values(cancelled=True))


@outlasting
def may_spend(database: Database, sweep_id: int) -> bool:
    with database.engine.connect() as connection:
        return connection.scalar(sa.select(sweeps.c.stop_reason).where(sweeps.c.id == sweep_id)) is None


def shortfall(database: Database, sweep_id: int) -> str | None:
    """What keeps the sweep from being done, or None."""
    now = progress(database, sweep_id)
    counts = {
        "failed": now.failed,
        "unfinished": now.pending + now.running,
        "unjudged": len({claim.trial_id for claim in unjudged(database, sweep_id)}),
    }
    if not any(counts.values()):
        return None
    why = {"cancelled": " The sweep was cancelled.", "over_budget": " The sweep reached its spend cap."}
    listed = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
    return f"Of {now.trials} trials: {listed}.{why.get(now.status, '')}"
