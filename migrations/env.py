"""Alembic's entry point. `Database.upgrade` supplies the connection and the transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table_schema="core")
context.run_migrations()
