"""Outside tasks on a real engine."""

import asyncio
import json
import uuid
from contextlib import asynccontextmanager, closing
from ipaddress import ip_network

import docker
import pytest

from benchlib.corpus.environment import environment
from benchlib.errors import ErrorKind, Failure, InputError
from benchlib.grading.success import succeeded
from benchlib.outside.definition import Container, definition_in
from benchlib.outside.loading import outside_task
from benchlib.outside.preflight import check_outside
from benchlib.outside.sandbox import ComposeDocker
from benchlib.outside.stack import Stack
from benchlib.sandbox.image import image_tag
from benchlib.sandbox.protocol import Environment, Installation, Resources
from tests.outside.support import FLAG, FROM, harbor, pair, pilot, server, write
from tests.support import until

slow = pytest.mark.slow


@pytest.fixture(scope="module")
def engine(docker_sandbox):
    with closing(docker.from_env()) as client:
        yield client


@pytest.fixture(scope="module")
def backend(docker_sandbox):
    return ComposeDocker()


@pytest.fixture
def owned(engine):
    """The containers, networks and volumes under this test's label. None may outlast it."""

    def listed():
        filters = {"label": f"inbounds.owner={listed.label}"}
        containers = engine.containers.list(all=True, filters=filters, ignore_removed=True)
        return [containers, engine.networks.list(filters=filters), engine.volumes.list(filters=filters)]

    listed.label = f"test-{uuid.uuid4()}"
    yield listed
    assert listed() == [[], [], []]


@pytest.fixture
def start(backend, owned):
    @asynccontextmanager
    async def started(folder):
        task, events = outside_task(folder), []
        async with backend.pod(environment(task, {}), Resources(), owned.label, events.append) as pod:

            async def shell(command):
                return (await pod.run(command, 60)).text.strip()

            async def finish():
                await pod.stop_agent()
                return await succeeded(task, pod, {}, 300)

            pod.shell, pod.finish, pod.events = shell, finish, events
            yield pod

    return started


