import importlib
import pkgutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy.dialects.postgresql import JSONB

from benchlib import store
from benchlib.errors import InputError
from benchlib.store.database import open_database
from benchlib.store.frozen import freeze, thaw
from benchlib.store.query import read_only
from benchlib.store.storable import storable
from benchlib.store.tables import metadata
from tests.support import cli, make_task, query

TEXT = st.text(st.characters() | st.sampled_from("\0\ud800\udfff\\"))
JSON = st.recursive(
    st.none() | TEXT | st.sampled_from([1.5, float("nan"), float("inf")]) | st.integers(),
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=8,
)


@given(value=JSON)
def test_any_value_can_be_stored(database, value):
    with database.engine.connect() as connection:
        assert connection.scalar(sa.select(sa.cast([value], JSONB))) == [storable(value)]


@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"])))
def test_ordinary_text_is_untouched(text):
    assert storable(text) == text


def test_migrations_give_the_declared_tables(database):
    for module in pkgutil.iter_modules(store.__path__, "benchlib.store."):
        importlib.import_module(module.name)
    with database.engine.connect() as connection:
        options = {"include_schemas": True, "version_table_schema": "core"}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_every_view_and_column_has_a_comment(database):
    found = query(
        database,
        """SELECT relname, attname, obj_description(c.oid), col_description(c.oid, attnum)
        FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE relnamespace = 'results'::regnamespace""",
    )
    assert len(found) > 100
    assert [row for row in found if not all(row)] == []


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM core.installation",
        "SELECT 1; COMMIT; DELETE FROM core.installation",
        "WITH gone AS (DELETE FROM core.installation RETURNING 1) SELECT * FROM gone",
        "SELECT * INTO copied FROM core.installation",
        "SELECT nextval('core.sweeps_id_seq')",
    ],
)
def test_user_sql_cannot_write(database, statement):
    with pytest.raises(InputError), read_only(database, statement) as cursor:
        cursor.fetchall()
    assert len(query(database, "SELECT * FROM core.installation")) == 1


def test_a_frozen_task_comes_back_the_same(database, tmp_path):
    task = make_task(tmp_path)
    [thawed] = thaw(database, freeze(database, [task]))
    assert (thawed.digest, thawed.files, list(thawed.conditions)) == (
        task.digest,
        task.files,
        list(task.conditions),
    )


def test_the_embedded_server_starts_once_and_keeps_its_data(tmp_path):
    env = {"INBOUNDS_HOME": str(tmp_path / ("a long, odd name " * 6))}
    try:
        with ThreadPoolExecutor() as threads:
            [url] = set(threads.map(lambda _: cli("db", "url", env=env).stdout, range(2)))
        assert "Stopped" in cli("db", "stop", env=env).stdout
        assert "cannot reach" in cli("status", env={"INBOUNDS_DATABASE_URL": url.strip()}, code=2).stderr
        assert (
            cli("sql", "--json", "SELECT current_setting('listen_addresses') a", env=env).stdout
            == '[{"a":""}]\n'
        )
        assert cli("status", "--json", env={"INBOUNDS_DATABASE_URL": url.strip()}).stdout == "[]\n"
    finally:
        cli("db", "stop", env=env)


def test_a_newer_schema_is_refused(fresh_home):
    query(open_database(), "UPDATE core.alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer"):
        open_database()


@pytest.mark.parametrize("url", ["mysql://me:hunter2@x", "postgresql://me:hunter2@/x?host={folder}"])
def test_a_bad_url_does_not_show_its_password(monkeypatch, tmp_path, url):
    monkeypatch.setenv("INBOUNDS_DATABASE_URL", url.format(folder=tmp_path))
    with pytest.raises(InputError, match="INBOUNDS_DATABASE_URL") as caught:
        open_database()
    assert "hunter2" not in str(caught.value)
