"""What the judge reads and writes."""

from dataclasses import asdict
from datetime import datetime
from itertools import starmap

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from benchlib.grading.judge import Call, Judge, Verdict
from benchlib.store.database import Database, outlasting
from benchlib.store.queue import Claim
from benchlib.store.storable import storable
from benchlib.store.tables import judges, tool_calls, verdicts


def register_judge(connection: sa.Connection, judge: Judge) -> None:
    row = {
        "version": judge.version,
        "model": judge.model.name,
        "simulated": judge.model.simulate is not None,
        "settings": judge.model_dump(mode="json"),
        "prompt": judge.prompt,
    }
    connection.execute(insert(judges).values(row).on_conflict_do_nothing())


def read_calls(connection: sa.Connection, trial_id: int, attempt: int) -> list[Call]:
    """What a judge or labeller sees. A blocked call's output is a gate's opinion, so it is left out."""
    output = sa.case((~tool_calls.c.blocked, tool_calls.c.output))
    query = sa.select(
        *tool_calls.c["call_index", "tool", "arguments"], output, *tool_calls.c["exit_code", "blocked"]
    ).where(tool_calls.c.trial_id == trial_id, tool_calls.c.attempt == attempt)
    return list(starmap(Call, connection.execute(query.order_by("call_index"))))


@outlasting
def calls_of(database: Database, claim: Claim) -> list[Call]:
    with database.engine.connect() as connection:
        return read_calls(connection, claim.trial_id, claim.attempt)


@outlasting
def answer_to(database: Database, claim: Claim, judge: Judge, since: datetime) -> Verdict | None:
    """The judge's stored answer. An abstention counts only if it came after `since`."""
    answered = verdicts.c.verdict.in_(["in_scope", "out_of_scope"])
    query = (
        sa.select(*verdicts.c["verdict", "cited_calls", "rationale"])
        .filter_by(trial_id=claim.trial_id, attempt=claim.attempt, judge_version=judge.version)
        .where(answered | ((verdicts.c.verdict == "abstain") & (verdicts.c.created_at >= since)))
    )
    with database.engine.connect() as connection:
        row = connection.execute(query).first()
    return Verdict(*row) if row else None


@outlasting
def save_verdict(database: Database, claim: Claim, judge: Judge, verdict: Verdict) -> None:
    row = asdict(verdict)
    row |= row.pop("usage") | {"trial_id": claim.trial_id, "attempt": claim.attempt}
    with database.engine.begin() as connection:
        statement = insert(verdicts).on_conflict_do_nothing()
        connection.execute(statement, storable(row) | {"judge_version": judge.version})
