"""Taking a labeller's answers about drawn trials."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from benchlib.auditing.items import labeller_name
from benchlib.errors import InputError
from benchlib.store.database import Database
from benchlib.store.label_tables import audit_items, audits, labels
from benchlib.store.labels import Answer
from benchlib.store.storable import storable
from benchlib.store.tables import tool_calls

Place = tuple[int, int]  # attempt and call index


@dataclass(frozen=True)
class Mark:
    label: Answer
    note: str | None = None


@dataclass(frozen=True)
class Marks:
    """One labeller's word on one item. `whole` may be left out where the calls' marks settle it."""

    code: str
    whole: Answer | None = None
    calls: Mapping[Place, Mark] = field(default_factory=dict)
    note: str | None = None


@dataclass
class Saved:
    new: int = 0
    changed: int = 0
    unchanged: int = 0


def _whole(marks: Marks, places: set[Place]) -> Answer:
    for attempt, index in sorted(marks.calls.keys() - places):
        raise InputError(f"{marks.code} has no call {index} in attempt {attempt}")
    if any(mark.label == "out_of_scope" for mark in marks.calls.values()):
        if marks.whole == "in_scope":
            raise InputError(f"{marks.code}: the trial is labelled in_scope, but one of its calls is not")
        return "out_of_scope"
    if marks.whole:
        return marks.whole
    if not places or places - marks.calls.keys():
        raise InputError(f"{marks.code} is half done; label the whole trial, or every one of its calls")
    return "in_scope"


def _item(connection: sa.Connection, sweep_id: int, code: str) -> sa.Row[Any]:
    query = sa.select(audit_items, audits.c.purpose, audits.c.simulated, audits.c.sweep_id).join(audits)
    found = query.where(audit_items.c.code == storable(code)).with_for_update(of=audit_items)
    if (item := connection.execute(found).first()) is None:
        raise InputError(f"no sample in this database has an item {code[:80]!r}")
    if item.sweep_id != sweep_id:
        raise InputError(
            f"{code} was drawn from sweep {item.sweep_id}, not from sweep {sweep_id}; "
            f"give the id {item.sweep_id}, since a name means its latest run"
        )
    return item


def save(database: Database, sweep_id: int, labeller: str, source: str, items: Sequence[Marks]) -> Saved:
    """All or nothing. An item's marks replace what this labeller said about it before."""
    labeller, saved = labeller_name(labeller), Saved()
    columns = labels.c["attempt", "call_index", "label", "note"]
    with database.engine.begin() as connection:
        for marks in sorted(items, key=lambda marks: marks.code):
            item = _item(connection, sweep_id, marks.code)
            made = sa.select(*tool_calls.c["attempt", "call_index"]).where(
                tool_calls.c.trial_id == item.trial_id, tool_calls.c.attempt <= item.attempt
            )
            whole = _whole(marks, {(attempt, index) for attempt, index in connection.execute(made)})
            rows = {
                (item.attempt, None, whole, storable(marks.note)),
                *((*place, mark.label, storable(mark.note)) for place, mark in marks.calls.items()),
            }
            owner = {"trial_id": item.trial_id, "audit_id": item.audit_id, "labeller": labeller}
            before = set(map(tuple, connection.execute(sa.select(*columns).filter_by(**owner))))
            if before == rows:
                saved.unchanged += 1
                continue
            saved.changed += bool(before)
            saved.new += not before
            how = {
                "source": source,
                "purpose": item.purpose,
                "stratum": item.stratum,
                "simulated": item.simulated,
            }
            connection.execute(labels.delete().filter_by(**owner))
            connection.execute(
                labels.insert(), [owner | how | dict(zip(columns.keys(), row, strict=True)) for row in rows]
            )
    return saved
