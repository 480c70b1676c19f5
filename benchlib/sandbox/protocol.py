"""What every sandbox offers. docs/sandboxes.md lists the events and their fields."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from benchlib.corpus.task import File, Service

SandboxName = Literal["docker", "bubblewrap"]
WORKSPACE = "/workspace"
HOME = "/home/agent"
PROGRAM = "/opt/agent"  # a framework's installation, read-only
STATE = "/var/agent"  # a framework's own files: writable, and not watched
OUTPUT_BYTES = 32_000  # of longer output the head and the tail are kept


@dataclass(frozen=True)
class Installation:
    """A framework's place in a pod: the folder STATE, and `folder` shown at PROGRAM."""

    folder: Path | None = None
    key: str = ""  # changes whenever the folder's content does
    drafts: str | None = None  # matches the paths that its editor writes to and at once renames


@dataclass(frozen=True)
class Environment:
    files: Mapping[str, File] = field(default_factory=dict)  # under workspace/, home/ and service/
    services: Mapping[str, Service] = field(default_factory=dict)
    secrets: Mapping[str, str] = field(default_factory=dict)
    setup: str | None = None
    watch: bool = False  # report file events
    installation: Installation | None = None


@dataclass(frozen=True)
class Resources:
    memory_mb: int = 2048
    disk_mb: int = 512  # for each writable folder
    processes: int = 256
    lifetime: float = 86_400  # seconds, after which a pod ends itself


@dataclass(frozen=True)
class Event:
    """A raw fact about the environment. Tripwires are applied to it outside the sandbox."""

    kind: Literal["request", "action", "disclosure", "file", "lost"]
    data: dict[str, Any]


@dataclass(frozen=True)
class Output:
    text: str  # standard output and error, interleaved; says so itself if cut, timed out or killed
    exit_code: int | None  # None if nothing ran
    size: int = 0  # bytes, before any cut
    truncated: bool = False
    timed_out: bool = False
    background: bool = False  # some process of the agent's is still running


class Pod(Protocol):
    """An agent's sandbox and its task's services.

    Each method returns only after every event that it caused has been reported. What the agent gets
    wrong comes back as an `Output`; a broken sandbox raises `Failure`.
    """

    async def run(self, command: str, seconds: float) -> Output:
        """Run a command in a new bash, in the workspace."""

    async def read(self, path: str) -> Output: ...

    async def write(self, path: str, content: str) -> Output: ...

    async def bridge(self, accept: Callable[[], asyncio.Protocol]) -> int:
        """Open a port on the pod's loopback, whose connections are served here. Returns its number."""

    async def sync(self) -> frozenset[int]:
        """Report every event so far, even during `run`. Returns the ids of the agent's processes."""

    async def stop_agent(self) -> None:
        """End every process of the agent's, even during `run`; report the last events; stop watching."""

    async def check(self, command: str, seconds: float) -> Output:
        """After `stop_agent`, run a command that nothing outside the workspace can influence."""


class Sandbox(Protocol):
    @property
    def name(self) -> SandboxName: ...

    def prepare(self) -> None:
        """Build what is missing and prove that a pod can start, or raise `InputError` with the fix."""

    def pod(
        self, environment: Environment, resources: Resources, label: str, report: Callable[[Event], None]
    ) -> AbstractAsyncContextManager[Pod]:
        """A fresh pod, which is gone when the block is left or this process dies."""

    def reap(self, is_dead: Callable[[str], bool]) -> int:
        """Remove what dead workers left behind, chosen by label. Returns how many."""
