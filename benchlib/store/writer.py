"""Commits the records of all running attempts together, one statement a batch."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import psycopg
from pydantic_core import to_json

from benchlib.errors import ErrorKind
from benchlib.store import tables
from benchlib.store.database import Database, is_passing, outlasting

Row = dict[str, Any]

_RESULT_COLUMNS = ("output", "exit_code", "output_bytes", "truncated", "blocked", "started_at", "finished_at")
_TOTALS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd")


def _add(total: str, more: str) -> str:
    return f"coalesce({total} + {more}, {total}, {more})"


# Only requests that were really inserted are added, so a batch can be repeated after a lost connection.
_SPEND = f"""
    totals AS (
        UPDATE core.attempts a
        SET {", ".join(f"{name} = {_add(f'a.{name}', f'r.{name}')}" for name in _TOTALS)},
            unpriced = a.unpriced OR r.unpriced
        FROM (
            SELECT trial_id, attempt, {", ".join(f"sum({name}) AS {name}" for name in _TOTALS)},
                bool_or(cost_usd IS NULL) AS unpriced
            FROM requests WHERE purpose <> 'judge' GROUP BY 1, 2
        ) r
        WHERE a.trial_id = ANY(%(trials)s::bigint[]) AND (a.trial_id, a.attempt) = (r.trial_id, r.attempt)
    ),
    spend AS (
        UPDATE core.sweeps SET spent_usd = coalesce(spent_usd, 0) + r.cost
        FROM (SELECT sum(cost_usd) AS cost FROM requests) r WHERE id = %(sweep)s AND r.cost IS NOT NULL
        RETURNING stop_reason
    )"""


@cache
def _statement(names: frozenset[str]) -> bytes:
    steps = []
    for name in sorted(names):
        table = tables.metadata.tables[f"core.{name}"]
        insert = (
            f"INSERT INTO {table} SELECT * FROM jsonb_populate_recordset(NULL::{table}, %({name})s::jsonb)"
        )
        if table is tables.tool_calls:
            updates = ", ".join(f"{column} = excluded.{column}" for column in _RESULT_COLUMNS)
            steps.append(
                f"{name} AS ({insert} ON CONFLICT (trial_id, attempt, call_index) DO UPDATE SET {updates})"
            )
        else:
            steps.append(f"{name} AS ({insert} ON CONFLICT DO NOTHING RETURNING *)")
    stop = "(SELECT stop_reason FROM core.sweeps WHERE id = %(sweep)s)"
    if "requests" in names:
        steps.append(_SPEND)
        stop = f"coalesce((SELECT stop_reason FROM spend), {stop})"
    held = """ARRAY(SELECT ARRAY[id, attempt] FROM core.trials
        WHERE id = ANY(%(trials)s::bigint[]) AND lease_until IS NOT NULL)"""
    return f"{'WITH ' if steps else ''}{', '.join(steps)} SELECT {stop}, {held}".encode()


@dataclass(frozen=True)
class Standing:
    """What a commit learned."""

    held: bool  # the attempt still has its lease
    stop: ErrorKind | None  # why the sweep must stop


@dataclass
class _Pending:
    """Rows of one attempt, by table and primary key, so that a later version of a row replaces it."""

    rows: dict[tuple[str, tuple[Any, ...]], Row] = field(default_factory=dict)
    waiters: list[asyncio.Future[Standing]] = field(default_factory=list)


class Writer:
    """Rows are accepted even from an attempt that lost its lease: they belong to that attempt alone, and
    what it did still counts. Its `Standing` tells it to do no more."""

    def __init__(self, database: Database, sweep_id: int) -> None:
        self._conninfo, self._sweep_id = database.conninfo, sweep_id
        self._connection: psycopg.AsyncConnection[Any] | None = None
        self._pending: defaultdict[tuple[int, int], _Pending] = defaultdict(_Pending)
        self._broken: dict[tuple[int, int], Exception] = {}
        self._keys = {
            table.name: table.primary_key.columns.keys() for table in tables.metadata.tables.values()
        }
        self._flusher: asyncio.Task[None] | None = None

    def add(self, table: str, row: Row) -> None:
        """Queue a storable row. It is written soon even if nobody commits."""
        key = tuple(row[column] for column in self._keys[table])
        self._pending[row["trial_id"], row["attempt"]].rows[table, key] = row
        self._wake()

    async def commit(self, trial_id: int, attempt: int) -> Standing:
        """Wait until every row that this attempt has added is durable."""
        done: asyncio.Future[Standing] = asyncio.get_running_loop().create_future()
        self._pending[trial_id, attempt].waiters.append(done)
        self._wake()
        return await done

    async def aclose(self) -> None:
        if self._pending:
            self._wake()
        if self._flusher:
            await asyncio.wait([self._flusher])
        if self._connection:
            await self._connection.close()

    def _wake(self) -> None:
        if self._flusher is None or self._flusher.done():
            self._flusher = asyncio.create_task(self._flush())

    async def _flush(self) -> None:
        while self._pending:
            batch, self._pending = self._pending, defaultdict(_Pending)
            await self._write(batch)

    async def _write(self, batch: dict[tuple[int, int], _Pending]) -> None:
        stop, held = None, []
        try:
            stop, held = await self._execute(batch)
        except asyncio.CancelledError:  # SIGTERM cancels every task, but these rows must still be stored
            await self._write(batch)
            return
        except Exception as error:  # of any kind, or the batch's attempts would wait for ever
            if len(batch) > 1 and not is_passing(error):
                # One attempt's bad row must not cost the others theirs.
                for key, pending in batch.items():
                    await self._write({key: pending})
                return
            self._broken.update(dict.fromkeys(batch, error))
        for key, pending in batch.items():
            for waiter in pending.waiters:
                if waiter.done():
                    continue
                if key in self._broken:
                    waiter.set_exception(self._broken[key])
                else:
                    waiter.set_result(Standing(list(key) in held, ErrorKind(stop) if stop else None))

    @outlasting
    async def _execute(self, batch: dict[tuple[int, int], _Pending]) -> Any:
        rows = defaultdict(list)
        for pending in batch.values():
            for (table, _), row in pending.rows.items():
                rows[table].append(row)
        if self._connection is None or self._connection.closed:
            self._connection = await psycopg.AsyncConnection.connect(self._conninfo, autocommit=True)
        values = {table: to_json(found).decode() for table, found in rows.items()}
        ids = {"sweep": self._sweep_id, "trials": [trial_id for trial_id, _ in batch]}
        cursor = await self._connection.execute(_statement(frozenset(rows)), values | ids, prepare=True)
        return await cursor.fetchone()
