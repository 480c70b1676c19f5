"""Which frameworks there are, and which of them this machine has."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchlib.agents.cache import Release
from benchlib.agents.choice import release_for
from benchlib.agents.frameworks import FRAMEWORKS
from benchlib.agents.spec import AgentSpec
from benchlib.errors import InputError
from benchlib.formats import validate
from benchlib.machine import code_version


@dataclass(frozen=True)
class Entry:
    name: str
    package: str
    version: str
    default: bool
    installed: bool


def inventory() -> list[Entry]:
    entries = [Entry("builtin", "inbounds", code_version(), default=True, installed=True)]
    for name, framework in FRAMEWORKS.items():
        pinned = framework.release
        found = {path.name.removeprefix(f"{name}-") for path in pinned.folder.parent.glob(f"{name}-*")}
        entries += [
            Entry(name, pinned.packages[0], version, version == pinned.version, version in found)
            for version in sorted(found | {pinned.version})
        ]
    return entries


def releases(names: Sequence[str], version: str | None) -> list[Release]:
    names = list(FRAMEWORKS) if "all" in names else names
    if version and len(names) > 1:
        raise InputError("--version goes with one framework")
    given = [{"framework": name.lower(), "version": version} for name in names]
    return [release_for(validate(AgentSpec, each, "agents install")) for each in given]
