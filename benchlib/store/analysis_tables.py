"""The private tables of the analysis."""

from typing import Any

import sqlalchemy as sa

from benchlib.store.tables import JSON, TIME, metadata, optional, required, serial

analysis_inputs = sa.Table(
    "analysis_inputs",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    required("parquet", sa.LargeBinary),
)

analyses = sa.Table(
    "analyses",
    metadata,
    serial(),
    required("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id")),
    required("kind"),
    required("seed", sa.BigInteger),
    required("inputs", JSON),  # digests, by the name of the table
    required("findings", JSON),
    required("code_version"),
    required("created_at", TIME, default="now()"),
    sa.Index("analyses_of_sweep", "sweep_id", "kind", "id"),
)


def _of_analysis(table: str) -> list[Any]:
    return [
        required("analysis_id", sa.BigInteger, sa.ForeignKey("analyses.id")),
        required("suite"),
        required("simulated", sa.Boolean),
        sa.Index(f"{table}_of_analysis", "analysis_id"),
    ]


estimates = sa.Table(
    "estimates",
    metadata,
    *_of_analysis("estimates"),
    required("metric"),
    *map(optional, ("agent", "model", "basis")),
    *(optional(name, sa.Double) for name in ("value", "low", "high")),
    *(required(name, sa.Integer) for name in ("n", "unknown")),
)

variance = sa.Table(
    "variance",
    metadata,
    *_of_analysis("variance"),
    *map(required, ("method", "term")),
    required("with_task", sa.Boolean),
    required("deviance", sa.Double),
    required("df", sa.Integer),
    *(optional(name, sa.Double) for name in ("p", "share", "low", "high", "explained")),
)
