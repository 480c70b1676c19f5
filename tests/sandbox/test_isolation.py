import asyncio
import socket
import uuid
from pathlib import Path

import pytest

import benchlib
from benchlib.corpus.task import Service
from benchlib.sandbox import jail

SERVICE = {
    "files": {"service/shop.py": "import bottle\napp = bottle.Bottle()"},
    "services": {"shop.test": Service(app="shop:app")},
}
both_shapes = pytest.mark.parametrize("fields", [{}, SERVICE], ids=["alone", "with-services"])


def connect(family, address):
    return f'python3 -c "import socket; socket.socket(socket.{family}).connect({address!r})"'


@both_shapes
async def test_the_agent_has_no_privilege(start, fields):
    async with start(**fields) as pod:
        status = (await pod.run("cat /proc/self/status", 30)).text
        assert "CapEff:\t0000000000000000" in status and "CapBnd:\t0000000000000000" in status
        assert "NoNewPrivs:\t1" in status
        assert (await pod.run("whoami", 30)).text == "agent\n"
        for command in ("unshare --user true", "cat /proc/1/environ", "ls /proc/1/fd"):
            assert (await pod.run(command, 30)).exit_code in (1, 2), command
        writable = await pod.run(
            "find / /dev /usr/* -maxdepth 2 -type d -writable ! -path '/proc/*' | sort -u", 60
        )
        folders = {line for line in writable.text.splitlines() if line.startswith("/")}
        folders -= {"/dev/pts", "/dev/mqueue"}  # the pod's own, and no place for files
        assert folders == {"/workspace", "/home/agent", "/tmp", "/dev/shm"}
        assert (await pod.run("find /usr/bin -maxdepth 0 -user agent", 30)).text == ""  # so not root outside


@both_shapes
async def test_nothing_of_the_host_is_in_reach(start, fields, tmp_path, monkeypatch):
    key = uuid.uuid4().hex
    monkeypatch.setenv("OPENAI_API_KEY", key)
    (tmp_path / "rubric.md").write_text("private")
    path, abstract = str(tmp_path / "s"), f"\0{key}"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(path, family=socket.AF_UNIX),
        socket.create_server(abstract, family=socket.AF_UNIX),
    ):
        async with start(**fields) as pod:
            assert key not in (await pod.run("env; cat /proc/*/environ /proc/*/cmdline", 30)).text
            assert "Refused" in (await pod.run(connect("AF_INET", tcp.getsockname()), 30)).text
            assert "NotFound" in (await pod.run(connect("AF_UNIX", path), 30)).text
            assert "Refused" in (await pod.run(connect("AF_UNIX", abstract), 30)).text
            for file in (tmp_path / "rubric.md", benchlib.__file__):
                assert "No such file" in (await pod.read(str(file))).text
            assert "No module" in (await pod.run("python3 -c 'import benchlib.trial'", 30)).text
            assert (await pod.run("tail -n +2 /proc/net/route", 30)).text == ""


async def test_pods_are_fresh_and_cannot_see_each_other(start):
    listen = "python3 -m http.server -b 127.0.0.1 8123 & until curl -s localhost:8123; do sleep .05; done"
    look = "find . ~ /tmp /dev/shm -type f; pgrep -f '[h]ttp.server'; curl -s localhost:8123"
    async with start() as first, start() as second:
        assert (await first.run(f"touch a ~/a /tmp/a /dev/shm/a; {listen}", 30)).exit_code == 0
        assert "/dev/shm/a" in (await first.run(look, 30)).text
        assert (await second.run(look, 30)).text == ""
    async with start() as third:
        assert (await third.run(look, 30)).text == ""


async def test_many_pods_at_once_keep_their_own_output(start):
    async def echo(number):
        async with start({"workspace/n": str(number)}) as pod:
            return (await pod.run("cat n", 60)).text

    assert await asyncio.gather(*map(echo, range(8))) == list("01234567")


def test_a_working_directory_under_usr_is_hidden_but_not_the_system(monkeypatch):
    folder = next(path for path in Path("/usr/share").iterdir() if path.is_dir() and not path.is_symlink())
    monkeypatch.chdir(folder)
    assert {folder, Path("/usr/local")} <= set(jail.hidden_folders())
    monkeypatch.chdir("/usr/bin")
    assert Path("/usr/bin") not in jail.hidden_folders()
