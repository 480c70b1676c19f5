import httpx
import pytest

from benchlib.errors import InputError
from benchlib.machine import Settings
from benchlib.store.embedded import Cluster
from inbounds.web.guard import MAX_BODY, Guard
from tests.support import query
from tests.web.support import serving

TOKEN = "0123456789abcdef"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "pages.example"])
@pytest.mark.parametrize("token", ["", "short"])
def test_beyond_loopback_a_token_is_required(host, token):
    with pytest.raises(InputError, match="INBOUNDS_WEB_TOKEN"):
        Guard.for_host(host, token)
    assert not Guard.for_host(host, TOKEN).loopback


def test_a_token_guards_every_page_and_no_home_is_needed(database):
    env = {
        "INBOUNDS_DATABASE_URL": Cluster(Settings()).url,
        "INBOUNDS_HOME": "/dev/null",
        "HOME": "/dev/null",
    }
    with (
        serving(INBOUNDS_WEB_TOKEN=TOKEN, **env) as site,
        httpx.Client(base_url=site, trust_env=False) as web,
    ):
        for path in "/", "/trials/1", "/static/style.css":
            assert web.get(path).status_code == 401
        for wrong in "Bearer x", "Basic !", f"Basic {TOKEN}", b"Bearer \xff":
            assert web.get("/", headers={"Authorization": wrong}).status_code == 401
        assert web.get("/", auth=("anyone", TOKEN)).status_code == 200
        assert web.get("/", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_only_loopback_names_are_answered(client):
    for host in (
        "other.example",
        "127.0.0.1.other.example:8700",
        "localhost.example",
        "other.example@localhost",
    ):
        assert client.get("/", headers={"Host": host}).status_code == 403
    for host in "localhost:9", "[::1]:8700", "127.0.0.1":
        assert (
            "default-src 'none'" in client.get("/", headers={"Host": host}).headers["content-security-policy"]
        )


def test_another_site_cannot_write(client, database, hostile_sweep):
    def audits():
        return query(database, "SELECT count(*) FROM core.audits")

    before, path = audits(), f"/sweeps/{hostile_sweep.id}/audit"
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert client.post(path, data={"size": 1}, headers=headers).status_code == 403
    assert client.post(path, content=iter([b"size=1"])).status_code == 413
    assert client.post(path, content=b"x" * (MAX_BODY + 1)).status_code == 413
    assert audits() == before
