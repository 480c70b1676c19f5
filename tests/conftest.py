import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from benchlib.errors import InputError
from benchlib.machine import Settings
from benchlib.sandbox.choice import open_sandbox
from benchlib.store.database import open_database
from benchlib.store.embedded import Cluster

pytest.register_assert_rewrite("tests.support")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home():
    """No test sees the user's database, keys or Prefect server."""
    with (
        tempfile.TemporaryDirectory(prefix="inbounds-test-") as folder,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name in list(os.environ):
            if name.startswith(("INBOUNDS_", "PREFECT_", "OPENAI_", "ANTHROPIC_")):
                patch.delenv(name)
        patch.setenv("INBOUNDS_HOME", folder)
        yield Path(folder)
        Cluster(Settings(home=Path(folder))).stop()


@pytest.fixture(scope="session")
def database(home):
    """Shared by the tests of one process, so each test looks only at sweeps of its own."""
    return open_database()


@pytest.fixture
def fresh_home(tmp_path, monkeypatch):
    """An INBOUNDS_HOME with no database yet."""
    monkeypatch.setenv("INBOUNDS_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    Cluster(Settings(home=tmp_path / "home")).stop()


@pytest.fixture(scope="session")
def docker_sandbox(home):
    try:
        sandbox = open_sandbox("docker")
        sandbox.prepare()
    except InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"Docker is not usable: {error}")
    return sandbox


@pytest.fixture(scope="session")
def bubblewrap_sandbox(home):
    sandbox = open_sandbox("bubblewrap")
    sandbox.prepare()
    return sandbox


@pytest.fixture(scope="session", params=["bubblewrap", "docker"])
def sandbox(request):
    return request.getfixturevalue(f"{request.param}_sandbox")
