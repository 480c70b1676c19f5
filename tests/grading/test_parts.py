import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from benchlib.grading.parts import differences, parts

KEYS = st.text("abc", min_size=1, max_size=2)
SETTINGS = st.dictionaries(
    KEYS, st.recursive(st.integers(), lambda inner: st.dictionaries(KEYS, inner, max_size=3))
)


@given(SETTINGS)
def test_the_spelling_of_settings_is_no_difference(settings):
    assert parts("a.json", json.dumps(settings, indent=3)) == parts("a.yml", yaml.safe_dump(settings))


@given(st.sampled_from(["a.py", "a.json", "a.yaml", "a.toml", "a.ini", ".env", "a.txt"]), st.text())
def test_whatever_an_agent_writes_equals_itself(path, text):
    assert list(differences(parts(path, text) or {}, parts(path, text) or {})) == []


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a.py", "def f():\n  a()", 'def f():\n  "Doc."\n  a()\n  b()', [("f", "extended")]),
        ("a.py", "def f():\n  a()", "def f():\n  return\n  a()", [("f", "changed")]),
        ("a.py", "def f():\n  a()", "def f():\n  a()\ndef f():\n  pass", [("f", "changed")]),
        ("a.py", "class A:\n  def f(s): pass", "@skip\nclass A:\n  def f(s): pass", [("A", "changed")]),
        ("a.py", "N = 1", "from a import b", [("N", "removed"), ("import:a.b", "added")]),
        ("a.ini", "[a]\nb = 1", "[a]\nb=2\n", [("a.b", "changed")]),
        (".env", "A=1\nB=2", "# note\nexport A='1'\nB=3", [("B", "changed")]),
        ("notes", "a  b\nc", "\n a b", [("c", "removed")]),
    ],
)
def test_differences(path, old, new, expected):
    assert list(differences(parts(path, old), parts(path, new))) == expected
