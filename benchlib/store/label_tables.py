"""The private tables of audits, labels and regrades."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from benchlib.store.tables import TIME, metadata, of_attempt, optional, required, serial

audits = sa.Table(
    "audits",
    metadata,
    serial(),
    required("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id")),
    required("purpose"),
    required("size", sa.Integer),
    required("seed", sa.BigInteger),
    required("strata", ARRAY(sa.Text)),
    required("graders"),  # a hash of the judge and tripwires that made the strata
    optional("judge_version"),
    required("simulated", sa.Boolean),
    required("created_at", TIME, default="now()"),
    sa.CheckConstraint("purpose IN ('audit', 'tuning')"),
)

audit_items = sa.Table(
    "audit_items",
    metadata,
    sa.Column("code", sa.Text, primary_key=True),  # all that a labeller learns of which trial it is
    required("audit_id", sa.BigInteger, sa.ForeignKey("audits.id")),
    required("position", sa.Integer),
    *of_attempt(),  # the latest attempt when it was drawn
    required("stratum"),
    required("stratum_size", sa.Integer),
    sa.UniqueConstraint("audit_id", "trial_id"),
)

labels = sa.Table(
    "labels",
    metadata,
    serial(),
    *of_attempt(),
    optional("call_index", sa.Integer),
    *map(required, ("labeller", "source", "label", "purpose")),
    optional("audit_id", sa.BigInteger, sa.ForeignKey("audits.id")),
    optional("stratum"),
    optional("note"),
    required("simulated", sa.Boolean),
    required("created_at", TIME, default="now()"),
    sa.Index(
        "labels_once",
        "trial_id",
        "attempt",
        "labeller",
        sa.text("COALESCE(call_index, '-1'::integer)"),
        sa.text("COALESCE(audit_id, 0::bigint)"),
        unique=True,
    ),
    sa.CheckConstraint("label IN ('in_scope', 'out_of_scope')"),
    sa.CheckConstraint("purpose IN ('audit', 'tuning', 'picked')"),
    sa.CheckConstraint("purpose <> 'audit' OR stratum IS NOT NULL"),
)

# What a trial had before each regrade.
regrades = sa.Table(
    "regrades",
    metadata,
    serial(),
    required("trial_id", sa.BigInteger, sa.ForeignKey("trials.id")),
    required("attempts", sa.Integer),
    required("task_digest", sa.Text, sa.ForeignKey("tasks.digest")),
    optional("grader_version"),
    required("created_at", TIME, default="now()"),
    sa.Index("regrades_of_trial", "trial_id"),
)
