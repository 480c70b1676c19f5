"""Analyses and their estimates."""

from benchlib.store.migrating import run_sql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    run_sql(__file__)
