"""Summary views, the analyst role and imports."""

from benchlib.store.migrating import run_sql

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    run_sql(__file__)
