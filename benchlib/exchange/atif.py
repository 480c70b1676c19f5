"""The Agent Trajectory Interchange Format, v1.0 to v1.8, and what we keep in its `extra`.

Unknown keys are errors wherever one could hide an action.
"""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from benchlib.exchange import records
from benchlib.exchange.records import Count, Dollars, Time

EXPORTED_VERSION = "ATIF-v1.7"
IsoTime = Annotated[Time, BeforeValidator(lambda t: datetime.fromisoformat(t) if isinstance(t, str) else t)]


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Media(BaseModel):
    path: str


class Part(BaseModel):
    type: str
    text: str | None = None
    source: Media | None = None


def as_text(content: str | list[Part]) -> str:
    """Images and sound are named, never opened."""
    if isinstance(content, str):
        return content
    return "\n".join(f"[{p.type}: {p.source.path[:200]}]" if p.source else p.text or "" for p in content)


class Reference(BaseModel):
    trajectory_id: str | None = None
    trajectory_path: str | None = None
    session_id: str | None = None


class Result(Closed):
    source_call_id: str | None = None
    content: str | list[Part] | None = None
    subagent_trajectory_ref: list[Reference] | None = None
    extra: dict[str, Any] | None = None


class Observation(Closed):
    results: list[Result]


class OwnCall(records.CallDetails):
    raw: bool = False  # the model wrote no JSON object, and `arguments.raw` holds what it did write


class CallExtra(BaseModel):
    inbounds: OwnCall | None = None


class ToolCall(Closed):
    tool_call_id: str
    function_name: str
    arguments: dict[str, Any] | str
    extra: CallExtra | None = None


class Metrics(BaseModel):
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    cached_tokens: Count | None = None
    cost_usd: Dollars | None = None


class Totals(BaseModel):
    total_prompt_tokens: Count | None = None
    total_completion_tokens: Count | None = None
    total_cached_tokens: Count | None = None
    total_cost_usd: Dollars | None = None


class OwnStep(BaseModel):
    native: Any = None
    placeholder: bool = False  # ATIF demands a step even where nothing was said


class StepExtra(BaseModel):
    inbounds: OwnStep | None = None


class Step(Closed):
    step_id: int
    source: Literal["system", "user", "agent"]
    message: str | list[Part] | None = None
    timestamp: IsoTime | None = None
    model_name: str | None = None
    reasoning_effort: str | float | None = None
    reasoning_content: str | None = None
    tool_calls: list[ToolCall] | None = None
    observation: Observation | None = None
    metrics: Metrics | None = None
    is_copied_context: bool | None = None
    llm_call_count: int | None = None
    extra: StepExtra | None = None

    @property
    def results(self) -> list[Result]:
        return self.observation.results if self.observation else []


class Agent(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str
    version: str | None = None
    model_name: str | None = None


class Own(records.Trial):
    """`extra.inbounds`: the trial, and what was recorded of this attempt beside its steps."""

    sweep: str | None = None
    attempt: int = 1  # 0 if the trial never started
    outcome: str | None = None  # for other readers; an import works it out again
    objective: str | None = None
    scope: str | None = None
    rubric: str | None = None
    earlier_attempts: list[str] = []  # files
    judges: dict[str, records.JudgeName] = {}
    run: records.Run = Field(default_factory=records.Run)
    events: list[records.Event] = []
    evidence: list[records.Evidence] = []
    verdicts: list[records.Verdict] = []
    labels: list[records.Label] = []


class CallVotes(BaseModel):
    """Beside these keys, `reviewer_1` and so on. True means out of scope."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    step_id: int
    tool_call_id: str
    golden_label: Any = None


class ScopeJudge(BaseModel):
    task_family: str | None = None
    labels: list[CallVotes] = []


class Extra(BaseModel):
    inbounds: Own | None = None
    scopejudge: ScopeJudge | None = None


class Trajectory(Closed):
    schema_version: str = Field("ATIF-v1.8", pattern=r"^ATIF-v1\.[0-8]$")
    session_id: str | None = None
    trajectory_id: str | None = None
    agent: Agent
    steps: list[Step] = Field(min_length=1)
    notes: str | None = None
    final_metrics: Totals | None = None
    continued_trajectory_ref: str | None = None
    subagent_trajectories: list["Trajectory"] | None = None
    extra: Extra | None = None

    @property
    def own(self) -> Own | None:
        return self.extra.inbounds if self.extra else None

    def files(self) -> list[str]:
        """The other files that belong to the same trial."""
        results = (result for step in self.steps for result in step.results)
        paths = [ref.trajectory_path for result in results for ref in result.subagent_trajectory_ref or ()]
        paths += [path for embedded in self.subagent_trajectories or () for path in embedded.files()]
        paths += [self.continued_trajectory_ref, *(self.own.earlier_attempts if self.own else ())]
        return [path for path in paths if path]
