import asyncio
import os
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path

import docker
import pytest

from benchlib.errors import ErrorKind, Failure, InputError
from benchlib.sandbox.channel import Broken, Channel, Stream
from benchlib.sandbox.choice import open_sandbox
from benchlib.sandbox.docker import LABEL
from benchlib.sandbox.protocol import Environment, Resources

HARNESS = """
import asyncio, sys
from benchlib.corpus.task import File, Service
from benchlib.sandbox.choice import open_sandbox
from benchlib.sandbox.protocol import Environment, Resources

async def main(name, label):
    app = f"import subprocess; app = subprocess.Popen(['{label}', '600'], executable='sleep')"
    environment = Environment({"service/a.py": File(content=app.encode())}, {"a.test": Service(app="a:app")})
    async with open_sandbox(name).pod(environment, Resources(), label, print) as pod:
        await pod.run(f"exec -a {label} sleep 600 &", 30)
        print("ready", flush=True)
        await asyncio.sleep(600)

asyncio.run(main(*sys.argv[1:]))
"""


def remains(sandbox, label):
    if sandbox.name == "docker":
        with closing(docker.from_env()) as client:
            return len(client.api.containers(all=True, filters={"label": f"{LABEL}={label}"}))
    count = 0
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            count += path.read_bytes().startswith(label.encode())
    return count


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_nothing_outlives_a_killed_harness(sandbox):
    label = uuid.uuid4().hex
    with subprocess.Popen(
        [sys.executable, "-c", HARNESS, sandbox.name, label], stdout=subprocess.PIPE
    ) as harness:
        try:
            assert harness.stdout.readline() == b"ready\n"
            wait_until(lambda: remains(sandbox, label) == 2)
        finally:
            harness.kill()
    wait_until(lambda: remains(sandbox, label) == 0)


async def test_cancelling_at_any_moment_leaves_nothing(sandbox, start):
    label = uuid.uuid4().hex

    async def trial():
        async with start(label=label) as pod:
            await pod.run(f"exec -a {label} sleep 600", 600)

    descriptors = set(os.listdir("/proc/self/fd"))  # noqa: PTH208
    for delay in (0, 0.001, 0.01, 0.05, 0.5):
        task = asyncio.create_task(trial())
        await asyncio.sleep(delay)
        while task.cancel():
            await asyncio.sleep(0.001)
        assert task.cancelled() and remains(sandbox, label) == 0
    if sandbox.name == "bubblewrap":  # the Docker client keeps connections for later
        assert set(os.listdir("/proc/self/fd")) <= descriptors  # noqa: PTH208


async def test_a_pod_ends_at_its_lifetime(start):
    async with start(resources=Resources(lifetime=1)) as pod:
        with pytest.raises(Failure) as caught:
            await pod.run("sleep 600", 600)
    assert caught.value.kind == ErrorKind.SANDBOX


async def test_reap_removes_only_the_pods_of_dead_workers(docker_sandbox):
    dead, alive = uuid.uuid4().hex, uuid.uuid4().hex
    async with (
        docker_sandbox.pod(Environment(), Resources(), dead, print),
        docker_sandbox.pod(Environment(), Resources(), alive, print) as pod,
    ):
        assert docker_sandbox.reap(dead.__eq__) == 1
        assert remains(docker_sandbox, dead) == 0
        assert (await pod.run("true", 30)).exit_code == 0


def test_without_an_engine_bubblewrap_is_chosen_and_docker_says_why(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    assert open_sandbox(None).name == "bubblewrap"
    with pytest.raises(InputError, match="No Docker engine answers"):
        open_sandbox("docker").prepare()


@pytest.mark.parametrize(
    "line", [b"{", b'{"kind": "verdict"}', b'{"id": 0, "data": 5}', b"{" * 100_000], ids=len
)
async def test_a_frame_that_breaks_the_protocol_ends_the_channel(line):
    reader, events = asyncio.StreamReader(), []
    channel = Channel(Stream(reader, lambda data: None), b"", events.append)
    reader.feed_data(line + b"\n")
    with pytest.raises(Broken, match="could not be followed"):
        await channel.call("run")
    assert events == []
