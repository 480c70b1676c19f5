"""Task contents, frozen by hash, so that reruns and other machines need no task folder."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from benchlib.corpus.loading import select_tasks
from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.store import tables
from benchlib.store.database import Database, outlasting

_REFERENCE = re.compile(r".*@([0-9a-f]{64})", re.DOTALL)


def add_tasks(connection: sa.Connection, tasks: Iterable[Task]) -> list[str]:
    """Returns a reference to each, which `thaw` takes in place of a selector."""
    by_digest = {task.digest: task for task in tasks}
    wanted = tables.tasks.c.digest == sa.any_(sa.literal(list(by_digest), sa.ARRAY(sa.Text)))
    stored = connection.scalars(sa.select(tables.tasks.c.digest).where(wanted))
    rows = [
        {"digest": digest, "content": by_digest[digest].model_dump_json(exclude_defaults=True)}
        for digest in sorted(by_digest.keys() - set(stored))
    ]
    if rows:
        connection.execute(insert(tables.tasks).on_conflict_do_nothing(), rows)
    return [f"{task.id}@{digest}" for digest, task in by_digest.items()]


@outlasting
def freeze(database: Database, tasks: Iterable[Task]) -> list[str]:
    with database.engine.begin() as connection:
        return add_tasks(connection, tasks)


@lru_cache(maxsize=256)
@outlasting
def frozen_task(database: Database, digest: str) -> Task:
    with database.engine.connect() as connection:
        content = connection.scalar(sa.select(tables.tasks.c.content).where(tables.tasks.c.digest == digest))
    if content is None:
        raise InputError(f"this database holds no task with the hash {digest}")
    return Task.model_validate_json(content)


def thaw(database: Database, selectors: Sequence[str]) -> list[Task]:
    """The tasks behind references and ordinary selectors."""
    references = [found[1] for selector in selectors if (found := _REFERENCE.fullmatch(selector))]
    others = select_tasks(selector for selector in selectors if not _REFERENCE.fullmatch(selector))
    return [frozen_task(database, digest) for digest in references] + others
