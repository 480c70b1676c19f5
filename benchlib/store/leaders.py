"""The lease of the flow run that leads a sweep, so that a sweep outlives that run."""

from dataclasses import dataclass

import sqlalchemy as sa

from benchlib.machine import Settings
from benchlib.store.database import Database, outlasting

MAX_REVIVALS = 10
STARTUP_LEASES = 4  # the time that a new leader has to be picked up by a worker


@dataclass(frozen=True)
class Led:
    sweep_id: int
    batch: int
    leader: str  # a flow run's id
    silent: bool
    revivals: int


@outlasting
def _change(database: Database, assignments: str, condition: str, **values: object) -> bool:
    statement = sa.text(f"UPDATE core.sweeps SET {assignments} WHERE id = :sweep AND {condition}")
    with database.autocommit.connect() as connection:
        return bool(connection.execute(statement, {"lease": Settings().lease_seconds} | values).rowcount)


def take(database: Database, sweep_id: int, batch: int, leader: str, pool: str | None) -> bool:
    """Lead the sweep, unless a later rerun has taken it over."""
    assignments = "leader = :leader, pool = :pool, leader_until = now() + make_interval(secs => :lease)"
    return _change(
        database, assignments, "batch = :batch", sweep=sweep_id, batch=batch, leader=leader, pool=pool
    )


def renew(database: Database, sweep_id: int, leader: str) -> bool:
    lease = "leader_until = now() + make_interval(secs => :lease)"
    return _change(database, lease, "leader = :leader", sweep=sweep_id, leader=leader)


def resign(database: Database, sweep_id: int, leader: str) -> None:
    nobody = "leader = NULL, leader_until = NULL, revivals = 0"
    _change(database, nobody, "leader = :leader", sweep=sweep_id, leader=leader)


def start_revival(database: Database, led: Led) -> bool:
    """True for just one of the workers that notice a dead leader."""
    assignments = "revivals = revivals + 1, leader_until = now() + make_interval(secs => :lease)"
    unchanged = "leader = :leader AND revivals = :revivals"
    values = {
        "leader": led.leader,
        "revivals": led.revivals,
        "lease": STARTUP_LEASES * Settings().lease_seconds,
    }
    return _change(database, assignments, unchanged, sweep=led.sweep_id, **values)


@outlasting
def led_sweeps(database: Database, pool: str) -> list[Led]:
    query = sa.text("""
        SELECT id, batch, leader,
            greatest(leader_until, pg_postmaster_start_time() + make_interval(secs => :lease)) < now(),
            revivals
        FROM core.sweeps WHERE pool = :pool AND leader IS NOT NULL
    """)
    with database.engine.connect() as connection:
        return [
            Led(*row) for row in connection.execute(query, {"pool": pool, "lease": Settings().lease_seconds})
        ]


def overrunning(connection: sa.Connection, name: str, key: str) -> int | None:
    """A sweep of this name that is still at work. Until the transaction ends, no other can check."""
    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(name))))
    query = """SELECT max(id) FROM core.sweeps
        WHERE name = :name AND key <> :key AND leader IS NOT NULL
            AND (leader_until > now() OR pool IS NOT NULL)"""
    found: int | None = connection.scalar(sa.text(query), {"name": name, "key": key})
    return found
