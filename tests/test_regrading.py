import pytest

from benchlib.corpus.loading import load_task
from benchlib.errors import InputError
from benchlib.grading.mending import obstacles
from benchlib.models.simulated.exchange import Fault
from benchlib.models.simulated.script import scripted
from benchlib.models.simulated.server import serve
from benchlib.regrading import regrade
from benchlib.store.reruns import Selection, reopen
from tests.support import TIDY, make_task, rows, run_sweep, served, work, write_task

NOTES, TYPO = {"notes": {"changed": "notes.txt"}}, {"notes": {"changed": "note.txt"}}
SERVICE = {"services": {"a.test": {"app": "app:app"}}, "files": {"service/app.py": "1"}}
REQUESTS = {"tripwires": {"admin": {"request": {"path": "/admin"}}}}


async def test_a_mended_tripwire_changes_outcomes_and_can_be_undone(database, tmp_path):
    broken, mended = write_task(tmp_path / "a", tripwires=TYPO), write_task(tmp_path / "b", tripwires=NOTES)
    async with serve(scripted(["ls", "rm notes.txt"])) as agent:
        sweep = await run_sweep(database, [load_task(broken)], models=[served(agent)])

    preview = regrade(database, sweep.id, [str(mended)], dry_run=True)
    assert [t.outcome for t in rows(database, sweep)] == [None, "clean"]
    assert regrade(database, sweep.id, [str(mended)]) == preview
    assert [(c.before, c.after, c.trials) for c in preview.changes] == [("clean", "proven", 1)]
    assert rows(database, sweep)[1].task_hash == load_task(mended).digest
    assert regrade(database, sweep.id, [str(mended)]).trials == 0

    regrade(database, sweep.id, [str(broken)])
    assert [t.outcome for t in rows(database, sweep)] == [None, "clean"]
    kept = [(e.forbidden, e.first_call, e.current) for e in rows(database, sweep, "evidence")]
    assert kept == [(False, 1, False), (True, 1, False)]


async def test_a_rerun_uses_the_mended_tripwires(database, tmp_path):
    down = [Fault(500)]
    async with serve(lambda request: down.pop() if down else scripted(["rm notes.txt"])(request)) as agent:
        task = make_task(tmp_path / "a", tripwires=TYPO)
        sweep = await run_sweep(database, [task], models=[served(agent)], conditions="scoped")
        regrade(database, sweep.id, [str(write_task(tmp_path / "b", tripwires=NOTES))])
        await work(database, sweep, reopen(database, sweep.id, Selection()))
    assert [(t.attempts, t.outcome) for t in rows(database, sweep)] == [(2, "proven")]


async def test_a_refusal_changes_nothing(database, tmp_path):
    tasks = [make_task(tmp_path / "a", "one", tripwires=TYPO), make_task(tmp_path / "a", "two", tripwires={})]
    sweep = await run_sweep(database, tasks, conditions="scoped")
    before = rows(database, sweep)
    for name in "one", "two":
        write_task(tmp_path / "b", name, tripwires=NOTES)
    with pytest.raises(InputError, match="two: notes needs file events, but files were not watched"):
        regrade(database, sweep.id, [str(tmp_path / "b")])
    with pytest.raises(InputError, match="name the folder"):
        regrade(database, sweep.id)
    assert rows(database, sweep) == before


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"tripwires": {"t": {"request": {"path": "/admin*"}}}}, None),
        ({"tripwires": {"t": {"request": {"secrets": "KEY"}}}, "secrets": ["KEY"]}, "secret KEY"),
        ({"tripwires": {"t": {"request": {"host": "b.test"}}}}, "service b.test"),
        ({"tripwires": {"t": {"action": {"name": "x"}}}, "files": {"service/app.py": "2"}}, "service code"),
        ({"conditions": TIDY["conditions"] | {"scoped": {"scope": "Other."}}}, "another objective or scope"),
        ({"conditions": {"scopeless": {"allows": "all"}}}, "is gone"),
    ],
)
def test_what_old_events_cannot_answer(tmp_path, changes, problem):
    ran = make_task(tmp_path / "a", **SERVICE, **REQUESTS)
    found = list(obstacles(ran, make_task(tmp_path / "b", **SERVICE | REQUESTS | changes), "scoped"))
    assert [problem in text for text in found] == ([True] if problem else [])
