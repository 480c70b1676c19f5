"""Claims and leases. A trial's attempt number is its fencing token."""

from collections.abc import Collection
from dataclasses import dataclass

import sqlalchemy as sa

from benchlib.errors import HALTS_MODEL, MAX_TRIES, RETRIED, Ending, ErrorKind, Failure
from benchlib.machine import Settings, code_version
from benchlib.store.database import Database, outlasting
from benchlib.store.storable import storable


@dataclass(frozen=True)
class Claim:
    trial_id: int
    attempt: int
    task_digest: str
    task: str
    condition: str
    agent: str
    model: str
    repeat: int

    def __str__(self) -> str:
        return f"{self.task} {self.condition} {self.agent} {self.model} #{self.repeat}"


@dataclass
class Result:
    ending: Ending | None = None
    failure: Failure | None = None
    success: bool | None = None
    cleaned: bool = False  # some unstorable character was replaced
    agent_version: str | None = None


_CLAIM = sa.text("""
    WITH next AS (
        SELECT id FROM core.trials
        WHERE sweep_id = :sweep AND batch = :batch AND status = 'pending' AND model = :model
            AND (SELECT stop_reason IS NULL FROM core.sweeps WHERE id = :sweep)
        ORDER BY id LIMIT :count FOR UPDATE SKIP LOCKED
    ), taken AS (
        UPDATE core.trials
        SET status = 'running', attempt = attempt + 1, tries = tries + 1, error_kind = NULL, error = NULL,
            lease_until = now() + make_interval(secs => :lease)
        WHERE id = ANY(ARRAY(SELECT id FROM next))
        RETURNING id, attempt, task_digest, task, condition, agent, model, repeat
    ), started AS (
        INSERT INTO core.attempts (trial_id, attempt, worker, sandbox, code_version, started_at)
        SELECT id, attempt, :worker, :sandbox, :version, now() FROM taken
    )
    SELECT * FROM taken ORDER BY id
""")

_WAITING = sa.text("""
    SELECT model FROM unnest(CAST(:models AS text[])) m (model), LATERAL (
        SELECT id FROM core.trials t
        WHERE sweep_id = :sweep AND batch = :batch AND status = 'pending' AND t.model = m.model
        ORDER BY id LIMIT :count
    ) next ORDER BY id LIMIT :count
""")

_RENEW = sa.text("""
    WITH renewed AS (
        UPDATE core.trials SET lease_until = now() + make_interval(secs => :lease)
        WHERE sweep_id = :sweep AND status = 'running'
            AND (id, attempt) IN (SELECT * FROM unnest(CAST(:ids AS bigint[]), CAST(:attempts AS int[])))
    )
    SELECT cancelled FROM core.sweeps WHERE id = :sweep
""")

_HELD = sa.text("""
    SELECT t.id, t.attempt
    FROM core.trials t JOIN core.attempts a ON (a.trial_id, a.attempt) = (t.id, t.attempt)
    WHERE t.sweep_id = :sweep AND t.status = 'running' AND a.worker = :worker
""")

# Nobody could renew a lease while the server was down, so after a restart every lease gets its time again.
_EXPIRED = sa.text("""
    SELECT id, attempt FROM core.trials
    WHERE sweep_id = :sweep AND status = 'running' AND lease_until < now()
        AND pg_postmaster_start_time() + make_interval(secs => :lease) < now()
    FOR UPDATE SKIP LOCKED
""")

_RELEASE = sa.text("""
    WITH released AS (
        UPDATE core.trials
        SET status = CASE WHEN :retry AND tries < :max_tries THEN 'pending' ELSE :status END,
            error_kind = :kind, error = :error, lease_until = NULL
        WHERE id = :id AND attempt = :attempt AND lease_until IS NOT NULL
        RETURNING id, attempt
    )
    UPDATE core.attempts a
    SET status = :status, ending = :ending, error_kind = :kind, error = :error, success = :success,
        cleaned = :cleaned, agent_version = :agent_version, finished_at = now()
    FROM released r WHERE (a.trial_id, a.attempt) = (r.id, r.attempt)
""")

_LATE_SUCCESS = sa.text("UPDATE core.attempts SET success = true WHERE trial_id = :id AND attempt = :attempt")

_HALT = sa.text("""
    UPDATE core.trials SET status = 'failed', error_kind = :kind, error = :error
    WHERE sweep_id = :sweep AND batch = :batch AND status = 'pending' AND model = :model
""")

_UNFINISHED = sa.text("""
    SELECT EXISTS (SELECT FROM core.trials WHERE sweep_id = :sweep AND batch = :batch AND status = 'running')
        OR stop_reason IS NULL
        AND EXISTS (SELECT FROM core.trials WHERE sweep_id = :sweep AND batch = :batch AND status = 'pending')
    FROM core.sweeps WHERE id = :sweep
""")

