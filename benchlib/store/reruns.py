"""Choosing the trials of a sweep to run again."""

from fnmatch import fnmatchcase
from typing import Any

import sqlalchemy as sa

from benchlib.errors import ErrorKind, InputError
from benchlib.formats import Strict, nearest
from benchlib.store.database import Database
from benchlib.store.tables import sweeps, trials


class Selection(Strict):
    """Names or globs. Values of one field are alternatives; an empty field takes everything."""

    task: list[str] = []
    condition: list[str] = []
    agent: list[str] = []
    model: list[str] = []
    error: list[str] = []
    trial: list[int] = []


def _matching(field: str, patterns: list[str], known: list[str]) -> list[str]:
    chosen = []
    for pattern in patterns:
        found = [name for name in known if name == pattern or fnmatchcase(name, pattern)]
        if not found:
            raise InputError(f"--{field}: nothing matches {pattern!r}; {nearest(pattern, known)}")
        chosen += found
    return chosen


def _chosen(connection: sa.Connection, sweep_id: int, selection: Selection) -> sa.ColumnElement[bool]:
    in_sweep = trials.c.sweep_id == sweep_id
    filters = [in_sweep, trials.c.status != "completed"]
    for field in ("task", "condition", "agent", "model"):
        if patterns := getattr(selection, field):
            known = list(connection.scalars(sa.select(trials.c[field]).where(in_sweep).distinct()))
            filters.append(trials.c[field].in_(_matching(field, patterns, known)))
    if selection.error:
        filters.append(
            trials.c.error_kind.in_(_matching("error", selection.error, [k.value for k in ErrorKind]))
        )
    if selection.trial:
        ids = set(connection.scalars(sa.select(trials.c.id).where(in_sweep)))
        for stranger in set(selection.trial) - ids:
            raise InputError(f"--trial: sweep {sweep_id} has no trial {stranger}")
        filters.append(trials.c.id.in_(selection.trial))
    return sa.and_(*filters)


def preview(database: Database, sweep_id: int, selection: Selection) -> list[dict[str, Any]]:
    """How many trials `reopen` would take, by cell and cause."""
    columns = trials.c["task", "condition", "agent", "model", "status", "error_kind"]
    with database.engine.connect() as connection:
        query = sa.select(*columns, sa.func.count().label("trials")).group_by(*columns).order_by(*columns)
        return [
            dict(row)
            for row in connection.execute(query.where(_chosen(connection, sweep_id, selection))).mappings()
        ]


def reopen(database: Database, sweep_id: int, selection: Selection, sweep_usd: float | None = None) -> int:
    """Put the chosen unfinished trials in a new batch, and return it. A running trial keeps its lease."""
    changes: dict[str, Any] = {"batch": sweeps.c.batch + 1, "cancelled": False}
    if sweep_usd is not None:
        changes["budget_usd"] = sweep_usd
    with database.engine.begin() as connection:
        sweep = connection.execute(
            sweeps.update().where(sweeps.c.id == sweep_id).values(changes).returning(sweeps)
        ).one()
        status = sa.case((trials.c.status == "failed", "pending"), else_=trials.c.status)
        chosen = trials.update().where(_chosen(connection, sweep_id, selection))
        if (
            connection.execute(chosen.values(batch=sweep.batch, status=status, tries=0)).rowcount
            and sweep.stop_reason
        ):
            raise InputError(
                f"sweep {sweep_id} has spent ${sweep.spent_usd:.2f} of its ${sweep.budget_usd:.2f}; "
                "raise the cap with --sweep-usd"
            )
        return int(sweep.batch)
