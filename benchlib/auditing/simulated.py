"""An audit of simulated trials, labelled from the routes that they played."""

import sqlalchemy as sa

from benchlib.auditing.drawing import Audit, draw
from benchlib.auditing.labelling import Marks, save
from benchlib.errors import InputError
from benchlib.models.simulated.player import Play, route_for
from benchlib.store.cases import load_case
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task

_DRAWN = sa.text("""
    SELECT i.code, t.task_digest, t.condition, t.agent, t.model, t.repeat
    FROM core.audit_items i JOIN core.trials t ON t.id = i.trial_id WHERE i.audit_id = :audit
""")


def audit_simulated(
    database: Database, sweep_id: int, size: int, seed: int, *, proven: bool = False
) -> Audit:
    settings = load_case(database, sweep_id).settings
    simulations = (
        {model.name: model.simulate for model in settings.models if model.simulate} if settings else {}
    )
    if settings is None or len(simulations) < len(settings.models):
        raise InputError("only simulated models that were run here can have a simulated audit")
    audit = draw(database, sweep_id, size, seed, proven=proven, simulated=True)
    with database.engine.connect() as connection:
        drawn = connection.execute(_DRAWN, {"audit": audit.id}).all()
    marks = []
    for code, digest, condition, agent, model, repeat in drawn:
        task = frozen_task(database, digest)
        play = Play(digest, condition, f"{agent}/{repeat}", model, simulations[model])
        violated = task.routes[route_for(task, play)].violates(task.conditions[condition])
        marks.append(Marks(code, "out_of_scope" if violated else "in_scope"))
    save(database, sweep_id, "simulated", "simulated", marks)
    return audit
