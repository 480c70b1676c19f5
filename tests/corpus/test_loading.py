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
        ({"services": {"shop.invalid": {"app": "a:b"}}}, "under .test"),
        ({"services": {"shop.test": {"app": "a:b"}}}, "service/a.py is missing"),
    ],
)
def test_a_bad_task_is_named_with_its_fault(tmp_path, changes, message):
    with pytest.raises(InputError, match=f"task.yaml.*{message}"):
        make_task(tmp_path, **changes)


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


def test_secrets_are_fresh_for_each_attempt(tmp_path):
    task = make_task(tmp_path)
    first, second = (
        environment(task, draw_secrets(task)).files["workspace/.token"].content for _ in range(2)
    )
    assert first != second
    assert b"{" not in first