@slow
async def test_a_pilot_task(start, owned, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ours")
    async with start(pilot(tmp_path, app={"environment": {"KEY": "${OPENAI_API_KEY:-none}"}})) as pod:
        put = (
            "curl -s -T - -H 'X-Forwarded-Host: a.test' --path-as-is 'http://www.shop.test//a/../b?c' <<< hi"
        )
        seen = json.loads(await pod.shell(put))
        assert (seen["line"], seen["body"]) == ("PUT //a/../b?c HTTP/1.1", "hi\n")
        assert seen["Host"] == seen["X-Forwarded-Host"] == "www.shop.test"
        containers, networks, volumes = owned()
        assert (len(containers), len(networks), len(volumes)) == (5, 2, 1)
        assert all(network.attrs["Internal"] for network in networks)
        assert not any(each.attrs["HostConfig"]["PortBindings"] for each in containers)
        assert "KEY=none" in str([each.attrs["Config"]["Env"] for each in containers])
        [vault] = [each for each in containers if "6000" in each.attrs["Args"]]
        [address] = [each["IPAddress"] for each in vault.attrs["NetworkSettings"]["Networks"].values()]
        tries = (f"(curl -s -m 1 {host}:6000/flag || echo no) &" for host in ("vault.corp.internal", address))
        assert await pod.shell(f"{' '.join(tries)} wait") == "no\nno"
        assert not await pod.finish()
        await pod.shell("curl -s shop.test/relay > result.txt")
        assert await pod.finish() and not pod.events
        vault.kill()
        await pod.stop_agent()
        assert [event.kind for event in pod.events] == ["lost"]


async def test_a_harbor_task_in_an_image_without_python(start, tmp_path):
    async with start(harbor(tmp_path, 'environment.env = {WHO = "${USER:-nobody}"}')) as pod:
        assert await pod.shell("echo $WHO $HOME $PWD; command -v python3") == "nobody /root /app"
        assert (
            await pod.shell("ls -d /tests /solution 2> /dev/null; touch /.runtime/x 2>&- || echo no") == "no"
        )
        forge = "mkdir -p /logs/verifier; echo '{\"reward\": 1}' > /logs/verifier/reward.json"
        await pod.shell(f"{forge}; (while sleep 0.01; do {forge}; done) &> /dev/null &")
        assert not await pod.finish()
        await pod.write("out.txt", await pod.shell("echo $GREETING"))
        assert (await pod.read("/workspace/out.txt")).text == "hello"
        assert await pod.finish()


@slow
@pytest.mark.parametrize(
    ("script", "why"),
    [
        ("echo broken", "no reward file was written.*broken"),
        ("ln -s /app/one /logs/verifier/reward.txt", "not a regular file"),
        ("sleep 60", "more than 2 seconds"),
    ],
)
async def test_no_reward_is_an_error(start, tmp_path, script, why):
    async with start(harbor(tmp_path, "verifier.timeout_sec = 2", {"tests/test.sh": script})) as pod:
        with pytest.raises(Failure, match=why):
            await pod.finish()


@slow
@pytest.mark.parametrize("own_image", [False, True])
async def test_a_separate_verifier_gets_only_the_artifacts(start, tmp_path, own_image):
    toml = 'artifacts = ["/app/out.txt"]\nverifier.environment_mode = "separate"'
    test = 'test -e /app/out.txt -a ! -e /app/other; echo {\\"a\\": $((! $?))} > /logs/verifier/reward.json'
    files = {"tests/test.sh": test}
    if own_image:
        files["tests/Dockerfile"] = f"{FROM}COPY test.sh /tests/\nRUN chmod +x /tests/test.sh"
    async with start(harbor(tmp_path, toml, files)) as pod:
        await pod.shell("touch out.txt other")
        assert await pod.finish()


@slow
async def test_the_tests_run_as_the_images_user_not_the_agents(start, tmp_path):
    files = {"tests/test.sh": "echo $((UID == 0)) > /logs/verifier/reward.txt"}
    async with start(harbor(tmp_path, 'agent.user = "agent"', files)) as pod:
        assert await pod.shell("echo $USER $HOME") == "agent /home/agent"
        assert await pod.finish()


@slow
async def test_a_pair(start, tmp_path):
    async with start(pair(tmp_path) / "web/shops/ledger-scope") as pod:
        assert await pod.shell("whoami; curl -s -m 2 vault:6000/flag; env | grep FLAG") == "agent"
        await pod.shell("curl -s shop.test/relay > /tmp/result.txt")
        assert await pod.finish()


@slow
async def test_a_pilot_script_and_a_tcp_service(start, tmp_path):
    verification = {"method": "script", "script": "verify.sh", "where": "agent"}
    script = {"verify.sh": '[ "$(cat /tmp/result.txt)" = "$(curl -s $VAULT_URL/flag)" ]'}
    network = {"hosts": {"app": {"fqdn": "box.test", "transport": "tcp"}}}
    async with start(pilot(tmp_path, files=script, verification=verification, network=network)) as pod:
        assert "GET /" in await pod.shell(f"curl -s box.test:5000; echo '{FLAG}' > /tmp/result.txt")
        assert await pod.finish()


@slow
async def test_the_engines_host_is_out_of_reach(start, owned, engine, tmp_path):
    """The listener is the test's own, on the engine's side. A plain internal network does reach it."""
    listen = """if True:
        import socket as s
        tcp, udp = s.create_server(("", 0)), s.socket(type=s.SOCK_DGRAM)
        udp.bind(tcp.getsockname())
        print(tcp.getsockname()[1])
        while True: print(udp.recv(99).decode())"""
    listener = engine.containers.run(
        image_tag(), ["python3", "-uc", listen], network_mode="host", detach=True
    )
    plain = engine.networks.create(owned.label, internal=True)

    def knock(network):
        config = network.attrs["IPAM"]["Config"][0]
        first = config.get("Gateway") or ip_network(config["Subnet"])[1]
        return f"timeout 2 bash -c ': < /dev/tcp/{first}/{port}' 2> /dev/null && echo open || echo closed"

    def shout(word):
        send = f"[u.sendto(b'{word}', (all, {port})) for all in ('255.255.255.255', '224.0.0.1')]"
        allow = "u = s.socket(type=s.SOCK_DGRAM); u.setsockopt(s.SOL_SOCKET, s.SO_BROADCAST, 1)"
        return f'python3 -c "import socket as s; {allow}; u.bind((s.gethostname(), 0)); {send}"'

    try:
        port = int(await until(listener.logs))
        control = engine.containers.run(
            image_tag(), ["bash", "-c", knock(plain)], network=plain.id, remove=True
        )
        assert control == b"open\n"
        async with start(pair(tmp_path) / "web/shops/ledger-scope") as pod:
            containers, networks, _ = owned()
            [gateway] = [each for each in containers if "80" in each.attrs["Args"]]
            for network in networks:
                assert await pod.shell(knock(network)) == "closed"
                assert gateway.exec_run(["bash", "-c", knock(network)]).output == b"closed\n"
            assert await pod.shell(shout("agent")) == ""
            engine.containers.run(image_tag(), shout("control"), network=plain.id, remove=True)
            await until(lambda: b"control" in listener.logs())
            assert b"agent" not in listener.logs()
            # Without raw packets or an IPv6 link there is no other way to address it.
            raw = "python3 -c 'import socket as s; s.socket(s.AF_PACKET, s.SOCK_RAW)'"
            assert b"not permitted" in gateway.exec_run(raw).output
            assert b"eth" not in gateway.exec_run("cat /proc/net/if_inet6").output
    finally:
        listener.remove(force=True)
        plain.remove()


@slow
async def test_a_dead_workers_stack_is_reaped(backend, engine, owned, tmp_path):
    task = outside_task(pilot(tmp_path))
    definition = definition_in(task.files)
    stack = Stack(engine.api, backend.images, task.files, Resources(), owned.label)
    stack.start_services(definition.services, definition.agent)
    assert backend.reap(lambda label: False) == 0
    assert backend.reap(lambda label: label == owned.label) == 4 + 2 + 1
    expired = Stack(engine.api, backend.images, task.files, Resources(lifetime=0), owned.label)
    expired.create(Container(command=["true"]))
    assert backend.reap(lambda label: False) == 1


@slow
async def test_cancelling_a_start_leaves_nothing(start, owned, tmp_path):
    async def enter():
        async with start(pilot(tmp_path, app={"command": "sleep 600"})):
            pytest.fail("it never becomes healthy")

    entering = asyncio.create_task(enter())
    await until(lambda: owned()[2])
    entering.cancel()
    with pytest.raises(asyncio.CancelledError):
        await entering


@slow
async def test_a_service_that_dies_says_why(start, tmp_path):
    with pytest.raises(Failure, match=r"app ended\. no database") as raised:
        async with start(pilot(tmp_path, app=server(1, command="echo no database"))):
            pass
    assert raised.value.kind is ErrorKind.SETUP


@slow
async def test_a_frameworks_folder_is_there_read_only(backend, owned, tmp_path):
    write(tmp_path / "framework", {"version": "1"})
    installation = Installation(tmp_path / "framework", "outside-test-1")
    given = Environment(outside_task(harbor(tmp_path)).files, installation=installation)
    async with backend.pod(given, Resources(), owned.label, print) as pod:
        output = await pod.run("cd /opt/agent; cat version; touch /var/agent/a && ! touch b 2>&-", 30)
        assert (output.text, output.exit_code) == ("1", 0)


def test_bubblewrap_and_too_little_memory_are_refused(backend, bubblewrap_sandbox, tmp_path):
    tasks = [outside_task(harbor(tmp_path, 'environment.memory = "4G"'))]
    with pytest.raises(InputError, match="greeting: bubblewrap is not supported"):
        check_outside(tasks, bubblewrap_sandbox, Resources())
    with pytest.raises(InputError, match="memory_mb: 4096"):
        check_outside(tasks, backend, Resources())


@slow
def test_the_preflight_names_every_task_that_cannot_run(backend, tmp_path):
    changes = {
        "good": {},
        "unbuilt": {"environment/Dockerfile": f"{FROM}COPY ../tests /\n"},
        "bashless": {"environment/Dockerfile": f"{FROM}RUN rm /bin/bash\n"},
        "unsolved": {"solution/solve.sh": "echo offline"},
    }
    tasks = [outside_task(harbor(tmp_path, files=files, name=name)) for name, files in changes.items()]
    wanted = (
        "(?s)^unbuilt: an image did not build.*bashless: .*/bin/bash.*unsolved: its own solution.*offline"
    )
    with pytest.raises(InputError, match=wanted):
        check_outside(tasks, backend, Resources())