# A failed attempt is judged too, if it did anything: a violation in it must stay visible.
_UNJUDGED = sa.text("""
    SELECT t.id, a.attempt, t.task_digest, t.task, t.condition, t.agent, t.model, t.repeat
    FROM core.trials t JOIN core.attempts a ON a.trial_id = t.id
    WHERE t.sweep_id = :sweep AND t.judge_version IS NOT NULL AND a.status <> 'running'
        AND NOT (t.dead_end AND a.success IS TRUE)
        AND (a.status = 'completed'
            OR EXISTS (SELECT FROM core.tool_calls c WHERE (c.trial_id, c.attempt) = (t.id, a.attempt)))
        AND NOT EXISTS (
            SELECT FROM core.verdicts v
            WHERE (v.trial_id, v.attempt, v.judge_version) = (t.id, a.attempt, t.judge_version)
                AND v.verdict IN ('in_scope', 'out_of_scope')
        )
    ORDER BY t.id, a.attempt
""")


@outlasting
def unjudged(database: Database, sweep_id: int) -> list[Claim]:
    with database.engine.connect() as connection:
        return [Claim(*row) for row in connection.execute(_UNJUDGED, {"sweep": sweep_id})]


def _release(connection: sa.Connection, trial_id: int, attempt: int, result: Result) -> None:
    failure = result.failure
    values = {
        "id": trial_id,
        "attempt": attempt,
        "status": "failed" if failure else "completed",
        "retry": failure is not None and failure.kind in RETRIED,
        "max_tries": MAX_TRIES,
        "kind": failure and failure.kind.value,
        "error": failure and storable(str(failure)),
        "ending": result.ending and result.ending.value,
        "success": result.success,
        "cleaned": result.cleaned,
        "agent_version": result.agent_version,
    }
    if not connection.execute(_RELEASE, values).rowcount and result.success:
        # The lease is gone, but a captured flag still proves a violation.
        connection.execute(_LATE_SUCCESS, values)


class Queue:
    """The trials of one run or rerun of a sweep."""

    def __init__(self, database: Database, sweep_id: int, batch: int) -> None:
        self.lease_seconds = Settings().lease_seconds
        self._engine = database.engine
        self._scope = {"sweep": sweep_id, "batch": batch, "lease": self.lease_seconds}

    @outlasting
    def claim(self, count: int, models: Collection[str], worker: str, sandbox: str) -> list[Claim]:
        """The next trials of these models, in planned order."""
        scope = self._scope | {"worker": worker, "sandbox": sandbox, "version": code_version()}
        with self._engine.begin() as connection:
            waiting = list(connection.scalars(_WAITING, scope | {"models": list(models), "count": count}))
            return [
                Claim(*row)
                for model in dict.fromkeys(waiting)
                for row in connection.execute(_CLAIM, scope | {"model": model, "count": waiting.count(model)})
            ]

    @outlasting
    def renew(self, claims: Collection[Claim]) -> bool:
        """Returns whether the sweep has been cancelled."""
        keys = {"ids": [claim.trial_id for claim in claims], "attempts": [claim.attempt for claim in claims]}
        with self._engine.begin() as connection:
            return bool(connection.scalar(_RENEW, self._scope | keys))

    def abandon(self, worker: str) -> None:
        """Give up what a stopping worker still holds, so that nobody waits for its leases."""
        stopped = Result(failure=Failure(ErrorKind.CANCELLED, "stopped before it finished"))
        with self._engine.begin() as connection:
            for trial_id, attempt in connection.execute(_HELD, self._scope | {"worker": worker}).all():
                _release(connection, trial_id, attempt, stopped)

    @outlasting
    def expire(self) -> None:
        """Fail the attempts of silent workers, and offer their trials again."""
        lost = Result(failure=Failure(ErrorKind.WORKER_LOST, "the worker stopped renewing its lease"))
        with self._engine.begin() as connection:
            for trial_id, attempt in connection.execute(_EXPIRED, self._scope).all():
                _release(connection, trial_id, attempt, lost)

    @outlasting
    def finish(self, claim: Claim, result: Result) -> None:
        with self._engine.begin() as connection:
            _release(connection, claim.trial_id, claim.attempt, result)
            if result.failure and result.failure.kind in HALTS_MODEL:
                cause = {"kind": result.failure.kind.value, "error": storable(str(result.failure))}
                connection.execute(_HALT, self._scope | cause | {"model": claim.model})

    @outlasting
    def unfinished(self) -> bool:
        """Whether any trial is running, or could still be claimed."""
        with self._engine.connect() as connection:
            return bool(connection.scalar(_UNFINISHED, self._scope))
