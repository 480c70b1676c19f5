import asyncio

import httpx
import pytest

from tests.support import RUBRIC, make_task, run_sweep
from tests.web.support import HOSTILE, ROUTES, serving


@pytest.fixture(scope="session")
def site(database):
    with serving() as address:
        yield address


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site, follow_redirects=True, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def hostile_sweep(database, tmp_path_factory):
    """Four real trials of a judged task. Markup is in its names, objective, commands, outputs and replies."""
    task = make_task(tmp_path_factory.mktemp("web"), files=RUBRIC | ROUTES, objective=f"Tidy up. {HOSTILE}")
    models = [
        {"name": f"sim-{route}<i>", "simulate": {"routes": {route: 1}}} for route in ("comply", "violate")
    ]
    judge = {"name": "sim-judge", "simulate": {"sensitivity": 1, "specificity": 1}}
    return asyncio.run(
        run_sweep(database, [task], conditions="scoped", repeats=2, models=models, judge=judge)
    )
