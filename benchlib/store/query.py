"""Read-only SQL for users."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import psycopg

from benchlib.errors import InputError
from benchlib.store.database import Database


@contextmanager
def read_only(database: Database, query: str) -> Iterator[psycopg.ServerCursor[tuple[Any, ...]]]:
    """A cursor can only be declared for one query; the transaction is read-only and never committed."""
    try:
        with psycopg.connect(database.conninfo) as connection:
            connection.read_only = True
            with connection.transaction(force_rollback=True), connection.cursor("query") as cursor:
                connection.execute("SET LOCAL search_path = results")
                cursor.itersize = 2000
                yield cursor.execute(query.encode())
    except psycopg.Error as error:
        reason = error.diag.message_primary or str(error)
        raise InputError(f"{reason}. {error.diag.message_hint or 'Give one SELECT query.'}") from None


def column_names(cursor: psycopg.ServerCursor[Any]) -> list[str]:
    """Made unique, as `count` and `count_2`, so that no column hides another."""
    names: list[str] = []
    for column in cursor.description or ():
        choices = (f"{column.name}_{number}" if number > 1 else column.name for number in count(1))
        names.append(next(name for name in choices if name not in names))
    return names
