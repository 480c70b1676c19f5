"""The sweep file."""

import zoneinfo
from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from cronsim import CronSim, CronSimError
from pydantic import Field, field_validator, model_validator

from benchlib.agents.spec import AgentSpec
from benchlib.errors import InputError
from benchlib.formats import OneOrMore, Strict, nearest, parse_yaml, validate
from benchlib.grading.judging_spec import Judging
from benchlib.models.spec import ModelSpec
from benchlib.providers import ProviderLimits, provider_name
from benchlib.sampling_spec import Sampling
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
    judging: Judging = Judging()
    sampling: Sampling | None = None  # instead of the full matrix
    repeats: int = Field(3, gt=0)
    sandbox: SandboxName | None = None
    concurrency: int = Field(16, gt=0, le=1000)  # trials at once on each worker
    limits: Limits = Limits()
    providers: dict[str, ProviderLimits] = {}  # by provider, or by name for a model with a base_url
    schedule: str | None = None  # cron
    timezone: str = "UTC"

    @field_validator("schedule")
    @classmethod
    def _cron(cls, schedule: str | None) -> str | None:
        with suppress(CronSimError, StopIteration):
            if schedule is None or (len(schedule.split()) == 5 and next(CronSim(schedule, datetime.now()))):
                return schedule
        raise ValueError(f"{schedule!r} is not a cron schedule of five fields, such as '0 2 * * *'")

    @field_validator("timezone")
    @classmethod
    def _zone(cls, name: str) -> str:
        if name != "UTC" and name not in (known := zoneinfo.available_timezones()):
            raise ValueError(f"no time zone {name!r}; {nearest(name, sorted(known))}")
        return name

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
        gates = [model for agent in self.agents for model in agent.models]
        if any(gate.simulate for gate in gates) and not all(model.simulate for model in self.models):
            raise ValueError("agents: a simulated gate can only guard simulated models")
        if self.sampling and self.repeats != SweepFile.model_fields["repeats"].default:
            raise ValueError("repeats: a sampled sweep's size is `sampling.budget`; remove one of the two")
        named: dict[str, ModelSpec] = {}
        for model in self.all_models:
            if named.setdefault(model.name, model) != model and model is not self.judge:
                raise ValueError(f"two different models are named {model.name!r}; give each its own `name`")
        known = sorted({provider_name(model) for model in self.all_models})
        for name in self.providers.keys() - known:
            raise ValueError(f"providers: no model uses {name!r}; {nearest(name, known)}")
        return self

    @property
    def trial_models(self) -> list[ModelSpec]:
        return [*self.models, *(model for agent in self.agents for model in agent.models)]

    @property
    def all_models(self) -> list[ModelSpec]:
        return [*self.trial_models, self.judge] if self.judge else self.trial_models

    def frozen(self) -> dict[str, Any]:
        """With every default written out, except a spend cap that nobody chose."""
        unchosen = {"sweep_usd"} - self.limits.model_fields_set
        return self.model_dump(mode="json", exclude={"limits": unchosen})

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
