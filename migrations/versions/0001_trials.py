"""Sweeps, trials and all that is recorded of them."""

from benchlib.store.migrating import run_sql

revision = "0001"
down_revision = None


def upgrade() -> None:
    run_sql(__file__)
