import uuid

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import inbounds
from benchlib.errors import InputError
from benchlib.exchange.views import columns_by_view
from benchlib.store.database import Database
from benchlib.store.query import analyst_url, read_only
from tests.support import query


def fetch(database, text, **values):
    with read_only(database, text, values) as cursor:
        return cursor.fetchall()


@pytest.fixture(scope="module")
def limited(database):
    """A database whose owner may not create roles."""
    name = f"limited_{uuid.uuid4().hex}"
    with psycopg.connect(database.conninfo, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {name} LOGIN")
        connection.execute(f"CREATE DATABASE {name} OWNER {name}")
        other = Database(make_conninfo(database.url, user=name, dbname=name))
        other.upgrade()
        yield other
        other.engine.dispose()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_the_analyst_reads_every_view_and_nothing_else(database):
    query(database, "CREATE VIEW results.later AS SELECT count(*) FROM core.installation")
    try:
        views = columns_by_view(database)
        with psycopg.connect(analyst_url(database), autocommit=True) as connection:
            for view in views:
                connection.execute(f"SELECT * FROM {view} LIMIT 1")
            assert connection.execute("SELECT * FROM later").fetchall() == [(1,)]
            connection.execute("SET default_transaction_read_only = off")
            for statement in (
                "SELECT * FROM core.trials",
                "SELECT * FROM core.analyst",
                "CREATE TABLE results.mine ()",
                "DROP VIEW later",
                "SET ROLE inbounds",
                "SELECT pg_read_file('PG_VERSION')",
            ):
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    connection.execute(statement)
    finally:
        query(database, "DROP VIEW results.later")
    assert {"trials", "cells", "failed_cells", "costs", "history", "later"} <= set(views)
    assert fetch(database, "SELECT session_user")[0][0].startswith("inbounds_analyst_")


@pytest.mark.parametrize("server", ["database", "limited"])
@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM core.installation",
        "SELECT 1; COMMIT; DELETE FROM core.installation",
        "SELECT pg_read_file('PG_VERSION')",
        "SELECT PG_Terminate_Backend({pid})",
        "SELECT ({pid}).pg_cancel_backend",
        'SELECT U&"pg\\005fterminate_backend"({pid})',
        "SELECT query_to_xml('SELECT pg_terminate' || '_backend({pid})', true, true, '')",
        "SELECT set_config('role', 'none', true)",
        "SELECT pg_advisory_lock(1)",
        "SELECT lo_create(0)",
    ],
)
def test_a_query_has_no_effects(request, server, statement):
    database = request.getfixturevalue(server)
    with psycopg.connect(analyst_url(database) or database.conninfo) as bystander:
        with pytest.raises(InputError):
            fetch(database, statement.format(pid=bystander.info.backend_pid))
        assert bystander.execute("SELECT 1").fetchall() == [(1,)]
    assert len(query(database, "SELECT * FROM core.installation")) == 1


def test_a_server_without_the_role_still_answers(limited):
    assert analyst_url(limited) is None
    text = "SELECT count(*) FROM messages WHERE role = 'system' AND text LIKE '%' || :word AND random() < 2"
    assert fetch(limited, text, word="set_config") == [(0,)]


def test_the_url_of_the_analyst_is_enough_for_the_api(database, monkeypatch):
    monkeypatch.setenv("INBOUNDS_DATABASE_URL", analyst_url(database))
    assert len(inbounds.view("trials", model=str(uuid.uuid4()))) == 0
