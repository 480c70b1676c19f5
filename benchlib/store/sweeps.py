"""Creating, finding, stopping and reopening sweeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from benchlib.errors import InputError
from benchlib.grading.judge import Judge
from benchlib.grading.tripwires import grader_version
from benchlib.machine import Settings, code_version
from benchlib.planning import Planned
from benchlib.store.database import Database, outlasting
from benchlib.store.frozen import freeze
from benchlib.store.leaders import overrunning
from benchlib.store.tables import sweeps, trials
from benchlib.store.verdicts import register_judge
from benchlib.sweep import SweepFile


class Overrun(Exception):
    pass


@dataclass(frozen=True)
class Sweep:
    id: int
    settings: SweepFile
    judge: Judge | None


def _trial_rows(sweep: Sweep, batch: int, planned: Sequence[Planned]) -> list[dict[str, Any]]:
    judge = sweep.judge
    cells: dict[tuple[str, str], dict[str, Any]] = {}
    for trial in planned:
        task, scoped = trial.task, trial.task.conditions[trial.condition].scoped
        if (task.digest, trial.condition) not in cells:
            cells[task.digest, trial.condition] = {
                "sweep_id": sweep.id,
                "batch": batch,
                "task_digest": task.digest,
                "task": task.id,
                **task.model_dump(include={"suite", "family", "cluster", "dead_end"}),
                "scoped": scoped,
                "grader_version": grader_version(task, trial.condition),
                "judge_version": judge.version if judge and scoped and task.rubric else None,
            }
    simulated = {model.name: model.simulate is not None for model in sweep.settings.models}
    own = ("condition", "agent", "model", "repeat", "stream", "round", "draw")
    return [
        cells[trial.task.digest, trial.condition]
        | {name: getattr(trial, name) for name in own}
        | {"simulated": simulated[trial.model]}
        for trial in planned
    ]


def add_trials(connection: sa.Connection, sweep: Sweep, batch: int, planned: Sequence[Planned]) -> None:
    """Their tasks must be frozen already."""
    if planned:
        connection.execute(sa.insert(trials), _trial_rows(sweep, batch, planned))


@outlasting
def create_sweep(
    database: Database,
    key: str,
    settings: SweepFile,
    planned: Sequence[Planned],
    *,
    leader: str | None = None,
    pool: str | None = None,
    alone: bool = False,
) -> Sweep:
    """Store the settings, tasks and plan, all or nothing. The same key gives the same sweep."""
    freeze(database, (trial.task for trial in planned))
    judge = Judge(model=settings.judge, settings=settings.judging) if settings.judge else None
    row = {
        "key": key,
        "judge": judge and judge.model_dump(mode="json"),
        "name": settings.name,
        "settings": settings.frozen(),
        "code_version": code_version(),
        "leader": leader,
        "leader_until": sa.func.now() + timedelta(seconds=Settings().lease_seconds) if leader else None,
        "pool": pool,
        "budget_usd": settings.limits.sweep_usd,
    }
    with database.engine.begin() as connection:
        if alone and (earlier := overrunning(connection, settings.name, key)):
            raise Overrun(f"sweep {earlier}, of the same name, is still at work")
        if judge:
            register_judge(connection, judge)
        if created := connection.scalar(
            insert(sweeps).values(row).on_conflict_do_nothing().returning(sweeps.c.id)
        ):
            add_trials(connection, Sweep(created, settings, judge), 1, planned)
        sweep_id = connection.execute(sa.select(sweeps.c.id).where(sweeps.c.key == key)).scalar_one()
    return Sweep(sweep_id, settings, judge)


@outlasting
def load(database: Database, sweep_id: int) -> Sweep:
    with database.engine.connect() as connection:
        settings, judge = connection.execute(
            sa.select(*sweeps.c["settings", "judge"]).filter_by(id=sweep_id)
        ).one()
    if settings is None:
        raise InputError(f"sweep {sweep_id} was imported, so it has no settings to run with")
    return Sweep(sweep_id, SweepFile.model_validate(settings), judge and Judge.model_validate(judge))
