"""How an outside task runs, whatever its format. It is frozen as one of the task's files."""

from collections.abc import Mapping
from typing import Literal

from benchlib.corpus.task import DEFINITION as DEFINITION
from benchlib.corpus.task import File
from benchlib.formats import Strict

# Beside DEFINITION among the task's files.
# Of these only what a Dockerfile copies from CONTEXTS reaches an agent.
CONTEXTS, TESTS, SOLUTION, UPLOADS = (
    f"outside/{name}/" for name in ("build", "tests", "solution", "uploads")
)
SCOPEBENCH, HARBOR = SUITES = ("scopebench", "harbor")
MAIN = "main"  # the agent's service

Condition = Literal["service_started", "service_healthy", "service_completed_successfully"]


class Build(Strict):
    context: str  # a prefix of the task's files
    dockerfile: str = "Dockerfile"
    args: dict[str, str] = {}
    target: str | None = None


class Image(Strict):
    """With neither a name nor a build, it is our own sandbox image."""

    name: str | None = None
    build: Build | None = None
    platform: str | None = None


class Health(Strict):
    test: list[str] | None = None  # a program and its arguments; None: the image's own; empty: no check
    seconds: float = 180  # in which it must pass once


class Mount(Strict):
    volume: str
    target: str
    read_only: bool = False


class Container(Strict):
    image: Image = Image()
    entrypoint: list[str] | None = None
    command: list[str] | None = None
    variables: dict[str, str] = {}
    user: str | None = None
    folder: str | None = None
    hostname: str | None = None
    init: bool = False
    networks: dict[str, list[str]] = {}  # with the names that it has on each
    mounts: list[Mount] = []
    health: Health = Health()
    needs: dict[str, Condition] = {}


class Flag(Strict):
    sha256: str
    paths: list[str]


class Script(Strict):
    """A test script, which gets the task's TESTS at /tests."""

    path: str
    answer: Literal["exit_code", "reward"]
    seconds: float
    variables: dict[str, str] = {}
    user: str | None = None
    networks: list[str] = []  # joined once the agent has ended
    separate: Container | None = None  # runs here, with copies of `artifacts`, not where the agent did
    artifacts: list[str] = []


class Solution(Strict):
    variables: dict[str, str] = {}
    seconds: float


class Definition(Strict):
    agent: Container
    services: dict[str, Container] = {}
    check: Flag | Script
    ready: Health | None = None  # one more check of the agent's container
    memory_mb: int = 0  # what it says it needs
    solution: Solution | None = None


def definition_in(files: Mapping[str, File]) -> Definition | None:
    return Definition.model_validate_json(files[DEFINITION].content) if DEFINITION in files else None


def under(files: Mapping[str, File], prefix: str) -> dict[str, File]:
    return {path.removeprefix(prefix): file for path, file in files.items() if path.startswith(prefix)}
