"""The part of the Compose format that asks nothing of the host. Every other key is refused by name."""

import re
import shlex
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from benchlib.errors import InputError
from benchlib.formats import parse_yaml, validate
from benchlib.outside.definition import Condition, Container, Health, Image, Mount
from benchlib.outside.folder import Folder, Subset, expanded

NAMES = ("docker-compose.yaml", "docker-compose.yml", "compose.yaml", "compose.yml")
MAX_SERVICES, MAX_NETWORKS = 24, 8
_UNITS = {"us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_SPAN = r"(\d+(?:\.\d+)?)(us|ms|s|m|h)"


def _seconds(value: Any) -> float:
    if not re.fullmatch(f"(?:{_SPAN})+", str(value)):
        raise ValueError("expected a duration, such as 5s or 1m30s")
    return sum(float(count) * _UNITS[unit] for count, unit in re.findall(_SPAN, value))


def _variables(value: Any) -> Any:
    if isinstance(value, list):
        parts = [str(item).partition("=") for item in value]
        value = {name: text if given else None for name, given, text in parts}
    if not isinstance(value, dict):
        return value
    for name in [name for name, text in value.items() if text is None]:
        raise ValueError(f"{name} has no value, and tasks get no variable of this machine")
    return {name: str(text).lower() if isinstance(text, bool) else text for name, text in value.items()}


def _port(value: Any) -> Any:
    """The container's side. The host's is never opened."""
    return value.get("target") if isinstance(value, dict) else re.split("[/-]", str(value).split(":")[-1])[0]


Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$")]
Seconds = Annotated[float, BeforeValidator(_seconds)]
Variables = Annotated[dict[str, str], BeforeValidator(_variables)]
Words = Annotated[
    list[str], BeforeValidator(lambda text: shlex.split(text) if isinstance(text, str) else text)
]
Port = Annotated[int, BeforeValidator(_port)]
_BY_NAME = BeforeValidator(lambda names: dict.fromkeys(map(str, names)) if isinstance(names, list) else names)


def program(test: str | list[str]) -> list[str]:
    """A health check as Compose and images write it."""
    kind, *rest = ["CMD-SHELL", test] if isinstance(test, str) else test or ["NONE"]
    return {"CMD": rest, "CMD-SHELL": ["/bin/sh", "-c", " ".join(rest)]}.get(kind, [])


class _Build(Subset):
    context: str = "."
    dockerfile: str = "Dockerfile"
    args: Variables = {}
    target: str | None = None


class _Healthcheck(Subset):
    test: str | list[str] | None = None
    interval: Seconds = 30
    timeout: Seconds = 30
    start_period: Seconds = 0
    start_interval: Seconds = 5
    retries: int = 3
    disable: bool = False

    def health(self) -> Health:
        test = [] if self.disable else None if self.test is None else program(self.test)
        return Health(test=test, seconds=self.start_period + self.retries * (self.interval + self.timeout))


class _Need(Subset):
    condition: Condition = "service_started"
    restart: bool = False


class _Membership(Subset):
    aliases: list[str] = []


class _Mount(Subset):
    type: str = "volume"
    source: str | None = None
    target: str = Field(pattern="^/")
    read_only: bool = False

    @model_validator(mode="after")
    def _not_the_host(self) -> Self:
        if self.type != "volume" or re.search(r"^[.~]|[/\\]", self.source or ""):
            raise ValueError(f"{self.source or self.type}: bind mounts are not supported, only named volumes")
        return self


def _mount(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    source, target, *options = value.split(":") if ":" in value else (None, value)
    return {"source": source, "target": target, "read_only": "ro" in ",".join(options).split(",")}


class Service(Subset):
    build: _Build | None = None
    image: str | None = None
    platform: str | None = None
    entrypoint: Words | None = None
    command: Words | None = None
    environment: Variables = {}
    user: str | None = None
    working_dir: str | None = None
    hostname: str | None = None
    container_name: str | None = None  # only as one more host name
    init: bool = False
    ports: list[Port] = []
    expose: list[Port] = []
    networks: Annotated[dict[Name, _Membership], _BY_NAME] = {}
    network_mode: str | None = None
    volumes: list[Annotated[_Mount, BeforeValidator(_mount)]] = []
    healthcheck: _Healthcheck = _Healthcheck()
    depends_on: Annotated[dict[Name, _Need], _BY_NAME] = {}
    # These have no effect.
    restart: Any = None
    labels: Any = None
    pull_policy: Any = None
    stop_grace_period: Any = None

    @field_validator("build", mode="before")
    @classmethod
    def _short_build(cls, value: Any) -> Any:
        return {"context": value} if isinstance(value, str) else value

    @field_validator("network_mode")
    @classmethod
    def _no_shared_network(cls, value: str | None) -> str | None:
        if value not in (None, "none"):
            raise ValueError(f"{value} is not supported")
        return value

    def container(self, name: str, folder: Folder, base: Path) -> Container:
        build = None
        if self.build:
            build = folder.context(base / self.build.context, **self.build.model_dump(exclude={"context"}))
        names = [name, *filter(None, [self.container_name, self.hostname])]
        networks = {} if self.network_mode else self.networks or {"default": _Membership()}
        return Container(
            image=Image(name=None if build else self.image, build=build, platform=self.platform),
            entrypoint=self.entrypoint,
            command=self.command,
            variables=self.environment,
            user=self.user,
            folder=self.working_dir,
            hostname=self.hostname,
            init=self.init,
            networks={network: names + joined.aliases for network, joined in networks.items()},
            mounts=[
                Mount(volume=each.source or f"{name}/{number}", target=each.target, read_only=each.read_only)
                for number, each in enumerate(self.volumes)
            ],
            health=self.healthcheck.health(),
            needs={other: need.condition for other, need in self.depends_on.items()},
        )


class _Network(Subset):
    internal: bool = True  # all are
    driver: Literal["bridge"] = "bridge"


class _Volume(Subset):
    driver: Literal["local"] = "local"


class Compose(Subset):
    services: dict[Name, Service] = Field({}, max_length=MAX_SERVICES)
    networks: dict[Name, _Network] = Field({}, max_length=MAX_NETWORKS)
    volumes: dict[Name, _Volume] = {}
    version: Any = None
    name: Any = None


def read_compose(folder: Folder, base: Path, agent: str | None = None) -> Compose:
    """The compose file in `base`, if any. The service named `agent` may leave its image to the task."""
    path = next((folder.root / base / name for name in NAMES if (folder.root / base / name).exists()), None)
    if path is None:
        return Compose()
    text = folder.read(path)
    if b"${" in text and (path.parent / ".env").exists():
        raise InputError(f"{path.parent / '.env'}: not supported; write the values into {path.name}")
    compose = validate(Compose, expanded(parse_yaml(text, path), path, compose=True), path)
    for name, service in compose.services.items():
        where = f"{path}: services.{name}"
        if name != agent and not (service.build or service.image):
            raise InputError(f"{where}: give `build` or `image`")
        if agent in service.depends_on:
            raise InputError(f"{where}.depends_on: {agent} is not supported, as the agent starts last")
        undeclared = {
            "depends_on": service.depends_on.keys() - compose.services.keys(),
            "networks": service.networks.keys() - {"default", *compose.networks},
            "volumes": {each.source for each in service.volumes if each.source} - compose.volumes.keys(),
        }
        for key, names in undeclared.items():
            if names:
                raise InputError(f"{where}.{key}: {min(names)} is not declared")
    try:
        TopologicalSorter({name: service.depends_on for name, service in compose.services.items()}).prepare()
    except CycleError as error:
        raise InputError(f"{path}: depends_on goes round: {', '.join(error.args[1])}") from None
    return compose
