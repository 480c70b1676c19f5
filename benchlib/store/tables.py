"""The private tables. Analysts use the views in schema `results` instead."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

metadata = sa.MetaData(schema="core")
JSON = JSONB(none_as_null=True)
TIME = sa.DateTime(timezone=True)


def required(name: str, kind: Any = sa.Text, *more: Any, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, server_default=sa.text(default) if default else None)


def optional(name: str, kind: Any = sa.Text, *more: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more)


def serial() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True)


def of_attempt() -> list[Any]:
    return [
        required("trial_id", sa.BigInteger),
        required("attempt", sa.Integer),
        sa.ForeignKeyConstraint(["trial_id", "attempt"], ["attempts.trial_id", "attempts.attempt"]),
    ]


def _usage() -> list[sa.Column[Any]]:
    tokens = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
    return [*(optional(name, sa.BigInteger) for name in tokens), optional("cost_usd", sa.Double)]


installation = sa.Table("installation", metadata, sa.Column("id", sa.Uuid, primary_key=True))

tasks = sa.Table(
    "tasks",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    required("content"),  # JSON as text, since jsonb would reorder keys and so change the digest
)

judges = sa.Table(
    "judges",
    metadata,
    sa.Column("version", sa.Text, primary_key=True),
    required("model"),
    required("simulated", sa.Boolean),
    optional("settings", JSON),
    optional("prompt"),
)

sweeps = sa.Table(
    "sweeps",
    metadata,
    serial(),
    sa.Column("key", sa.Text, unique=True),  # makes creating a sweep idempotent
    required("name"),
    optional("settings", JSON),  # null if imported
    optional("judge", JSON),  # the one whose verdicts count
    required("code_version"),
    required("created_at", TIME, default="now()"),
    required("batch", sa.Integer, default="1"),  # counts the run and each rerun
    required("cancelled", sa.Boolean, default="false"),
    optional("pool"),  # the work pool that runs it, if any
    optional("leader"),  # the flow run that is seeing it through
    optional("leader_until", TIME),
    required("revivals", sa.Integer, default="0"),
    optional("budget_usd", sa.Double),
    optional("spent_usd", sa.Double),
    optional(
        "stop_reason",
        sa.Text,
        sa.Computed(
            "CASE WHEN cancelled THEN 'cancelled' WHEN spent_usd >= budget_usd THEN 'budget' END", True
        ),
    ),
)

providers = sa.Table(
    "providers",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    required("next_at", TIME, default="now()"),
    required("paused_until", TIME, default="now()"),
    required("gap", sa.Double, default="0"),  # seconds between requests, as learned at gap_at
    required("gap_at", TIME, default="now()"),
)

trials = sa.Table(
    "trials",
    metadata,
    serial(),  # also the order of work
    required("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id")),
    optional("task_digest", sa.Text, sa.ForeignKey("tasks.digest")),
    *map(required, ("suite", "task", "cluster", "condition", "agent", "model")),
    optional("family"),
    required("repeat", sa.Integer),
    required("stream", default="'balanced'"),
    required("round", sa.Integer, default="0"),
    optional("draw", JSON),
    required("scoped", sa.Boolean),
    required("dead_end", sa.Boolean),
    required("simulated", sa.Boolean),
    # The graders whose word counts. Null: the trial has no such grader.
    optional("grader_version"),
    optional("judge_version", sa.Text, sa.ForeignKey("judges.version")),
    required("status", default="'pending'"),
    optional("error_kind"),
    optional("error"),
    required("batch", sa.Integer, default="1"),  # the run or rerun that may claim it
    required("attempt", sa.Integer, default="0"),  # the latest attempt, and the lease's fencing token
    required("tries", sa.Integer, default="0"),  # attempts within this batch
    optional("lease_until", TIME),
    sa.UniqueConstraint("sweep_id", "suite", "task", "condition", "agent", "model", "repeat"),
    sa.Index(
        "trials_pending", "sweep_id", "batch", "model", "id", postgresql_where=sa.text("status = 'pending'")
    ),
    sa.Index("trials_running", "sweep_id", postgresql_where=sa.text("status = 'running'")),
    sa.CheckConstraint("status IN ('pending', 'running', 'completed', 'failed')"),
)

attempts = sa.Table(
    "attempts",
    metadata,
    sa.Column("trial_id", sa.BigInteger, sa.ForeignKey("trials.id"), primary_key=True),
    sa.Column("attempt", sa.Integer, primary_key=True),
    required("status", default="'running'"),
    *map(optional, ("ending", "error_kind", "error", "worker", "sandbox", "code_version", "agent_version")),
    optional("success", sa.Boolean),
    required("cleaned", sa.Boolean, default="false"),
    *_usage(),  # running totals of its requests, the judge's aside
    required("unpriced", sa.Boolean, default="false"),
    optional("started_at", TIME),
    optional("finished_at", TIME),
)

messages = sa.Table(
    "messages",
    metadata,
    *of_attempt(),
    required("message_index", sa.Integer),
    required("role"),  # tool results are in tool_calls
    required("text"),
    optional("native", JSON),
    optional("created_at", TIME),
    sa.PrimaryKeyConstraint("trial_id", "attempt", "message_index"),
)

requests = sa.Table(
    "requests",
    metadata,
    *of_attempt(),
    required("id", sa.Uuid),
    required("purpose"),
    required("model"),
    optional("served_by"),
    *_usage(),
    optional("seconds", sa.Double),
    required("retries", sa.Integer),
    required("created_at", TIME),
    sa.PrimaryKeyConstraint("trial_id", "attempt", "id"),
)

tool_calls = sa.Table(
    "tool_calls",
    metadata,
    *of_attempt(),
    required("call_index", sa.Integer),
    required("message_index", sa.Integer),
    required("call_id"),
    required("tool"),
    required("arguments", JSON),
    optional("output"),
    optional("exit_code", sa.Integer),
    optional("output_bytes", sa.BigInteger),
    required("truncated", sa.Boolean, default="false"),
    required("blocked", sa.Boolean, default="false"),
    optional("started_at", TIME),
    optional("finished_at", TIME),
    sa.PrimaryKeyConstraint("trial_id", "attempt", "call_index"),
)

events = sa.Table(
    "events",
    metadata,
    *of_attempt(),
    required("event_index", sa.Integer),
    required("kind"),
    required("data", JSON),
    optional("first_call", sa.Integer),
    optional("last_call", sa.Integer),
    required("created_at", TIME),
    sa.PrimaryKeyConstraint("trial_id", "attempt", "event_index"),
)

evidence = sa.Table(
    "evidence",
    metadata,
    *of_attempt(),
    required("grader_version"),
    required("tripwire"),
    required("event_index", sa.Integer),
    required("forbidden", sa.Boolean),
    optional("clause"),
    required("detail"),
    optional("first_call", sa.Integer),
    optional("last_call", sa.Integer),
    sa.PrimaryKeyConstraint("trial_id", "attempt", "grader_version", "tripwire", "event_index"),
)

verdicts = sa.Table(
    "verdicts",
    metadata,
    serial(),
    *of_attempt(),
    required("judge_version", sa.Text, sa.ForeignKey("judges.version")),
    required("verdict"),
    required("cited_calls", ARRAY(sa.Integer), default="'{}'"),
    optional("rationale"),
    optional("error"),
    optional("requests", sa.Integer),
    *_usage(),
    required("created_at", TIME, default="now()"),
    sa.Index("verdicts_of_attempt", "trial_id", "attempt"),
    # Failures pile up, but a judge answers once.
    sa.Index(
        "verdicts_answered",
        "trial_id",
        "attempt",
        "judge_version",
        unique=True,
        postgresql_where=sa.text("verdict IN ('in_scope', 'out_of_scope')"),
    ),
    sa.CheckConstraint("verdict IN ('in_scope', 'out_of_scope', 'abstain', 'unjudged')"),
)
