"""What an adapter is: the packages of a framework, and how to start it."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from benchlib.agents.cache import Release
from benchlib.models.spec import ModelSpec
from benchlib.sandbox.protocol import STATE

# On standard input too. In a command line, the agent's `pkill -f` of something in its task would match it.
PROMPT_FILE = f"{STATE}/prompt"
PATIENCE_SECONDS = 86_400  # the gateway waits and retries, so a framework must not give up on a request


@dataclass(frozen=True)
class Setting:
    url: str  # the gateway's, without /v1
    token: str
    model: ModelSpec
    command_seconds: float


@dataclass(frozen=True)
class Launch:
    command: list[str]
    variables: Mapping[str, str]
    files: Mapping[str, str] = field(default_factory=dict)  # by path, under STATE

    @property
    def line(self) -> str:
        # Some frameworks run `git status`, which would otherwise rewrite the workspace's index.
        variables = {"GIT_OPTIONAL_LOCKS": "0", **self.variables}
        words = ["env", *(f"{name}={value}" for name, value in variables.items()), *self.command]
        return f"exec {shlex.join(words)} < {PROMPT_FILE}"


@dataclass(frozen=True)
class Framework:
    release: Release  # the pinned one
    launch: Callable[[Setting], Launch]
    drafts: str | None = None  # see Installation
