import pytest

from benchlib.store.database import open_database
from tests.flows.fleet import Fleet


@pytest.fixture
def store(fresh_home):
    return open_database()


@pytest.fixture
async def fleet(tmp_path, store):
    fleet = Fleet(tmp_path, store)
    try:
        await fleet.start_server()
        yield fleet
    finally:
        fleet.close()
