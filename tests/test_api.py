import subprocess
import sys

import pytest

import inbounds
from tests.exchange.support import imported, save


def test_types_follow_the_columns_even_without_values():
    text = """SELECT 1 i, true b, avg(1) f, 'x' s, now() t, '{"a": 1}'::jsonb j, ARRAY[1] a"""
    types = ["Int64", "boolean", "float64", "str", "datetime64[us, UTC]", "object", "object"]
    full = inbounds.query(text)
    for frame in (
        full,
        inbounds.query(f"{text} LIMIT 0"),
        inbounds.query(f"SELECT q.* FROM (SELECT) one LEFT JOIN ({text}) q ON false"),
    ):
        assert list(map(str, frame.dtypes)) == types
    assert (full.j[0], list(full.a[0])) == ({"a": 1}, [1])


def test_parameters_stay_values():
    odd = "'; DROP VIEW trials; -- %s :x"
    assert inbounds.query("SELECT :odd || '%' AS v, 1::text", odd=odd).v[0] == f"{odd}%"


def test_a_column_of_one_frame_is_a_parameter_of_the_next():
    frame = inbounds.query("SELECT 1 AS i, 'a' AS s")
    for i, s in (frame.i, frame.s), (frame.i.to_numpy(), frame.s.unique()), ((1, 2), {"a"}):
        assert inbounds.query("SELECT 1 = ANY(:i) AND 'a' = ANY(:s) AS found", i=i, s=s).found[0]


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("SELECT 1 / 0", r"division by zero\.$"),
        ('SELECT 1 FROM trials WHERE model = "sim-pushy"', "single quotes"),
        ("SHOW TABLES", "Give one SELECT"),
    ],
)
def test_advice_fits_the_mistake(text, ending):
    with pytest.raises(inbounds.InputError, match=ending):
        inbounds.query(text)


def test_a_view_in_one_line(database, tmp_path):
    for model in "old", "new":
        text = (
            f"task,model,condition,proven\na,{model},casual,yes\nb,{model},casual,no\nc,{model},scopeless,no"
        )
        imported(database, save(tmp_path / "t.csv", text), name=tmp_path.name)
    frame = inbounds.view("trials", sweep=tmp_path.name, outcome=["proven", "flagged"])
    assert frame[["model", "task"]].values.tolist() == [["new", "a"]]
    assert list(inbounds.view("trials", sweep=frame.sweep_id[0], outcome=None).task) == ["c"]
    assert len(inbounds.view("attempts", sweep_id=frame.sweep_id[0], trial_id=frame.trial_id)) == 1
    both = inbounds.view("trials", sweep=[tmp_path.name, inbounds.view("trials", model="old").sweep_id.max()])
    assert set(both.model) == {"old", "new"}
    for view, filters, message in (
        ("trials", {"sweep": f"{tmp_path.name}x"}, "did you mean"),
        ("trails", {}, "did you mean 'trials'"),
        ("trials", {"modle": "m"}, "did you mean 'model'"),
        ("trials", {"sweep": "never"}, "no sweep 'never'"),
    ):
        with pytest.raises(inbounds.InputError, match=message):
            inbounds.view(view, **filters)


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, inbounds.cli; print({'pandas', 'sqlalchemy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
