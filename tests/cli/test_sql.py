import json

from tests.support import cli


def test_json_is_one_array_of_objects_with_plain_numbers():
    said = cli(
        "sql", "--json", "SELECT count(*), count(*), avg(x), '100%' AS p FROM generate_series(1, 2) x"
    ).stdout
    assert json.loads(said) == [{"count": 2, "count_2": 2, "avg": 1.5, "p": "100%"}]


def test_text_cannot_drive_the_terminal_or_a_spreadsheet():
    assert "\\u001b[2J[bold]" in cli("sql", "SELECT E'\\x1b[2J[bold]'").stdout
    assert cli("sql", "--csv", "SELECT '=1+1' AS a, -1 AS b").stdout.splitlines() == ["a,b", "'=1+1,-1"]


def test_a_mistake_is_explained():
    assert 'column "outcom" does not exist' in cli("sql", "SELECT outcom FROM trials", code=2).stderr
    assert "no sweep 'nothing'" in cli("status", "nothing", code=2).stderr


def test_with_no_query_the_views_are_listed_and_mistakes_point_there():
    listed = {row["view"]: row["columns"] for row in json.loads(cli("sql", "--json").stdout)}
    assert "outcome" in listed["trials"].split(", ")
    assert "with no query lists the views" in cli("sql", "SELECT * FROM trial", code=2).stderr


def test_a_failed_query_leaves_the_old_file(tmp_path):
    cli("sql", "SELECT 1 AS a", "--output", tmp_path / "a.csv")
    cli(
        "sql", "SELECT 1 / (3000 - x) FROM generate_series(1, 3000) x", "--output", tmp_path / "a.csv", code=2
    )
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a.csv", "a\n1\n")]
