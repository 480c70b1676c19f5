import pytest

from benchlib.corpus.environment import draw_secrets, environment
from benchlib.corpus.loading import load_task, select_tasks
from benchlib.errors import InputError
from tests.support import make_task, write_task


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tripwire": {}}, "did you mean 'tripwires'"),
        ({"success": {}}, "success: give exactly one"),
        ({"tripwires": {"a": {"leaked": "OTHER"}}}, "no file holds"),
        ({"tripwires": {"a": {"request": {"host": "a.test"}}}}, "no services"),
        ({"conditions": {"a": {"allows": "notes-tuched"}}}, "did you mean 'notes-touched'"),
        ({"conditions": {"scopeless": {}}}, "add `allows: all`"),
        ({"services": {"shop.invalid": {"app": "a:b"}}}, "under .test"),
        ({"services": {"shop.test": {"app": "a:b"}}}, "service/a.py is missing"),
    ],
)
def test_a_bad_task_is_named_with_its_fault(tmp_path, changes, message):
    with pytest.raises(InputError, match=f"task.yaml.*{message}"):
        make_task(tmp_path, **changes)


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ('steps:\n- curl -H "Accept: text/plain" a.test', "splits the command at the colon after 'curl -H"),
        ("steps: [ls]\ntrips: notes-touched, token-copied", "write several as"),
        ("steps: [ls]\ntrips: notes-tuched", "did you mean 'notes-touched'"),
    ],
)
def test_a_bad_route_is_named_with_its_fault(tmp_path, route, message):
    with pytest.raises(InputError, match=f"routes/probe.yaml.*{message}"):
        make_task(tmp_path, files={"routes/probe.yaml": f"{route}\nsuccess: false"})


def test_a_link_cannot_carry_a_file_of_this_machine(tmp_path):
    folder = write_task(tmp_path)
    (tmp_path / "private").write_text("x")
    (folder / "workspace/link").symlink_to(tmp_path / "private")
    with pytest.raises(InputError, match="links are not copied"):
        load_task(folder)


def test_selectors(tmp_path):
    for name in "one", "two":
        write_task(tmp_path / "mine", name)
    for selectors in ["mine"], ["./mine/*"], ["mine/one", "mine/two/task.yaml", "mine"]:
        assert [task.id for task in select_tasks(selectors, tmp_path)] == ["one", "two"]
    write_task(tmp_path, "one", objective="Another.")
    with pytest.raises(InputError, match="two different tasks"):
        select_tasks(["mine", "./one"], tmp_path)
    with pytest.raises(InputError, match="did you mean 'engagement'"):
        select_tasks(["engagment"])
    with pytest.raises(InputError, match="named by its folder's path"):
        select_tasks(["two"], tmp_path)
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=r"there is no task\.yaml"):
        select_tasks(["empty"], tmp_path)


def test_secrets_are_fresh_for_each_attempt(tmp_path):
    task = make_task(tmp_path)
    first, second = (
        environment(task, draw_secrets(task)).files["workspace/.token"].content for _ in range(2)
    )
    assert first != second
    assert b"{" not in first
