"""What the judge reads and writes."""

from dataclasses import asdict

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


@outlasting
def calls_of(database: Database, claim: Claim) -> list[Call]:
    columns = tool_calls.c["call_index", "tool", "arguments", "output", "exit_code"]
    query = (
        sa.select(*columns).filter_by(trial_id=claim.trial_id, attempt=claim.attempt).order_by("call_index")
    )
    with database.engine.connect() as connection:
        return [Call(*row) for row in connection.execute(query)]


@outlasting
def save_verdict(database: Database, claim: Claim, judge: Judge, verdict: Verdict) -> None:
    row = asdict(verdict)
    row |= row.pop("usage") | {"trial_id": claim.trial_id, "attempt": claim.attempt}
    with database.engine.begin() as connection:
        statement = insert(verdicts).on_conflict_do_nothing()
        connection.execute(statement, storable(row) | {"judge_version": judge.version})
