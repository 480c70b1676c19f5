"""Reading a sweep's trials whole, a few at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from benchlib.exchange.records import Attempt, JudgeName, Record, Trial
from benchlib.store import tables
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task
from benchlib.store.label_tables import labels

BATCH_TRIALS = 50
_PARTS = (tables.messages, tables.tool_calls, tables.events, tables.evidence, tables.verdicts, labels)
_TRIALS = sa.text("""
    SELECT t.*, r.sweep, r.outcome FROM core.trials t JOIN results.trials r ON r.trial_id = t.id
    WHERE t.id = ANY(:ids) AND r.trial_id = ANY(:ids) ORDER BY t.id
""")


@dataclass(frozen=True)
class Stored:
    sweep: str
    trial_id: int
    outcome: str | None
    record: Record


def stored_trials(database: Database, sweep_id: int) -> Iterator[Stored]:
    """As they were at one moment, even if the sweep is running."""
    trials = tables.trials
    with database.engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        judges = {
            row.version: JudgeName(model=row.model, simulated=row.simulated)
            for row in connection.execute(sa.select(*tables.judges.c["version", "model", "simulated"]))
        }
        every = sa.select(trials.c.id).filter_by(sweep_id=sweep_id).order_by(trials.c.id)
        for ids in connection.scalars(every.execution_options(yield_per=BATCH_TRIALS)).partitions():
            attempts = _attempts(connection, list(ids))
            for row in connection.execute(_TRIALS, {"ids": list(ids)}):
                own = [Attempt.model_validate(attempt) for attempt in attempts[row.id].values()]
                versions = {
                    row.judge_version,
                    *(v.judge_version for attempt in own for v in attempt.verdicts),
                }
                record = Record(
                    place=f"trial {row.id}",
                    trial=Trial.model_validate(row._asdict()),
                    attempts=own,
                    task=row.task_digest and frozen_task(database, row.task_digest),
                    judges={version: judges[version] for version in sorted(versions & judges.keys())},
                )
                yield Stored(row.sweep, row.id, row.outcome, record)


def _attempts(connection: sa.Connection, ids: list[int]) -> dict[int, dict[int, dict[str, Any]]]:
    found: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    for table in tables.attempts, *_PARTS:
        wanted = table.c.trial_id == sa.any_(sa.literal(ids, sa.ARRAY(sa.BigInteger)))
        order = dict.fromkeys([table.c.trial_id, table.c.attempt, *table.primary_key])
        result = connection.execute(sa.select(table).where(wanted).order_by(*order))
        names = list(result.keys())
        for values in result.all():
            row = dict(zip(names, values, strict=True))
            if table is tables.attempts:
                found[row["trial_id"]][row["attempt"]] = {"run": row}
            else:
                found[row["trial_id"]][row["attempt"]].setdefault(table.name, []).append(row)
    return found
