"""For migrations, whose work is plain SQL."""

from pathlib import Path

from alembic import op


def run_sql(migration: str) -> None:
    """Run the .sql file beside a migration."""
    script = Path(migration).with_suffix(".sql").read_text()
    op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})
