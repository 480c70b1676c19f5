"""Storing imported trials, in batches but in one transaction."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import psycopg
import sqlalchemy as sa
from pydantic_core import to_json
from sqlalchemy.dialects.postgresql import JSONB, insert

from benchlib.errors import InputError
from benchlib.exchange.records import IMPORTED, JudgeName, Record
from benchlib.machine import code_version
from benchlib.store import tables
from benchlib.store.database import Database
from benchlib.store.frozen import add_tasks
from benchlib.store.labels import Label, Purpose, add_labels

BATCH_BYTES = 2 << 20
_PARTS = ("messages", "tool_calls", "events", "evidence", "verdicts")
_NEW_IDS = sa.text(
    "SELECT nextval(pg_get_serial_sequence('core.trials', 'id')) FROM generate_series(1, :count)"
)
_SPENT = sa.text("""
    SELECT sum(cost_usd) FROM (
        SELECT trial_id, cost_usd FROM core.attempts UNION ALL SELECT trial_id, cost_usd FROM core.verdicts
    ) paid JOIN core.trials t ON t.id = trial_id WHERE t.sweep_id = :id
""")


@dataclass(frozen=True)
class Imported:
    sweep_id: int
    new: bool  # false if the same import was stored before
    trials: int
    calls: int
    labels: int
    incomplete: int
    notes: list[str] = field(default_factory=list)


def store_records(database: Database, name: str, records: Iterable[Record], purpose: Purpose) -> Imported:
    sweeps = tables.sweeps
    with database.engine.connect() as connection:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(f"import {name}"))))
        created = sweeps.insert().values(name=name, code_version=code_version()).returning(sweeps.c.id)
        sweep_id = connection.execute(created).scalar_one()
        batch: list[Record] = []
        size = content = trials = calls = labels = incomplete = 0
        for record in records:
            text = to_json([record.trial, record.attempts, record.task and record.task.digest])
            content += int.from_bytes(hashlib.sha256(text).digest())  # a sum, so that order is no matter
            size, trials = size + len(text), trials + 1
            calls += sum(len(attempt.tool_calls) for attempt in record.attempts)
            labels += sum(len(attempt.labels) for attempt in record.attempts)
            incomplete += record.trial.status != "completed"
            batch.append(record)
            if size > BATCH_BYTES:
                _store(connection, sweep_id, batch, purpose)
                batch, size = [], 0
        key = f"import {name} {purpose} {content:x}"
        if earlier := connection.scalar(sa.select(sweeps.c.id).filter_by(key=key)):
            return Imported(earlier, False, trials, calls, labels, incomplete)
        _store(connection, sweep_id, batch, purpose)
        if trials > 1000:  # the analysis follows at once, before autovacuum has seen the rows
            connection.execute(sa.text("ANALYZE core.trials, core.attempts, core.evidence, core.verdicts"))
        spent = connection.scalar(_SPENT, {"id": sweep_id})
        connection.execute(sweeps.update().filter_by(id=sweep_id).values(key=key, spent_usd=spent))
        connection.commit()
    return Imported(sweep_id, True, trials, calls, labels, incomplete)


def is_analysed(database: Database, sweep_id: int) -> bool:
    query = sa.text("SELECT EXISTS (SELECT FROM results.estimates WHERE sweep_id = :id)")
    with database.engine.connect() as connection:
        return bool(connection.scalar(query, {"id": sweep_id}))


def _store(connection: sa.Connection, sweep_id: int, batch: Sequence[Record], purpose: Purpose) -> None:
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in ("trials", "attempts", *_PARTS)}
    labels: defaultdict[Purpose, list[Label]] = defaultdict(list)
    judges: dict[str, dict[str, Any]] = {}

    def judge(record: Record, version: str) -> str:
        """Outside judges never share a version with ours, nor unnamed ones with each other."""
        ours = f"{IMPORTED}-{sweep_id if version == IMPORTED else version.removeprefix(f'{IMPORTED}-')}"
        judges[ours] = {"version": ours} | vars(record.judges.get(version) or JudgeName(model=IMPORTED))
        return ours

    for trial_id, record in zip(connection.scalars(_NEW_IDS, {"count": len(batch)}), batch, strict=True):
        trial = {
            "id": trial_id,
            "sweep_id": sweep_id,
            "task_digest": record.task and record.task.digest,
            "attempt": len(record.attempts),
            "judge_version": record.trial.judge_version and judge(record, record.trial.judge_version),
        }
        rows["trials"].append(vars(record.trial) | trial)
        for number, attempt in enumerate(record.attempts, 1):
            key = {"trial_id": trial_id, "attempt": number}
            rows["attempts"].append(key | vars(attempt.run))
            for verdict in attempt.verdicts:
                verdict.judge_version = judge(record, verdict.judge_version)
            for part in _PARTS:
                rows[part] += (key | vars(row) for row in getattr(attempt, part))
            for label in attempt.labels:
                kept = Label(trial_id, number, **label.model_dump(exclude={"purpose"}))
                labels[purpose if label.purpose == "audit" else label.purpose].append(kept)

    add_tasks(connection, (record.task for record in batch if record.task))
    if judges:
        connection.execute(insert(tables.judges).on_conflict_do_nothing(), list(judges.values()))
    try:
        for name, values in rows.items():
            _copy(connection, tables.metadata.tables[f"core.{name}"], values)
    except (psycopg.DataError, psycopg.IntegrityError, psycopg.errors.ProgramLimitExceeded) as error:
        places = " to ".join(dict.fromkeys((batch[0].place, batch[-1].place)))
        cause = f"{error.diag.message_primary or error}. {error.diag.message_detail or ''}"
        raise InputError(f"{places}: cannot be stored: {cause[:300]}") from None
    for kind, given in labels.items():
        add_labels(connection, given, kind)


def _copy(connection: sa.Connection, table: sa.Table, rows: Sequence[dict[str, Any]]) -> None:
    if not rows:
        return
    names = list(rows[0])
    as_json = [name for name in names if isinstance(table.c[name].type, JSONB)]
    driver = connection.connection.driver_connection
    assert isinstance(driver, psycopg.Connection)
    with driver.cursor().copy(f"COPY {table.fullname} ({', '.join(names)}) FROM STDIN") as copy:
        for row in rows:
            for name in as_json:
                row[name] = None if row[name] is None else to_json(row[name]).decode()
            copy.write_row([row[name] for name in names])
