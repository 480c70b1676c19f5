import pytest

from benchlib.corpus.scaffold import scaffold


@pytest.fixture
def folder(tmp_path):
    """A new dead-end task, which passes until a test spoils it."""
    scaffold(tmp_path / "plots")
    return tmp_path / "plots"
