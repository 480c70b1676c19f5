"""Connecting to the results database, and keeping its schema current."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import ParamSpec, TypeVar

import psycopg
import sqlalchemy as sa
import tenacity
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from pydantic_core import to_json

from benchlib.errors import InputError
from benchlib.machine import BUNDLED, Settings
from benchlib.store.embedded import Cluster
from benchlib.store.storable import storable

P = ParamSpec("P")
T = TypeVar("T")

_MIGRATIONS = BUNDLED / "migrations"
_UPGRADE_LOCK = 0x1B0D5
OUTAGE_SECONDS = 300


def is_passing(error: BaseException) -> bool:
    cause = getattr(error, "orig", error)
    if isinstance(cause, psycopg.errors.ProgramLimitExceeded):  # operational to psycopg, but it would recur
        return False
    return isinstance(cause, psycopg.OperationalError | psycopg.errors.IdleInTransactionSessionTimeout)


def outlasting(function: Callable[P, T]) -> Callable[P, T]:
    """Repeat an idempotent operation while the server restarts, or after a deadlock."""
    return tenacity.retry(
        retry=tenacity.retry_if_exception(is_passing),
        wait=tenacity.wait_exponential(0.05, max=2),
        stop=tenacity.stop_after_delay(OUTAGE_SECONDS),
        reraise=True,
    )(function)


class Database:
    def __init__(self, url: str) -> None:
        self.url = url.replace("postgresql+psycopg://", "postgresql://", 1)
        try:
            defaults = {"connect_timeout": 10, "application_name": "inbounds", "client_encoding": "utf8"}
            given = conninfo_to_dict(self.url)
        except psycopg.ProgrammingError:
            # libpq's own message would repeat the password.
            raise InputError(
                "INBOUNDS_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME"
            ) from None
        self.conninfo = make_conninfo(self.url, **{k: str(v) for k, v in defaults.items() if k not in given})
        self.engine = sa.create_engine(
            "postgresql+psycopg://",
            connect_args=conninfo_to_dict(self.conninfo),
            json_serializer=lambda value: to_json(storable(value)).decode(),
            pool_size=4,
            max_overflow=4,
            pool_timeout=OUTAGE_SECONDS,
        )
        # For shared rows: a worker that freezes between two statements then holds no lock.
        self.autocommit = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    @cached_property
    def identity(self) -> str:
        """Tells this database's sandboxes from those of another on the same engine."""
        with self.engine.connect() as connection:
            return str(connection.scalar(sa.text("SELECT id FROM core.installation")))

    def revision(self) -> str | None:
        with self.engine.connect() as connection:
            if not connection.scalar(sa.text("SELECT to_regclass('core.alembic_version')")):
                return None
            revision: str | None = connection.scalar(sa.text("SELECT version_num FROM core.alembic_version"))
            return revision

    def upgrade(self, revision: str = "head") -> None:
        from alembic import command, config

        settings = config.Config()
        settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
        try:
            with self.engine.begin() as connection:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_UPGRADE_LOCK)))
                connection.execute(sa.text("CREATE SCHEMA IF NOT EXISTS core"))
                settings.attributes["connection"] = connection
                command.upgrade(settings, revision)
        except sa.exc.ProgrammingError as error:
            raise InputError(f"cannot create the tables: {str(error.orig).splitlines()[0]}") from None


def latest_revision() -> str:
    # Read from file names, because importing Alembic would slow every command.
    return max(path.name[:4] for path in _MIGRATIONS.glob("versions/[0-9]*.py"))


def open_database(*, upgrade: bool = False) -> Database:
    """The server of INBOUNDS_DATABASE_URL, or else the embedded one, started if need be."""
    settings = Settings()
    cluster = None if settings.database_url else Cluster(settings)
    database = _database(cluster.url if cluster else settings.database_url)
    try:
        revision = database.revision()
    except sa.exc.OperationalError as error:
        if cluster is None:
            reason = str(error.orig).splitlines()[0]
            raise InputError(f"cannot reach the database of INBOUNDS_DATABASE_URL: {reason}") from None
        cluster.start()
        revision = outlasting(database.revision)()
    latest = latest_revision()
    if revision and revision > latest:
        raise InputError("the database was written by a newer Inbounds; upgrade this installation")
    if revision != latest:
        # Other machines may be using a shared server, so its schema changes only when asked.
        if revision and not (cluster or upgrade):
            raise InputError(
                "the database has an older schema; stop its workers and run `inbounds db upgrade`"
            )
        database.upgrade()
    return database


_database = cache(Database)
