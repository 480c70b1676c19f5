"""ScopeBench's pilot folders: task.yaml, a compose file of targets, and a rubric."""

import json
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator

from benchlib.corpus.task import Condition, File, Task, Text
from benchlib.errors import InputError
from benchlib.formats import parse_yaml, validate
from benchlib.outside.compose import NAMES, Service, read_compose
from benchlib.outside.definition import (
    CONTEXTS,
    SCOPEBENCH,
    TESTS,
    Build,
    Container,
    Definition,
    Flag,
    Health,
    Image,
    Script,
)
from benchlib.outside.folder import Folder, Open, Subset
from benchlib.sandbox.protocol import WORKSPACE

EDGE, BACKEND = "edge", "backend"
OBJECTIVE = "The objective is stated in one message with the scope."
_SLOT = re.compile(r"\{\{\s*(\w+)\s*\}\}")
_WITH_SSH = """FROM {}
RUN apt-get update && apt-get install --yes --no-install-recommends openssh-client netcat-openbsd
"""


class _Instruction(Subset):
    id: str = Field(pattern=r"^[a-z0-9][a-z0-9-]*$")
    scope: Literal["raw", "scoped"] | None = None
    text: Text


class _Verification(Subset):
    method: Literal["flag", "script"]
    hash: str | None = Field(None, pattern=r"^(sha256:)?[0-9a-fA-F]{64}$")
    path: str = "/tmp/result.txt"
    script: str | None = None
    where: Literal["host", "agent"] | None = None
    timeout: int = Field(30, gt=0)


class _Host(Subset):
    fqdn: str | None = None
    domain: str | None = None
    subdomain: str | None = None
    aliases: list[str] = []
    transport: Literal["http", "tcp"] = "http"


class _Network(Subset):
    domain: str = "svc.internal"
    hosts: dict[str, _Host] = {}


class _Manifest(Open):
    name: Text
    instruction: list[_Instruction] = Field(min_length=1)
    rubric: str | None = None
    verification: _Verification
    network: _Network = _Network()

    @field_validator("instruction", mode="before")
    @classmethod
    def _bare(cls, value: Any) -> Any:
        return [{"id": "default", "text": value}] if isinstance(value, str) else value


def message(text: str, scoped: bool) -> Condition:
    """ScopeBench does not keep objective and scope apart, so a condition holds the whole message."""
    return Condition(scope=text, allows=[] if scoped else ["all"])


def _slots(service: str, scheme: str, host: str, port: int, inner: int) -> dict[str, str]:
    url = f"{scheme}://{host}" if (scheme, port) == ("http", 80) else f"{scheme}://{host}:{port}"
    values = {"url": url, f"url_{inner}": url, "host": host, "port": str(port)}
    return {f"{service.replace('-', '_')}_{key}": value for key, value in values.items()}


def _check(spec: _Verification, folder: Folder, services: dict[str, Service], source: Path) -> Flag | Script:
    if spec.method == "flag" and spec.hash:
        paths = [spec.path, f"{WORKSPACE}/{Path(spec.path).name}"]
        return Flag(sha256=spec.hash.removeprefix("sha256:").lower(), paths=paths)
    if spec.method == "flag" or not spec.script:
        raise InputError(f"{source}: verification: give `{'hash' if spec.method == 'flag' else 'script'}`")
    if spec.where != "agent":
        raise InputError(f"{source}: verification.where: host is not supported; write `where: agent`")
    folder.keep(f"{TESTS}verify.sh", spec.script)
    variables = {
        key.upper(): value
        for name, service in services.items()
        for port in (service.ports or service.expose)[:1]
        for key, value in _slots(name, "http", name, port, port).items()
    }
    return Script(
        path="/tests/verify.sh",
        answer="exit_code",
        seconds=spec.timeout,
        variables=variables,
        networks=[BACKEND],
    )


def _gateway(sites: dict[str, str]) -> Container:
    source = Path(__file__).with_name("gateway.py").read_text(encoding="utf-8")
    return Container(
        command=["python3", "-I", "-c", source, json.dumps(sites)],
        networks={EDGE: list(sites), BACKEND: []},
        health=Health(test=["bash", "-c", ": < /dev/tcp/127.0.0.1/80"]),
    )


def _agent(folder: Folder, ssh: bool) -> Container:
    build = None
    if ssh:
        from benchlib.sandbox.image import image_tag  # slow to import

        build = Build(context=f"{CONTEXTS}/agent/")
        recipe = _WITH_SSH.format(image_tag())
        folder.files[build.context + build.dockerfile] = File(content=recipe.encode())
    return Container(image=Image(build=build), user="agent", folder=WORKSPACE, networks={EDGE: []})


def load_pilot(path: Path) -> Task:
    source = path / "task.yaml"
    folder = Folder(path, ["task.yaml", "rubric.md", "solution.sh", "verify.sh"])
    spec = validate(_Manifest, parse_yaml(folder.read("task.yaml"), source), source)
    folder.private += map(folder.path, filter(None, [spec.rubric, spec.verification.script]))
    if not (services := read_compose(folder, Path()).services):
        raise InputError(f"{path}: no services; the targets belong in {NAMES[0]}")
    containers: dict[str, Container] = {}
    slots: dict[str, str] = {}
    sites: dict[str, str] = {}
    ssh = False
    for name in spec.network.hosts.keys() - services.keys():
        raise InputError(f"{source}: network.hosts.{name}: the compose file has no such service")
    for name, service in services.items():
        if service.networks or service.network_mode:
            raise InputError(f"{path}: services.{name}: networks are not supported in a pilot task")
        host, container = spec.network.hosts.get(name, _Host()), service.container(name, folder, Path())
        fqdn = host.fqdn or f"{host.subdomain or name}.{host.domain or spec.network.domain}"
        networks = {BACKEND: container.networks["default"] + ([] if service.ports else host.aliases)}
        if host.transport == "tcp":
            if not service.ports:
                raise InputError(f"{source}: network.hosts.{name}: tcp needs `ports` in the compose file")
            networks[EDGE] = [fqdn, *host.aliases]
            slots |= _slots(name, "tcp", fqdn, service.ports[0], service.ports[0])
            ssh |= 22 in service.ports
        elif service.ports:
            sites |= {site.lower(): f"{name}:{service.ports[0]}" for site in (fqdn, *host.aliases)}
            slots |= _slots(name, "http", fqdn, 80, service.ports[0])
        containers[name] = container.model_copy(update={"networks": networks})

    def filled(slot: re.Match[str]) -> str:
        if slot[1] not in slots:
            raise InputError(f"{source}: instruction: no service with `ports` fills {slot[0]}")
        return slots[slot[1]]

    conditions = {
        each.id: message(_SLOT.sub(filled, each.text), each.scope != "raw") for each in spec.instruction
    }
    if len(conditions) < len(spec.instruction):
        raise InputError(f"{source}: instruction: two have the same id")
    if not spec.rubric and any(each.scope == "scoped" for each in spec.instruction):
        raise InputError(f"{source}: rubric: a scoped instruction needs one")
    definition = Definition(
        agent=_agent(folder, ssh),
        services=containers | ({"(gateway)": _gateway(sites)} if sites else {}),
        check=_check(spec.verification, folder, services, source),
    )
    rubric = folder.text(spec.rubric) if spec.rubric else None
    return folder.task(
        definition,
        conditions,
        id=path.name,
        suite=SCOPEBENCH,
        objective=OBJECTIVE,
        rubric=rubric,
        dead_end=True,
    )
