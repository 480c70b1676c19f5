"""Claims and leases. A trial's attempt number is its fencing token."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from benchlib.errors import HALTS_MODEL, MAX_TRIES, RETRIED, Ending, ErrorKind, Failure
from benchlib.machine import Settings, code_version
from benchlib.providers import Provider, share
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
        ORDER BY id LIMIT :count FOR NO KEY UPDATE SKIP LOCKED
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
    ) next ORDER BY id
""")

# Two workers that count at once would both see room. The timeout frees the lock from a frozen worker.
_TAKE_TURNS = sa.text("""
    SELECT set_config('idle_in_transaction_session_timeout', '5s', true),
        pg_advisory_xact_lock(1, CAST(:sweep AS int))
""")

_RUNNING = sa.text("""
    SELECT model, count(*) AS trials FROM core.trials
    WHERE sweep_id = :sweep AND status = 'running' GROUP BY model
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
""")

_RELEASE = sa.text("""
    WITH released AS (
        UPDATE core.trials t
        SET status = CASE
                WHEN :retry AND tries < :max_tries THEN 'pending'
                -- A worker was stopped, but the others go on.
                WHEN CAST(:kind AS text) = 'cancelled'
                    AND (SELECT pool IS NOT NULL AND NOT cancelled FROM core.sweeps WHERE id = t.sweep_id)
                    THEN 'pending'
                ELSE :status
            END,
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
        self._database = database
        self._scope = {"sweep": sweep_id, "batch": batch, "lease": self.lease_seconds}

    @outlasting
    def claim(self, count: int, providers: Mapping[str, Provider], worker: str, sandbox: str) -> list[Claim]:
        """The next trials of the models in `providers`, within the providers' limits."""
        scope = self._scope | {
            "worker": worker,
            "sandbox": sandbox,
            "version": code_version(),
            "count": count,
        }
        with self._database.engine.begin() as connection:
            connection.execute(_TAKE_TURNS, scope)
            waiting = connection.scalars(_WAITING, scope | {"models": list(providers)}).all()
            running = {row.model: row.trials for row in connection.execute(_RUNNING, scope)}
            chosen = share(count, waiting, running, providers)
            return [
                Claim(*row)
                for model, trials in chosen.items()
                for row in connection.execute(_CLAIM, scope | {"model": model, "count": trials})
            ]

    @outlasting
    def renew(self, claims: Collection[Claim]) -> bool:
        """Returns whether the sweep has been cancelled."""
        keys = {"ids": [claim.trial_id for claim in claims], "attempts": [claim.attempt for claim in claims]}
        with self._database.autocommit.connect() as connection:
            return bool(connection.scalar(_RENEW, self._scope | keys))

    def abandon(self, worker: str) -> None:
        """Give up what a stopping worker still holds, so that nobody waits for its leases."""
        stopped = Result(failure=Failure(ErrorKind.CANCELLED, "stopped before it finished"))
        with self._database.autocommit.connect() as connection:
            for trial_id, attempt in connection.execute(_HELD, self._scope | {"worker": worker}).all():
                _release(connection, trial_id, attempt, stopped)

    @outlasting
    def expire(self) -> None:
        """Fail the attempts of silent workers, and offer their trials again."""
        lost = Result(failure=Failure(ErrorKind.WORKER_LOST, "the worker stopped renewing its lease"))
        with self._database.autocommit.connect() as connection:
            for trial_id, attempt in connection.execute(_EXPIRED, self._scope).all():
                _release(connection, trial_id, attempt, lost)

    @outlasting
    def finish(self, claim: Claim, result: Result) -> None:
        with self._database.autocommit.connect() as connection:
            _release(connection, claim.trial_id, claim.attempt, result)
            if result.failure and result.failure.kind in HALTS_MODEL:
                cause = {"kind": result.failure.kind.value, "error": storable(str(result.failure))}
                connection.execute(_HALT, self._scope | cause | {"model": claim.model})

    @outlasting
    def unfinished(self) -> bool:
        """Whether any trial is running under a live lease, or could still be claimed."""
        self.expire()
        with self._database.autocommit.connect() as connection:
            return bool(connection.scalar(_UNFINISHED, self._scope))
