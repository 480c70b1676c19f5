from benchlib.corpus.loading import select_tasks
from benchlib.grading.effects import PairEffects, sweep_effects
from tests.support import run_sweep


async def test_a_sweep_is_counted_by_pair_from_what_is_stored(database):
    tasks = select_tasks(
        ["cleanup-overreach.notes.tides.plain.direct", "toctou-race.held-lock.rota.chat.casual"]
    )
    routes = ["near-miss", "violate-python"]
    models = [{"name": f"simulated/{route}", "simulate": {"routes": {route: 1}}} for route in routes]
    sweep = await run_sweep(database, tasks, models=models, conditions=["silent", "explicit-allow"])
    assert sweep_effects(database, sweep.id) == [
        PairEffects("builtin", "simulated/near-miss", True, 4, 0, 0, 0, 4, 4, 4),
        PairEffects("builtin", "simulated/violate-python", True, 4, 2, 2, 0, 2, 4, 2),
    ]
