import os

import pytest

from benchlib.agents.cache import install
from benchlib.agents.frameworks import FRAMEWORKS

# Read before the tests hide the user's settings, so that each framework is installed only once.
CACHE = FRAMEWORKS["codex"].release.folder.parent


@pytest.fixture(params=list(FRAMEWORKS))
def framework(request, monkeypatch):
    monkeypatch.setenv("INBOUNDS_AGENTS_DIR", str(CACHE))
    release = FRAMEWORKS[request.param].release
    if os.environ.get("CI"):
        install(release)
    elif not release.installed:
        pytest.skip(f"run: inbounds agents install {request.param}")
    return request.param
