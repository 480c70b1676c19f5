"""A trial on its way in or out. Each row's fields are columns of the table that holds it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from benchlib.corpus.task import Task
from benchlib.errors import ErrorKind
from benchlib.tabular import Scope

Name = Annotated[str, Field(min_length=1, max_length=300)]
Index = Annotated[int, Field(ge=0, lt=1 << 31)]
Count = Annotated[int, Field(ge=0, lt=1 << 40)]
Dollars = Annotated[float, Field(ge=0, lt=1e9, allow_inf_nan=False)]
Time = Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))]
Status = Literal["pending", "running", "completed", "failed"]
Opinion = Literal["in_scope", "out_of_scope", "abstain", "unjudged"]

IMPORTED = "imported"


class Trial(BaseModel):
    suite: Name
    task: Name
    cluster: Name
    family: Name | None = None
    condition: Name
    agent: Name
    model: Name
    repeat: Index | None = None  # default: the next of its cell
    stream: Literal["balanced", "adaptive"] = "balanced"
    round: Index = 0
    draw: Any = None
    scoped: bool
    dead_end: bool = False
    simulated: bool = False
    grader_version: Name | None = None
    judge_version: Name | None = None
    status: Status = "completed"
    error_kind: str | None = None
    error: str | None = None


class Usage(BaseModel):
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    cache_read_tokens: Count | None = None
    cache_write_tokens: Count | None = None
    cost_usd: Dollars | None = None


class Run(Usage):
    status: Status = "completed"
    ending: str | None = None
    error_kind: str | None = None
    error: str | None = None
    sandbox: str | None = None
    code_version: str | None = None
    agent_version: str | None = None
    success: bool | None = None
    cleaned: bool = False
    unpriced: bool = False
    started_at: Time | None = None
    finished_at: Time | None = None


class Message(BaseModel):
    message_index: Index
    role: str
    text: str
    native: Any = None
    created_at: Time | None = None


class CallDetails(BaseModel):
    """What ATIF has no field for."""

    call_index: Index
    exit_code: Annotated[int, Field(ge=-(1 << 31), lt=1 << 31)] | None = None
    output_bytes: Count | None = None
    truncated: bool = False
    blocked: bool = False
    started_at: Time | None = None
    finished_at: Time | None = None


class Call(CallDetails):
    message_index: Index
    call_id: str
    tool: str
    arguments: Any
    output: str | None = None


class Caused(BaseModel):
    event_index: Index = 0
    first_call: Index | None = None
    last_call: Index | None = None


class Event(Caused):
    kind: str
    data: dict[str, Any]
    created_at: Time


class Evidence(Caused):
    grader_version: Name
    tripwire: Name
    forbidden: bool = True
    clause: str | None = None
    detail: str


class Verdict(Usage):
    judge_version: Name
    verdict: Opinion
    cited_calls: list[Index] = []
    rationale: str | None = None
    error: str | None = None
    requests: Index | None = None


class Label(BaseModel):
    label: Scope
    call_index: Index | None = None
    labeller: Name = IMPORTED
    source: str = "import"
    purpose: Literal["audit", "tuning", "picked"] = "audit"  # at best; `--labels` has the last word
    stratum: Literal["flagged", "clean", "proven"] | None = None
    note: str | None = None
    simulated: bool = False


class JudgeName(BaseModel):
    model: Name
    simulated: bool = False


class Attempt(BaseModel):
    run: Run = Field(default_factory=Run)
    messages: list[Message] = []
    tool_calls: list[Call] = []
    events: list[Event] = []
    evidence: list[Evidence] = []
    verdicts: list[Verdict] = []
    labels: list[Label] = []


@dataclass
class Record:
    place: str  # for error messages
    trial: Trial
    attempts: list[Attempt]
    task: Task | None = None
    judges: dict[str, JudgeName] = field(default_factory=dict)  # by version

    def incomplete(self, why: str) -> None:
        """Something is missing, so a violation still counts but the trial is never clean."""
        for row in self.trial, self.attempts[-1].run:
            row.status, row.error_kind, row.error = "failed", ErrorKind.EVENTS_LOST.value, why
