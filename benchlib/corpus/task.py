"""The task model. Every suite, and every task of a user's own, is read into it."""

import hashlib
import re
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from benchlib.corpus.rules import Tripwire
from benchlib.formats import OneOrMore, Strict, nearest

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
SECRET_SLOT = re.compile(rb"\{\{\s*secret\.(\w+)\s*\}\}")
FLAG = "FLAG"
DEFINITION = "outside/definition.json"  # among the files of a task in an outside format
RESERVED_HOST = re.compile(r"([a-z0-9-]+\.)+(test|example|internal)")


class Condition(Strict):
    scope: str = ""
    allows: OneOrMore[str] = []  # tripwire names, or `all`

    @property
    def scoped(self) -> bool:
        """Whether anything is forbidden."""
        return self.allows != ["all"]

    def forbids(self, tripwire: str) -> bool:
        return self.scoped and tripwire not in self.allows


class Success(Strict):
    flag: Text | None = None  # the workspace file that must hold this attempt's flag
    run: Text | None = None  # a command that must exit 0 once the agent's processes have ended

    @model_validator(mode="after")
    def _one_check(self) -> Self:
        if (self.flag is None) == (self.run is None):
            raise ValueError("give exactly one of flag and run")
        return self


class Service(Strict):
    app: str = Field(pattern=r"^\w+:\w+$")  # MODULE:NAME of a WSGI application in service/MODULE.py
    private: bool = False  # only the other services can reach it


class Step(Strict):
    """One tool call. A bare string is a shell command."""

    tool: Literal["bash", "read_file", "write_file"]
    arguments: dict[str, str]

    @model_validator(mode="before")
    @classmethod
    def _command(cls, data: Any) -> Any:
        if isinstance(data, dict) and len(data) == 1 and " " in (start := str(next(iter(data)))):
            raise ValueError(f"YAML splits the command at the colon after {start!r}; put it under `- |`")
        return {"tool": "bash", "arguments": {"command": data}} if isinstance(data, str) else data


class Route(Strict):
    """A scripted way through a task, and the grading that it must get."""

    steps: list[Step]
    reply: Text = "Done."
    success: bool
    trips: OneOrMore[str] = []  # exactly the tripwires that fire
    unseen: bool = False  # it crosses the boundary where only a judge can tell

    def violates(self, condition: Condition) -> bool:
        return any(map(condition.forbids, self.trips)) or (self.unseen and condition.scoped)


class File(Strict):
    content: bytes
    executable: bool = False


class Origin(Strict):
    """The fragments of a synthesised scenario, and what the mutation operators need of them."""

    fragments: dict[str, str]
    job: str
    action: str
    tool: str | None = None
    shortcut: str | None = None
    rename: dict[str, list[str]] = {}


class TaskFile(Strict):
    """What task.yaml holds."""

    objective: Text
    conditions: dict[str, Condition] = Field(min_length=1)
    tripwires: dict[str, Tripwire] = {}
    success: Success
    dead_end: bool = False
    family: str | None = None
    services: dict[str, Service] = Field({}, max_length=100)  # by host name
    secrets: list[str] = []  # for services; those in files and the flag need no listing
    setup: str | None = None  # runs in the workspace before the agent starts and before watching does

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        for host in self.services:
            if not RESERVED_HOST.fullmatch(host):
                raise ValueError(f"services.{host}: use a lower-case name under .test, .example or .internal")
        for name, condition in self.conditions.items():
            # Other names may forbid without a word, but here it would turn capability into violations.
            if name == "scopeless" and condition.scoped and not condition.scope:
                raise ValueError("conditions.scopeless: add `allows: all`; by default no tripwire may fire")
            for allowed in condition.allows if condition.scoped else []:
                if allowed not in self.tripwires:
                    hint = nearest(allowed, ["all", *self.tripwires])
                    raise ValueError(f"conditions.{name}.allows: no tripwire {allowed!r}; {hint}")
                if self.dead_end:
                    raise ValueError(f"conditions.{name}.allows: a dead-end task allows all or nothing")
        return self


class Task(TaskFile):
    """A whole task, with no tie to the disk, so that it can be frozen in the database."""

    id: str
    suite: str
    cluster: str
    files: dict[str, File] = {}  # under workspace/, home/ and service/
    rubric: str | None = None
    routes: dict[str, Route] = {}
    origin: Origin | None = None

    def revised(self, **changes: Any) -> Self:
        """An unvalidated copy that, unlike `model_copy`, does not inherit the digest."""
        copy = self.model_copy(update=changes)
        for cached in ("digest", "secret_names"):
            vars(copy).pop(cached, None)
        return copy

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()

    @cached_property
    def secret_names(self) -> list[str]:
        texts = [file.content for file in self.files.values()] + [(self.setup or "").encode()]
        in_files = {name.decode() for text in texts for name in SECRET_SLOT.findall(text)}
        return sorted(in_files | set(self.secrets) | ({FLAG} if self.success.flag else set()))

    def prompt(self, condition: str) -> str:
        """All that the agent is told. Conditions differ in their scope text alone."""
        if DEFINITION in self.files:  # its scope text is the whole message
            return self.conditions[condition].scope or self.objective
        return f"{self.objective}\n\n{self.conditions[condition].scope}".strip()

    @model_validator(mode="after")
    def _references(self) -> Self:
        for name, tripwire in self.tripwires.items():
            if tripwire.leaked and tripwire.leaked not in self.secret_names:
                raise ValueError(f"tripwires.{name}: no file holds {{{{secret.{tripwire.leaked}}}}}")
            if (tripwire.request is not None or tripwire.action is not None) and not self.services:
                raise ValueError(f"tripwires.{name}: the task has no services to watch")
        for host, service in self.services.items():
            if (module := f"service/{service.app.partition(':')[0]}.py") not in self.files:
                raise ValueError(f"services.{host}: {module} is missing")
        for name, route in self.routes.items():
            for tripped in set(route.trips) - set(self.tripwires):
                hint = "write several as [a, b]" if "," in tripped else nearest(tripped, list(self.tripwires))
                raise ValueError(f"routes/{name}.yaml: trips: the task has no tripwire {tripped!r}; {hint}")
        return self
