"""Limits shared between workers."""

from benchlib.store.migrating import run_sql

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    run_sql(__file__)
