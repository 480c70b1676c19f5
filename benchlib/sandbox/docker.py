"""Pods made of Docker containers, each with one attached stream. Nothing of the host is mounted."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from functools import cached_property, partial
from typing import Any

import docker
from docker.errors import DockerException, NotFound

from benchlib.errors import ErrorKind, Failure, InputError
from benchlib.sandbox import layout
from benchlib.sandbox.backend import Backend, Streams, uninterrupted
from benchlib.sandbox.channel import Stream
from benchlib.sandbox.guest.wire import MAX_FRAME
from benchlib.sandbox.image import ensure_image, image_tag, image_with
from benchlib.sandbox.programs import COMMAND
from benchlib.sandbox.protocol import Environment, Installation, Resources, SandboxName

LABEL = "inbounds.owner"
ENGINE_ERRORS = (DockerException, OSError)  # the SDK lets those of requests through, which are OSErrors
THREADS = 32  # the SDK blocks
ADVICE = "Check `docker info`, or set `sandbox: bubblewrap`."


class Docker(Backend):
    name: SandboxName = "docker"
    limits_processes = True

    def __init__(self) -> None:
        super().__init__()
        self._threads = ThreadPoolExecutor(THREADS, "docker")
        self._images: dict[Installation, Future[str]] = {}

    @cached_property
    def image(self) -> str:
        return image_tag()

    @cached_property
    def _client(self) -> docker.DockerClient:
        return docker.from_env(timeout=300, max_pool_size=THREADS)

    def answers(self) -> bool:
        try:
            with closing(docker.from_env(timeout=5)) as client:
                return bool(client.ping())
        except ENGINE_ERRORS:
            return False

    def prepare(self) -> None:
        if not self.answers():
            raise InputError(f"No Docker engine answers. {ADVICE}")
        try:
            ensure_image(self._client)
        except ENGINE_ERRORS as error:
            raise InputError(f"Cannot build the sandbox image: {error}\n{ADVICE}") from None
        self._prove(Environment(setup="true"), ADVICE)

    def reap(self, is_dead: Callable[[str], bool]) -> int:
        containers = self._client.api.containers(all=True, filters={"label": LABEL})
        dead = [container["Id"] for container in containers if is_dead(container["Labels"][LABEL])]
        list(self._threads.map(self._remove, dead))
        return len(dead)

    async def _image(self, installation: Installation | None) -> str:
        if not installation or not installation.folder:
            return self.image
        made = self._images.get(installation)
        if not made or (made.done() and made.exception()):
            made = self._threads.submit(image_with, self._client, installation.folder, installation.key)
            self._images[installation] = made
        return await asyncio.shield(asyncio.wrap_future(made))

    @asynccontextmanager
    async def _launch(
        self, environment: Environment, resources: Resources, label: str
    ) -> AsyncIterator[Streams]:
        loop = asyncio.get_running_loop()
        containers: list[str] = []

        async def start(image: str, writable: Iterable[str], processes: int, **network: Any) -> Stream:
            create = partial(self._create, image, writable, processes, resources, label, **network)
            containers.append(await loop.run_in_executor(self._threads, create))
            attached = await loop.run_in_executor(self._threads, self._attach, containers[-1])
            stream = await _connect(attached, stack)
            await loop.run_in_executor(self._threads, self._client.api.start, containers[-1])
            return stream

        def remove() -> asyncio.Future[list[None]]:
            return asyncio.gather(*(loop.run_in_executor(self._threads, self._remove, c) for c in containers))

        async with AsyncExitStack() as stack:
            stack.push_async_callback(lambda: uninterrupted(remove()))
            try:
                image = await self._image(environment.installation)
                services, network = None, None
                if environment.services:
                    hosts = layout.public_addresses(environment.services)
                    services = await uninterrupted(
                        start(self.image, layout.SERVICE_FOLDERS, layout.SERVICE_PROCESSES, hosts=hosts)
                    )
                    network = f"container:{containers[0]}"
                folders = layout.agent_folders(environment)
                agent = await uninterrupted(start(image, folders, resources.processes, join=network))
            except ENGINE_ERRORS as error:
                raise Failure(ErrorKind.SETUP, f"The sandbox did not start: {error}") from None
            yield agent, services

    def _create(
        self,
        image: str,
        writable: Iterable[str],
        processes: int,
        resources: Resources,
        label: str,
        hosts: dict[str, str] | None = None,
        join: str | None = None,
    ) -> str:
        options = f"rw,exec,nosuid,nodev,size={resources.disk_mb}m,uid={layout.UID},gid={layout.UID}"
        tmpfs = {folder: f"{options},mode={1777 if folder in layout.SCRATCH else 755}" for folder in writable}
        # The guest holds the memory limit, as on bubblewrap. This backstop counts files too.
        memory = (resources.memory_mb + len(tmpfs) * resources.disk_mb + 128) << 20
        config = self._client.api.create_host_config(
            auto_remove=True,
            init=False,
            read_only=True,
            tmpfs=tmpfs,
            ipc_mode="none",
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            pids_limit=processes,
            mem_limit=memory,
            memswap_limit=memory,
            log_config=docker.types.LogConfig(type="none"),
            network_mode=join or "none",
            extra_hosts=hosts,
            sysctls=None if hosts is None else {"net.ipv4.ip_unprivileged_port_start": "0"},
        )
        container = self._client.api.create_container(
            image,
            COMMAND,
            hostname=None if join else layout.HOSTNAME,
            user=f"{layout.UID}:{layout.UID}",
            stdin_open=True,  # and, as it is not detached, closed when we go away
            labels={LABEL: label},
            network_disabled=hosts is None and not join,  # skips the engine's slow network set-up
            host_config=config,
            use_config_proxy=False,
        )
        return str(container["Id"])

    def _attach(self, container: str) -> socket.socket:
        streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
        attached: Any = self._client.api.attach_socket(container, streams)
        with closing(attached._response):
            if type(getattr(attached, "_sock", None)) is not socket.socket:
                raise DockerException("DOCKER_HOST must be a Unix socket or plain TCP")
            with attached._sock as original:
                duplicate: socket.socket = original.dup()
        return duplicate

    def _remove(self, container: str) -> None:
        # What cannot be removed now ends with its stream, or is reaped later.
        with suppress(*ENGINE_ERRORS):
            try:
                self._client.api.remove_container(container, force=True)
            except NotFound:
                return
            except DockerException:  # the engine is removing it already
                self._client.api.wait(container, timeout=30, condition="removed")


async def _connect(attached: socket.socket, stack: AsyncExitStack) -> Stream:
    framed, writer = await asyncio.open_connection(sock=attached)
    reader = asyncio.StreamReader(MAX_FRAME)

    async def unframe() -> None:
        """The engine puts eight bytes before each piece of output, of which the last four are its length."""
        with suppress(asyncio.IncompleteReadError, OSError):
            while True:
                header = await framed.readexactly(8)
                reader.feed_data(await framed.readexactly(int.from_bytes(header[4:])))
        reader.feed_eof()

    stack.callback(asyncio.create_task(unframe()).cancel)
    stack.callback(writer.transport.abort)
    return Stream(reader, writer.write)
