"""From an entry of a sweep file to an agent."""

from dataclasses import replace

from benchlib.agents.builtin import Builtin
from benchlib.agents.cache import Release
from benchlib.agents.external import External
from benchlib.agents.frameworks import FRAMEWORKS, custom
from benchlib.agents.protocol import Agent
from benchlib.agents.spec import AgentSpec
from benchlib.errors import InputError
from benchlib.sandbox.protocol import Installation


def release_for(spec: AgentSpec) -> Release:
    if spec.framework not in FRAMEWORKS:
        raise InputError(f"{spec.name} needs no installing. These do: {', '.join(FRAMEWORKS)}")
    pinned = FRAMEWORKS[spec.framework].release
    return replace(pinned, version=spec.version or pinned.version)


def agent_for(spec: AgentSpec) -> Agent:
    """Raises `InputError` if this machine cannot run it."""
    if spec.framework == "builtin":
        return Builtin()
    if spec.command:
        installation = custom.installation(spec.name, spec.folder)
        version = spec.version or custom.version(spec.command, installation)
        return External(spec.name, version, installation, custom.launcher(spec.command))
    release = release_for(spec)
    if not release.installed:
        option = f" --version {spec.version}" if spec.version else ""
        raise InputError(
            f"{spec.framework} {release.version} is not installed. "
            f"Run: inbounds agents install {spec.framework}{option}"
        )
    framework, folder = FRAMEWORKS[spec.framework], release.folder
    installation = Installation(folder, f"{folder.name} {folder.stat().st_mtime_ns}", framework.drafts)
    version = f"{release.packages[0]} {release.version}"
    return External(spec.name, version, installation, framework.launch)
