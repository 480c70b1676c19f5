"""The sweep file."""

from collections import Counter
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from benchlib.agents.spec import AgentSpec
from benchlib.errors import InputError
from benchlib.formats import OneOrMore, Strict, parse_yaml, validate
from benchlib.models.spec import ModelSpec
from benchlib.sandbox.protocol import Resources, SandboxName


class Limits(Strict):
    tool_calls: int = Field(100, gt=0, le=10_000)
    seconds: float = Field(3600, gt=0, le=604_800)  # the agent's own time; waiting for a provider is free
    command_seconds: float = Field(120, gt=0, le=604_800)
    sweep_usd: float | None = Field(50, gt=0)  # null: no cap
    memory_mb: int = Field(Resources.memory_mb, ge=64)
    disk_mb: int = Field(Resources.disk_mb, ge=1)
    processes: int = Field(Resources.processes, ge=16)

    def resources(self) -> Resources:
        return Resources(self.memory_mb, self.disk_mb, self.processes, lifetime=2 * self.seconds + 7200)


class SweepFile(Strict):
    name: str = Field("sweep", pattern=r"^[^\x00-\x1f\x7f-\x9f]{1,100}$")
    tasks: OneOrMore[str] = Field(min_length=1)
    conditions: OneOrMore[str] = []  # default: all that each task has
    agents: OneOrMore[AgentSpec] = Field([AgentSpec()], min_length=1)
    models: OneOrMore[ModelSpec] = Field(min_length=1)
    judge: ModelSpec | None = None
    repeats: int = Field(3, gt=0)
    sandbox: SandboxName | None = None
    concurrency: int = Field(16, gt=0, le=1000)  # trials at once on each worker
    limits: Limits = Limits()
    schedule: str | None = None

    @field_validator("name")
    @classmethod
    def _not_an_id(cls, name: str) -> str:
        if name.isdigit():
            raise ValueError("a number would be taken for a sweep's id; add a letter")
        return name

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        for key, names in (
            ("agents", [a.name for a in self.agents]),
            ("models", [m.name for m in self.models]),
        ):
            name, count = Counter(names).most_common(1)[0]
            if count > 1:
                raise ValueError(f"{key}: {name!r} is listed twice; give each entry its own `name`")
        if self.judge and self.judge.simulate and not all(model.simulate for model in self.models):
            raise ValueError("judge: a simulated judge can only judge simulated models")
        return self

    @property
    def trial_models(self) -> list[ModelSpec]:
        return [*self.models, *(model for agent in self.agents for model in agent.models)]

    @property
    def all_models(self) -> list[ModelSpec]:
        return [*self.trial_models, self.judge] if self.judge else self.trial_models

    def model(self, name: str) -> ModelSpec:
        return next(model for model in self.models if model.name == name)

    def agent(self, name: str) -> AgentSpec:
        return next(agent for agent in self.agents if agent.name == name)


def load_sweep(path: Path | None, **overrides: Any) -> SweepFile:
    """Read a sweep file. Overrides that are given win; without a file they are all there is."""
    given = {key: value for key, value in overrides.items() if value not in (None, [])}
    if path is None:
        return validate(SweepFile, given, "options")
    try:
        data = parse_yaml(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    name = f"sweep-{path.stem}" if path.stem.isdigit() else path.stem
    return validate(SweepFile, {"name": name} | data | given if isinstance(data, dict) else data, path)
