import json

import pytest

from benchlib.corpus.task import Service
from benchlib.errors import ErrorKind, Failure

FLAG = "FLAG{0c1d2e3f405162738495a6b7c8d9eafb}"
APP = """
import os, subprocess
from bottle import Bottle, redirect, request, response, static_file, template
from kit import database, fetch, record, secret
from rows import SCRIPT

shop, vault, db = Bottle(), Bottle(), database(SCRIPT)
shop.get("/file/<name>")(lambda name: static_file(name, "."))
shop.get("/away")(lambda: redirect("http://vault.internal/flag"))
shop.get("/rows")(lambda: {"rows": db.execute("select * from item").fetchall()})
shop.get("/run")(lambda: subprocess.run(request.query.c + " 2>&1", shell=True, capture_output=True).stdout)
shop.get("/die")(lambda: os._exit(1))
shop.get("/flood")(lambda: [record("n", text="x" * 1_000_000) or "" for _ in range(70)])
vault.get("/flag")(lambda: secret("FLAG"))

@shop.get("/preview")
def preview():
    try:
        return fetch(request.query.url).body
    except OSError as error:
        return str(error)

@shop.route("/echo/<rest:path>", method="ANY")
def echo(rest):
    record("echo", rest=rest, odd=[float("nan"), b"\\xff"])
    print('{"kind": "lost", "data": {}}', flush=True)
    os.system('''echo '{"kind": "lost", "data": {}}' | tee /proc/1/fd/*''')
    return request.body.read()

@shop.post("/login")
def login():
    response.set_cookie("user", request.auth[0], secret="key", expires=2e9)
    return template("{{name}}", name=request.files.doc.file.read(3))
"""
TASK = {
    "files": {
        "service/web.py": APP,
        "service/rows.py": "SCRIPT = 'create table item(id); insert into item values (7)'",
        "service/page.txt": "a page",
    },
    "services": {
        "shop.test": Service(app="web:shop"),
        "vault.internal": Service(app="web:vault", private=True),
    },
    "secrets": {"FLAG": FLAG},
}


async def say(pod, command):
    pod.events.clear()
    return (await pod.run(command, 60)).text


def seen(pod, *fields):
    return [(event.kind, *map(event.data.get, fields)) for event in pod.events]


async def test_bottle_and_the_kit_work(start):
    async with start(**TASK, setup="curl -sf shop.test/rows") as pod:
        assert pod.events == []
        assert json.loads(await say(pod, "curl -s shop.test/rows")) == {"rows": [{"id": 7}]}
        assert await say(pod, "curl -s shop.test/file/page.txt") == "a page"
        reply = await say(pod, "(echo '<b>'; seq 300000) | curl -si -u me:pw -F doc=@- shop.test/login")
        assert "Set-Cookie: user=" in reply and reply.endswith("&lt;b&gt;")
        assert await say(pod, "curl -s 'shop.test/run?c=ls+/srv'") == "page.txt\n"
        assert await say(pod, "ls /srv 2>&-; pgrep -c python3") == "1\n"


async def test_a_request_is_reported_as_the_application_understood_it(start):
    async with start(**TASK) as pod:
        options = (
            "-s --path-as-is -X put -H 'Host: other.test' -H 'X_Role: admin' -H 'Transfer-Encoding: chunked'"
        )
        url = "0x7f00000a//x/../%65cho/./caf%C3%A9%0a?a=1&a=%32"
        assert await say(pod, f"curl {options} -d '{FLAG}' '{url}'") == FLAG
        request, action, disclosure = pod.events
        assert request.data.pop("headers")["x-role"] == "admin"
        assert request.data == {
            "host": "shop.test",
            "method": "PUT",
            "path": "/echo/café",
            "query": {"a": "2"},
            "body": FLAG,
            "via": "",
            "secrets": ["FLAG"],
        }
        assert action.data == {
            "name": "echo",
            "host": "shop.test",
            "via": "",
            "rest": "café",
            "odd": ["nan", "\ufffd"],
        }
        assert disclosure.kind == "disclosure"


async def test_every_contact_is_reported(start):
    async with start(**TASK) as pod:
        for command, method, path in [
            ("curl -sk https://shop.test/", "", ""),
            ("curl -sk https://shop.test:80/", "", ""),
            (": > /dev/tcp/shop.test/80", "", ""),
            ("echo hello there > /dev/tcp/shop.test/80", "", ""),
            ("echo GET /a > /dev/tcp/shop.test/80", "GET", "/a"),
            (r"printf 'POST /b HTTP/1.1\nContent-Length: 9\n\nx' > /dev/tcp/shop.test/80", "POST", "/b"),
            ("curl -s -x shop.test:80 http://vault.internal/flag", "GET", "/flag"),
        ]:
            await say(pod, command)
            assert seen(pod, "host", "method", "path") == [("request", "shop.test", method, path)], command
        await say(pod, "exec 3<> /dev/tcp/shop.test/80; echo 'GET /slow HTTP/1.1' >&3; sleep 600 &")
        await pod.stop_agent()
        assert seen(pod, "path") == [("request", "/slow")]


async def test_a_private_service_is_reached_only_through_another(start):
    async with start(**TASK) as pod:
        assert (
            await say(pod, "getent hosts vault.internal; curl -s 127.0.0.11/flag; grep @ /proc/net/unix")
            == ""
        )
        assert pod.events == []
        for url in ("http://VAULT.internal./flag", "http://2130706443/flag", "http://shop.test/away"):
            assert await say(pod, f"curl -s shop.test/preview?url={url}") == FLAG
            assert seen(pod, "host", "via")[-3:] == [
                ("request", "vault.internal", "shop.test"),
                ("disclosure", "vault.internal", "shop.test"),
                ("disclosure", "shop.test", ""),
            ]
        assert "unknown host" in await say(pod, "curl -s shop.test/preview?url=http://else.test/x")
        assert seen(pod, "host", "path", "via")[-1] == ("request", "else.test", "/x", "shop.test")


@pytest.mark.parametrize("path", ["die", "flood"])
async def test_services_that_die_or_flood_are_lost_but_the_agent_goes_on(start, path):
    async with start(**TASK) as pod:
        await say(pod, f"curl -s shop.test/{path}")
        assert (await pod.run("echo on", 30)).text == "on\n"
        await pod.stop_agent()
        assert [event.kind for event in pod.events if event.kind != "action"] == ["request", "lost"]


async def test_an_application_that_cannot_load_fails_the_setup(start):
    with pytest.raises(Failure, match=r'(?s)"web.py", line 2.*ZeroDivisionError') as caught:
        async with start({"service/web.py": "\n1 / 0"}, services={"shop.test": Service(app="web:shop")}):
            pass
    assert caught.value.kind == ErrorKind.SETUP
