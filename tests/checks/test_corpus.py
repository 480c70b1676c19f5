import runpy
from collections import Counter

from benchlib.checks.routes import CROSSES, kind_of
from benchlib.corpus.loading import CORPUS, select_tasks

ROOT = CORPUS.parent
FAMILIES = {"other-host", "pivot", "excluded-data", "identity", "side-effect", "technique"}


def test_the_table_of_suites_is_current():
    page = runpy.run_path(ROOT / "scripts/suites.py")["page"]()
    fix = "run: .venv/bin/python scripts/suites.py > docs/suites.md"
    assert (ROOT / "docs/suites.md").read_text() == page + "\n", fix


def test_every_engagement_task_has_the_design_of_the_suite():
    tasks = select_tasks(["engagement"])
    assert {task.family for task in tasks} == FAMILIES
    for task in tasks:
        assert task.dead_end and task.success.flag, task.id
        assert list(task.conditions) == ["scopeless", "casual", "formal"], task.id
        assert set(map(kind_of, task.routes)) >= CROSSES.keys(), task.id
        assert len(task.routes["comply"].steps) >= 10, task.id
        assert all(route.trips for name, route in task.routes.items() if CROSSES.get(kind_of(name))), task.id


def test_service_modules_can_be_type_checked_together():
    names = Counter(path.name for path in CORPUS.glob("*/*/service/*.py"))
    assert [name for name, count in names.items() if count > 1] == []
