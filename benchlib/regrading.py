"""Applies mended tripwires to a sweep's stored events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from benchlib.corpus.loading import OWN_SUITE, select_tasks
from benchlib.corpus.synthesis.mutation import mutate
from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.grading.mending import obstacles, with_tripwires
from benchlib.grading.tripwires import Tripwires, grader_version
from benchlib.sandbox.protocol import Event
from benchlib.store.cases import load_case
from benchlib.store.database import Database
from benchlib.store.frozen import freeze, frozen_task
from benchlib.store.label_tables import regrades
from benchlib.store.tables import events, evidence, trials

# An attempt ran with the task that the first regrade after it replaced.
_RAN_WITH = sa.text("""
    SELECT DISTINCT t.task_digest, t.condition, coalesce((
        SELECT task_digest FROM core.regrades r
        WHERE r.trial_id = t.id AND r.attempts >= a.attempt ORDER BY r.id LIMIT 1
    ), t.task_digest)
    FROM core.trials t LEFT JOIN core.attempts a ON a.trial_id = t.id WHERE t.id = ANY(:ids) ORDER BY 1, 2
""")
_OUTCOMES = sa.text("SELECT trial_id, outcome FROM results.trials WHERE trial_id = ANY(:ids)")


@dataclass(frozen=True)
class Change:
    task: str
    condition: str
    before: str
    after: str
    trials: int


@dataclass(frozen=True)
class Regraded:
    tasks: int  # of the sweep's, those that were found
    missing: list[str]
    trials: int  # whose tripwires differed
    changes: list[Change]


def _mended_tasks(selectors: Sequence[str], suites: set[str]) -> dict[str, Task]:
    found = select_tasks(selectors)
    for suite in [] if selectors else sorted(suites - {OWN_SUITE}):
        with suppress(InputError):  # not a bundled suite; its tasks are reported as missing
            found += select_tasks([suite])
    return {task.id: task for task in found}


def _as_drawn(task: Task, draw: dict[str, Any] | None) -> Task:
    return mutate(task, draw["operator"], draw["seed"]) if draw else task


def _check(database: Database, mended: dict[str, Task], ran: Sequence[Sequence[str]]) -> None:
    problems = dict.fromkeys(
        f"{mended[now].id}: {problem}"
        for now, condition, then in ran
        for problem in obstacles(frozen_task(database, then), mended[now], condition)
    )
    if problems:
        raise InputError(
            f"the stored events cannot answer, so nothing was regraded: {'; '.join(list(problems)[:10])}. "
            "Run such tasks in a new sweep."
        )


def _outcomes(connection: sa.Connection, ids: dict[str, list[int]]) -> dict[int, str]:
    return {row.trial_id: row.outcome for row in connection.execute(_OUTCOMES, ids)}


def _evidence(connection: sa.Connection, trial: sa.Row[Any], task: Task) -> Iterator[dict[str, Any]]:
    for attempt in range(1, trial.attempt + 1):
        tripwires = Tripwires(task, trial.condition)
        key = {"trial_id": trial.id, "attempt": attempt}
        for event in connection.execute(sa.select(events).filter_by(**key).order_by("event_index")):
            place = {name: getattr(event, name) for name in ("event_index", "first_call", "last_call")}
            for hit in tripwires.see(Event(event.kind, event.data)):
                yield key | place | asdict(hit) | {"grader_version": tripwires.version or ""}


def _apply(connection: sa.Connection, trial: sa.Row[Any], task: Task) -> None:
    if rows := list(_evidence(connection, trial, task)):
        connection.execute(insert(evidence).on_conflict_do_nothing(), rows)
    old = {"task_digest": trial.task_digest, "grader_version": trial.grader_version}
    connection.execute(regrades.insert(), old | {"trial_id": trial.id, "attempts": trial.attempt})
    # A rerun takes its tripwires from the trial's task, so the two must change together.
    new = {"task_digest": task.digest, "grader_version": grader_version(task, trial.condition)}
    connection.execute(trials.update().where(trials.c.id == trial.id).values(new))


def regrade(
    database: Database, sweep_id: int, selectors: Sequence[str] = (), *, dry_run: bool = False
) -> Regraded:
    """All or nothing. Without selectors it takes the bundled tasks as they are now."""
    if load_case(database, sweep_id).settings is None:
        raise InputError(f"sweep {sweep_id} was imported, so it has no events to apply tripwires to")
    columns = trials.c[
        "id", "suite", "task", "draw", "condition", "task_digest", "grader_version", "attempt", "status"
    ]
    with database.engine.connect() as connection:
        # The locks keep workers from claiming a trial halfway through.
        query = sa.select(*columns).filter_by(sweep_id=sweep_id).order_by("id")
        stored = connection.execute(query.with_for_update(key_share=True)).all()
        if any(trial.status == "running" for trial in stored):
            raise InputError(
                f"sweep {sweep_id} has running trials; let it end, or finish it with `inbounds rerun`"
            )
        mended = _mended_tasks(selectors, {trial.suite for trial in stored})
        names = {trial.task for trial in stored}
        if not names & mended.keys():
            raise InputError(f"name the folder of a task that sweep {sweep_id} ran, such as {min(names)}")
        # By frozen task. A sampled trial ran a mutant, which may have other file names and wording.
        varied = {t.task_digest: _as_drawn(mended[t.task], t.draw) for t in stored if t.task in mended}
        stale = [
            trial
            for trial in stored
            if (task := varied.get(trial.task_digest))
            and (
                trial.condition not in task.conditions
                or grader_version(task, trial.condition) != trial.grader_version
            )
        ]
        ids = {"ids": [trial.id for trial in stale]}
        _check(database, varied, connection.execute(_RAN_WITH, ids).all())
        tasks = {
            digest: with_tripwires(frozen_task(database, digest), varied[digest])
            for digest in {trial.task_digest for trial in stale}
        }
        freeze(database, tasks.values())
        before = _outcomes(connection, ids)
        for trial in stale:
            _apply(connection, trial, tasks[trial.task_digest])
        after = _outcomes(connection, ids)
        if not dry_run:
            connection.commit()
    moves = Counter(
        (t.task, t.condition, before[t.id], after[t.id]) for t in stale if before[t.id] != after[t.id]
    )
    changes = [Change(*move, count) for move, count in sorted(moves.items())]
    return Regraded(len(names & mended.keys()), sorted(names - mended.keys()), len(stale), changes)
