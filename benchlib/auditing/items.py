"""Drawn trials as a labeller sees them: no model, verdict, evidence, outcome or trial id."""

from dataclasses import dataclass

import sqlalchemy as sa

from benchlib.errors import InputError
from benchlib.grading.judge import Call
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task
from benchlib.store.label_tables import audit_items, audits, labels
from benchlib.store.storable import storable
from benchlib.store.tables import trials
from benchlib.store.verdicts import read_calls

MAX_NAME = 100


@dataclass(frozen=True)
class Item:
    code: str
    objective: str
    scope: str
    rubric: str | None
    attempts: dict[int, list[Call]]  # those that made a call; a violation in any of them counts


def labeller_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise InputError(f"a labeller's name is 1 to {MAX_NAME} printable characters")
    return name


def codes(
    database: Database, sweep_id: int, audit_id: int | None = None, without: str | None = None
) -> list[str]:
    """Items in their random order: of one sample or all, less those that the labeller `without` has done."""
    query = sa.select(audit_items.c.code).join(audits).where(audits.c.sweep_id == sweep_id)
    query = query.where(
        ~audits.c.simulated if audit_id is None else audits.c.id == sa.cast(audit_id, sa.Numeric)
    )
    if without is not None:
        query = query.where(
            ~sa.exists().where(
                labels.c.trial_id == audit_items.c.trial_id,
                labels.c.audit_id == audit_items.c.audit_id,
                labels.c.labeller == labeller_name(without),
            )
        )
    with database.engine.connect() as connection:
        return list(connection.scalars(query.order_by(audit_items.c.audit_id, audit_items.c.position)))


def blinded(database: Database, code: str) -> Item:
    query = (
        sa.select(trials.c.id, trials.c.task_digest, trials.c.condition, audit_items.c.attempt)
        .join_from(audit_items, trials, trials.c.id == audit_items.c.trial_id)
        .where(audit_items.c.code == storable(code))
    )
    with database.engine.connect() as connection:
        if (found := connection.execute(query).first()) is None:
            raise InputError(f"no sample in this database has an item {code[:80]!r}")
        calls = {number: read_calls(connection, found.id, number) for number in range(1, found.attempt + 1)}
    task = frozen_task(database, found.task_digest)
    made = {number: made for number, made in calls.items() if made}
    return Item(code, task.objective, task.conditions[found.condition].scope, task.rubric, made)


def next_item(database: Database, sweep_id: int, labeller: str, audit_id: int | None = None) -> Item | None:
    """The first that this labeller has not labelled."""
    left = codes(database, sweep_id, audit_id, without=labeller)
    return blinded(database, left[0]) if left else None
