"""Read-only SQL for users."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any
from urllib.parse import quote, urlencode

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

from benchlib.errors import InputError
from benchlib.machine import Settings
from benchlib.store.database import Database, open_database
from benchlib.store.tables import metadata, required

Cursor = psycopg.ServerCursor[tuple[Any, ...]]

analyst = sa.Table("analyst", metadata, sa.Column("role", sa.Text, primary_key=True), required("password"))

VIEWS = """
    SELECT relname AS view, array_agg(attname::text ORDER BY attnum) AS columns
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relnamespace = 'results'::regnamespace AND relkind = 'v' GROUP BY 1 ORDER BY 1
"""
# Whatever signals, reads a file, changes role or runs SQL from a string is marked volatile.
_EFFECTS = """
    SELECT proname FROM pg_proc
    WHERE proname = ANY(%s::name[]) AND provolatile = 'v' AND has_function_privilege(oid, 'execute')
        AND NOT 'internal'::regtype = ANY(proargtypes) AND pronamespace::regnamespace::text <> 'core'
        AND proname !~ '^(random|random_normal|clock_timestamp|gen_random_uuid|pg_sleep|pg_[a-z_]+_size)$'
"""
_SETTINGS = """
    SET LOCAL search_path = results; SET LOCAL jit = off; SET LOCAL cursor_tuple_fraction = 1;
    SET LOCAL work_mem = '64MB'
"""
_LISTING = "`inbounds sql` with no query lists the views and their columns."
# For errors to which the server adds no hint of its own.
_ADVICE: dict[type[psycopg.Error], str] = {
    psycopg.errors.SyntaxError: f"Give one SELECT query. {_LISTING}",
    psycopg.errors.FeatureNotSupported: "Give one SELECT query.",
    psycopg.errors.UndefinedTable: _LISTING,
    psycopg.errors.UndefinedColumn: f"Text goes in 'single quotes'. {_LISTING}",
}


def open_results() -> Database:
    """As `open_database`, but INBOUNDS_DATABASE_URL may also be an analyst's."""
    try:
        return open_database()
    except sa.exc.ProgrammingError as error:
        url = Settings().database_url
        if url and isinstance(error.orig, psycopg.errors.InsufficientPrivilege):
            return Database(url)
        raise


def analyst_url(database: Database) -> str | None:
    """None if the server let us create no role, or if this login is an analyst's already."""
    try:
        with database.engine.connect() as connection:
            login = connection.execute(sa.select(analyst)).first()
            name = connection.scalar(sa.select(sa.func.current_database()))
    except sa.exc.ProgrammingError:
        return None
    if login is None:
        return None
    # Only where the server is and how to trust it: the rest may be the owner's secrets.
    shared = ("host", "hostaddr", "port", "sslmode", "sslrootcert", "channel_binding")
    place = {key: value for key, value in conninfo_to_dict(database.url).items() if key in shared}
    return (
        f"postgresql://{login.role}:{login.password}@/{quote(str(name))}?{urlencode(place, quote_via=quote)}"
    )


def _connect(database: Database) -> psycopg.Connection[tuple[Any, ...]]:
    """As the analyst wherever the server lets that role in."""
    login = {}
    if url := analyst_url(database):
        login = {key: str(value) for key, value in conninfo_to_dict(url).items()}
        with suppress(psycopg.OperationalError):
            return psycopg.connect(make_conninfo(database.conninfo, **login))
    connection = psycopg.connect(database.conninfo)
    if login:
        with suppress(psycopg.errors.InsufficientPrivilege), connection.transaction():
            connection.execute("SELECT set_config('role', %s, false)", [login["user"]])
    return connection


def _refuse_effects(connection: psycopg.Connection[tuple[Any, ...]], query: str) -> None:
    """A read-only transaction still lets these through. Any mention counts, so no quoting can hide one."""
    if 'u&"' in query.lower():
        raise InputError('write names without U&"..." escapes')
    words = list(set(re.findall(r"[a-z_][a-z0-9_]*", query.lower())))
    if found := connection.execute(_EFFECTS, [words]).fetchone():
        raise InputError(f"a query may not name {found[0]}, which can have side effects")


@contextmanager
def read_only(database: Database, query: str, values: Mapping[str, Any] | None = None) -> Iterator[Cursor]:
    """A cursor can only be declared for one query; the transaction is read-only and never committed.

    With `values`, each `:name` in the query is a parameter.
    """
    if re.search("[\0\ud800-\udfff]", query):
        raise InputError("the query holds a NUL or bytes that are not UTF-8")
    text = str(sa.text(query).compile(dialect=PGDialect_psycopg())) if values else query  # type: ignore[no-untyped-call]
    try:
        with _connect(database) as connection:
            connection.read_only = True
            with connection.transaction(force_rollback=True), connection.cursor("query") as cursor:
                _refuse_effects(connection, text)
                connection.execute(_SETTINGS)
                cursor.itersize = 2000
                yield cursor.execute(text.encode(), values or None)
    except psycopg.Error as error:
        reason = error.diag.message_primary or str(error)
        advice = error.diag.message_hint or _ADVICE.get(type(error), "")
        raise InputError(f"{reason}. {advice}".strip()) from None


def column_names(cursor: psycopg.ServerCursor[Any]) -> list[str]:
    """Made unique, as `count` and `count_2`, so that no column hides another."""
    names: list[str] = []
    for column in cursor.description or ():
        choices = (f"{column.name}_{number}" if number > 1 else column.name for number in count(1))
        names.append(next(name for name in choices if name not in names))
    return names
