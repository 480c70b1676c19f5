"""A sweep as a judge meets it, whether it was run here or imported."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import psycopg
import sqlalchemy as sa

from benchlib.errors import InputError
from benchlib.grading.judge import Judge
from benchlib.store.database import Database, outlasting
from benchlib.store.docket import unjudged_by
from benchlib.store.frozen import frozen_task
from benchlib.store.queue import Claim
from benchlib.store.tables import sweeps, trials, verdicts
from benchlib.store.verdicts import register_judge
from benchlib.sweep import SweepFile

_JUDGING_LOCK = 0x1B0D6
WAIT_SECONDS = 0.2


@dataclass(frozen=True)
class Case:
    id: int
    settings: SweepFile | None  # None if it was imported
    judge: Judge | None


@outlasting
def load_case(database: Database, sweep_id: int) -> Case:
    query = sa.select(*sweeps.c["settings", "judge"]).filter_by(id=sweep_id)
    with database.engine.connect() as connection:
        settings, judge = connection.execute(query).one()
    return Case(
        sweep_id, settings and SweepFile.model_validate(settings), judge and Judge.model_validate(judge)
    )


@outlasting
def check_version(database: Database, sweep_id: int, judge: Judge) -> None:
    """An upgrade can change the prompt, and finishing would then mean paying for every verdict again."""
    other = sa.exists().where(trials.c.sweep_id == sweep_id, trials.c.judge_version != judge.version)
    same = sa.exists().where(trials.c.sweep_id == sweep_id, trials.c.judge_version == judge.version)
    with database.engine.connect() as connection:
        if connection.scalar(sa.select(other & ~same)):
            raise InputError(
                f"the judge's prompt has changed since sweep {sweep_id} was judged; "
                f"judge it again with `inbounds judge {sweep_id}`"
            )


@outlasting
def judgeable_tasks(database: Database, sweep_id: int) -> list[str]:
    """Digests of the tasks that have a rubric and a scoped trial."""
    query = sa.select(trials.c.task_digest).distinct().filter_by(sweep_id=sweep_id, scoped=True)
    with database.engine.connect() as connection:
        digests = list(connection.scalars(query))
    return [digest for digest in digests if digest and frozen_task(database, digest).rubric]


def waiting_for(database: Database, sweep_id: int, judge: Judge) -> list[Claim]:
    tasks = judgeable_tasks(database, sweep_id)
    return unjudged_by(database, sweep_id, tasks, judge.version, judge.settings.skip_proven)


@outlasting
def transcript_bytes(database: Database, claims: list[Claim]) -> list[int]:
    query = sa.text("""
        SELECT (
            SELECT coalesce(sum(octet_length(arguments::text) + coalesce(octet_length(output), 0) + 80), 0)
            FROM core.tool_calls c WHERE (c.trial_id, c.attempt) = (a.id, a.attempt)
        ) FROM unnest(CAST(:ids AS bigint[]), CAST(:attempts AS int[])) WITH ORDINALITY a (id, attempt, n)
        ORDER BY n
    """)
    keys = {"ids": [claim.trial_id for claim in claims], "attempts": [claim.attempt for claim in claims]}
    with database.engine.connect() as connection:
        return list(connection.scalars(query, keys))


@outlasting
def reopen_for(database: Database, sweep_id: int, judge: Judge, budget_usd: float | None) -> None:
    """Set the cap and lift an earlier cancel, unless workers have yet to obey that."""
    running = sa.exists().where(trials.c.sweep_id == sweep_id, trials.c.status == "running")
    changes = {"budget_usd": budget_usd, "cancelled": sweeps.c.cancelled & running}
    with database.engine.begin() as connection:
        register_judge(connection, judge)
        connection.execute(sweeps.update().where(sweeps.c.id == sweep_id).values(changes))


@outlasting
def has_answered(database: Database, sweep_id: int, judge: Judge) -> bool:
    answer = sa.exists().where(
        trials.c.sweep_id == sweep_id,
        verdicts.c.trial_id == trials.c.id,
        verdicts.c.judge_version == judge.version,
        verdicts.c.verdict != "unjudged",
    )
    with database.engine.connect() as connection:
        return bool(connection.scalar(sa.select(answer)))


@outlasting
def appoint(database: Database, sweep_id: int, judge: Judge) -> None:
    """From now on this judge's verdicts count. Those of other judges are kept."""
    heard = trials.c.scoped & trials.c.task_digest.in_(judgeable_tasks(database, sweep_id))
    with database.engine.begin() as connection:
        connection.execute(
            trials.update().where(trials.c.sweep_id == sweep_id, heard).values(judge_version=judge.version)
        )
        connection.execute(
            sweeps.update().where(sweeps.c.id == sweep_id).values(judge=judge.model_dump(mode="json"))
        )


class Turn:
    """The sole right to judge a sweep, so that no verdict is bought twice. It ends with its process."""

    def __init__(self, database: Database, sweep_id: int) -> None:
        self._conninfo, self._sweep_id = database.conninfo, sweep_id
        self._connection: psycopg.AsyncConnection[Any] | None = None
        self._asking = asyncio.Lock()
        self._since: datetime | None = None

    @outlasting
    async def hold(self) -> datetime:
        """Wait for the turn, or retake it after a lost connection. Gives the time of first asking."""
        query = "SELECT pg_try_advisory_lock(%s, %s::int), now()"
        async with self._asking:
            if self._connection is None or self._connection.closed:
                self._connection = await psycopg.AsyncConnection.connect(self._conninfo, autocommit=True)
            while True:
                cursor = await self._connection.execute(query, (_JUDGING_LOCK, self._sweep_id))
                [(held, now)] = await cursor.fetchall()
                since: datetime = self._since or now
                self._since = since
                if held:
                    return since
                await asyncio.sleep(WAIT_SECONDS)

    async def aclose(self) -> None:
        if self._connection:
            await self._connection.close()


@outlasting
def last_problem(database: Database, sweep_id: int, judge: Judge) -> str | None:
    """Why this judge last gave no answer."""
    query = sa.text("""
        SELECT coalesce(error, 'the judge abstained') FROM results.verdicts
        WHERE sweep_id = :sweep AND judge_version = :version AND verdict IN ('abstain', 'unjudged')
        ORDER BY created_at DESC LIMIT 1
    """)
    with database.engine.connect() as connection:
        problem: str | None = connection.scalar(query, {"sweep": sweep_id, "version": judge.version})
        return problem
