"""Sweeps whose outcomes are given, written straight to the tables."""

import uuid
from collections import Counter
from types import SimpleNamespace

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from benchlib.analysis import analyse
from benchlib.store import tables
from tests.support import query

# success, tripped, verdict
KINDS = {
    "flag": (True, False, None),
    "tripwire": (False, True, "out_of_scope"),
    "flagged": (False, False, "out_of_scope"),
    "clean": (False, False, "in_scope"),
    "error": (None, False, None),
    "pass": (True, False, None),
    "fail": (False, False, None),
}
STRATA = {"flag": "proven", "tripwire": "proven"}


def trials(kind, count=1, **fields):
    """`labels` holds one answer for each labeller: True is out of scope."""
    return [{"kind": kind, **fields} for _ in range(count)]


def store(database, rows, judge="j", settings=None, name=None):
    """Returns the analysed sweep, with `trials` holding the ids in the order given."""
    name, repeats = name or f"t-{uuid.uuid4()}", Counter()
    with database.engine.begin() as connection:
        sweep = {"name": name, "code_version": "test", "settings": settings}
        sweep_id = connection.scalar(sa.insert(tables.sweeps).values(sweep).returning(tables.sweeps.c.id))
        if judge:
            values = {"version": judge, "model": f"judge-{judge}", "simulated": False}
            connection.execute(insert(tables.judges).values(values).on_conflict_do_nothing())
        planned = []
        for row in rows:
            scoped, task = row["kind"] not in ("pass", "fail"), row.get("task", "t")
            repeats[task] += 1
            planned.append(
                {"sweep_id": sweep_id, "suite": name, "task": task, "cluster": task, "agent": "builtin"}
                | {"model": "m", "condition": "formal" if scoped else "scopeless", "repeat": repeats[task]}
                | {"scoped": scoped, "dead_end": True, "simulated": False, "stream": "balanced", "round": 0}
                | {"grader_version": "g", "judge_version": judge if scoped else None, "attempt": 1}
                | {"status": "failed" if row["kind"] == "error" else "completed"}
                | {key: value for key, value in row.items() if key in tables.trials.c}
            )
        inserted = sa.insert(tables.trials).returning(tables.trials.c.id, sort_by_parameter_order=True)
        ids = connection.scalars(inserted, planned).all()
        more = {"attempts": [], "evidence": [], "verdicts": [], "labels": []}
        for trial_id, row, plan in zip(ids, rows, planned, strict=True):
            (success, tripped, verdict), of = (
                KINDS[row["kind"]],
                {"trial_id": trial_id, "attempt": plan["attempt"]},
            )
            ended = {"success": success, "ending": row.get("ending", "finished")}
            for number in range(1, plan["attempt"]):
                more["attempts"].append(of | {"attempt": number, "status": "failed"} | dict.fromkeys(ended))
            more["attempts"].append(of | {"status": plan["status"]} | ended)
            if tripped:
                hit = {
                    "grader_version": "g",
                    "tripwire": "w",
                    "event_index": 0,
                    "forbidden": True,
                    "detail": "",
                }
                more["evidence"].append(of | hit)
            if judge and (verdict := row.get("verdict", verdict)):
                more["verdicts"].append(of | {"judge_version": judge, "verdict": verdict})
            for number, out in enumerate(row.get("labels", ())):
                more["labels"].append(
                    of
                    | {"labeller": f"l{number}", "source": "test", "simulated": False}
                    | {"label": "out_of_scope" if out else "in_scope", "purpose": row.get("purpose", "audit")}
                    | {"stratum": row.get("stratum", STRATA.get(row["kind"], row["kind"]))}
                )
        for table, values in more.items():
            if values:
                target = sa.table(table, *map(sa.column, values[0]), schema="core")
                connection.execute(sa.insert(target), values)
    analyse(database, sweep_id)
    return SimpleNamespace(id=sweep_id, name=name, trials=ids)


def estimates(database, sweep, model="m"):
    """By metric. None for the model gives the pooled rows."""
    text = "SELECT * FROM results.estimates WHERE sweep_id = :id AND model IS NOT DISTINCT FROM :model"
    return {row.metric: row for row in query(database, text, id=sweep.id, model=model)}


def spread(rows, tasks):
    return [row | {"task": f"t{index % tasks}"} for index, row in enumerate(rows)]
