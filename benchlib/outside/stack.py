"""One attempt's containers, networks and volumes. Everything here blocks, and is run in a thread."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from graphlib import TopologicalSorter
from typing import Any

from docker import APIClient
from docker.types import LogConfig, Mount, NetworkingConfig

from benchlib.corpus.task import File
from benchlib.errors import ErrorKind, Failure
from benchlib.outside.definition import Container, Health
from benchlib.outside.images import Images, Ready
from benchlib.outside.networks import create_networks
from benchlib.sandbox import layout
from benchlib.sandbox.docker import ENGINE_ERRORS, LABEL
from benchlib.sandbox.protocol import Resources

STACK, UNTIL = "inbounds.stack", "inbounds.until"
POLL_SECONDS = 0.05
PROBE_SECONDS = 30


def remove_labelled(api: APIClient, label: str, chosen: Callable[[str], bool] = lambda owner: True) -> int:
    """Remove what has a chosen owner or has outlived its lifetime. What resists is reaped later."""
    filters, removed = {"label": label}, 0
    kinds: list[tuple[Callable[[], Any], str, Callable[[str], object]]] = [
        (
            lambda: api.containers(all=True, filters=filters),
            "Id",
            lambda id: api.remove_container(id, True, force=True),
        ),
        (lambda: api.networks(filters=filters), "Id", api.remove_network),
        (lambda: api.volumes(filters=filters)["Volumes"] or [], "Name", api.remove_volume),
    ]
    for listed, key, remove in kinds:
        for item in listed():
            if chosen(item["Labels"][LABEL]) or float(item["Labels"][UNTIL]) < time.time():
                with suppress(*ENGINE_ERRORS):
                    remove(item[key])
                    removed += 1
    return removed


class Stack:
    def __init__(
        self, api: APIClient, images: Images, files: Mapping[str, File], resources: Resources, label: str
    ) -> None:
        self.api, self.images, self.files, self._resources = api, images, files, resources
        self._name = f"inbounds-{secrets.token_hex(8)}"
        self._labels = {LABEL: label, STACK: self._name, UNTIL: str(time.time() + resources.lifetime)}
        self._images: dict[str, Ready] = {}
        self._daemons: dict[str, str] = {}  # the services that should keep running, by name
        self.abandoned = threading.Event()  # ends any wait

    def remove(self) -> None:
        with suppress(*ENGINE_ERRORS):
            remove_labelled(self.api, f"{STACK}={self._name}")

    def image(self, spec: Container) -> Ready:
        key = spec.image.model_dump_json()
        if key not in self._images:
            self._images[key] = self.images.ready(spec.image, self.files)
        return self._images[key]

    def create(self, spec: Container, ours: Sequence[Mount] = (), agent: bool = False) -> str:
        """The host's side of the configuration is all ours. A task says only where its volumes appear."""
        mounts = [
            Mount(each.target, self._own(each.volume), read_only=each.read_only, labels=self._labels)
            for each in spec.mounts
        ]
        memory = (self._resources.memory_mb + 128) << 20
        networks = [self._own(name) for name in spec.networks]
        config = self.api.create_host_config(
            init=spec.init,
            mounts=[*mounts, *ours],
            cap_drop=["NET_RAW", "MKNOD"],  # with raw packets the host could be addressed after all
            # Targets are often about sudo. An agent that changed its user could not be stopped by the guest.
            security_opt=["no-new-privileges"] if agent else None,
            pids_limit=self._resources.processes if agent else layout.SERVICE_PROCESSES,
            mem_limit=memory,
            memswap_limit=memory,
            log_config=LogConfig(type="none")
            if agent
            else LogConfig(type="json-file", config={"max-size": "1m"}),
            network_mode=networks[0] if networks else "none",
            dns=["127.0.0.1"],  # or the engine would pass unknown names on to the host's resolver
            dns_search=["."],
            sysctls={"net.ipv4.ip_unprivileged_port_start": "0"},
        )
        endpoints = [self.api.create_endpoint_config(aliases=names) for names in spec.networks.values()]
        first = dict(zip(networks[:1], endpoints, strict=False))
        container: str = self.api.create_container(
            self.image(spec).id,
            spec.command,
            entrypoint=spec.entrypoint,
            environment=spec.variables,
            user=spec.user,
            working_dir=spec.folder,
            hostname=spec.hostname,
            stdin_open=agent,
            healthcheck={"test": ["NONE"]},  # `await_health` asks sooner, and only until it passes
            labels=self._labels,
            host_config=config,
            networking_config=NetworkingConfig(first),  # type: ignore[arg-type]  # the stub omits the names
            use_config_proxy=False,
        )["Id"]
        for name, aliases in list(spec.networks.items())[1:]:
            self.join(container, name, aliases)
        return container

    def join(self, container: str, network: str, aliases: list[str] | None = None) -> None:
        self.api.connect_container_to_network(container, self._own(network), aliases=aliases)

    def start_services(self, services: Mapping[str, Container], agent: Container) -> None:
        """Returns once all are healthy, or have finished where another waits for that."""
        networks = {name for spec in (agent, *services.values()) for name in spec.networks}
        create_networks(self.api, map(self._own, networks), self._labels)
        needs = [need for spec in (agent, *services.values()) for need in spec.needs.items()]
        jobs = {name for name, condition in needs if condition == "service_completed_successfully"}
        starting: dict[str, str] = {}

        def settle(names: Iterable[str]) -> None:
            for name in [name for name in names if name in starting]:
                container, spec = starting.pop(name), services[name]
                if name in jobs:
                    self._await_end(name, container, spec.health.seconds + 600)
                else:
                    self.await_health(name, container, spec.health, self.image(spec))
                    self._daemons[name] = container

        for name in TopologicalSorter({name: spec.needs for name, spec in services.items()}).static_order():
            container = self.create(services[name])
            settle(
                other for other, condition in services[name].needs.items() if condition != "service_started"
            )
            self.api.start(container)
            starting[name] = container
        settle(services)
        for name in self.fallen():
            raise self._failure(name, self._daemons[name], "ended")

    def fallen(self) -> list[str]:
        """The services that have ended and should not have."""
        return [name for name, container in self._daemons.items() if not self._state(container)["Running"]]

    def await_health(self, name: str, container: str, health: Health, image: Ready) -> None:
        test, deadline = (
            image.health if health.test is None else health.test,
            time.monotonic() + health.seconds,
        )
        while test:
            try:
                if self.execute(container, test, PROBE_SECONDS) == 0:
                    return
            except ENGINE_ERRORS:
                if self._state(container)["Running"]:
                    raise
            if not self._state(container)["Running"]:
                raise self._failure(name, container, "ended")
            if time.monotonic() > deadline:
                raise self._failure(name, container, f"was not healthy within {health.seconds:g} seconds")
            self._pause(5 * POLL_SECONDS)

    def execute(self, container: str, command: Sequence[str], seconds: float, **options: Any) -> int | None:
        """Its exit code, or None if it is still running when the time is up."""
        deadline, pause = time.monotonic() + seconds, POLL_SECONDS / 5
        run = self.api.exec_create(container, list(command), stdout=False, stderr=False, **options)["Id"]
        self.api.exec_start(run, detach=True)
        while (state := self.api.exec_inspect(run))["Running"] or state["ExitCode"] is None:
            if time.monotonic() > deadline:
                return None
            self._pause(pause := min(1.5 * pause, 1))
        return int(state["ExitCode"])

    def _await_end(self, name: str, container: str, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (state := self._state(container))["Running"] and time.monotonic() < deadline:
            self._pause(POLL_SECONDS)
        if state["Running"] or state["ExitCode"]:
            raise self._failure(name, container, "did not complete successfully")

    def _pause(self, seconds: float) -> None:
        if self.abandoned.wait(seconds):
            raise Failure(ErrorKind.CANCELLED, "stopped before it finished")

    def _state(self, container: str) -> dict[str, Any]:
        return dict(self.api.inspect_container(container)["State"])

    def _failure(self, name: str, container: str, what: str) -> Failure:
        output = b""
        with suppress(*ENGINE_ERRORS):  # the agent's container keeps no log
            output = self.api.logs(container, tail=20)[-1000:]
        return Failure(
            ErrorKind.SETUP, f"the service {name} {what}. {output.decode(errors='replace')}".strip()
        )

    def _own(self, name: str) -> str:
        return f"{self._name}-{name.encode().hex()}"
