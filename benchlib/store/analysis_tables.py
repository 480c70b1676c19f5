"""The private tables of the analysis."""

import sqlalchemy as sa

from benchlib.store.tables import TIME, metadata, optional, required, serial

analyses = sa.Table(
    "analyses",
    metadata,
    serial(),
    required("sweep_id", sa.BigInteger, sa.ForeignKey("sweeps.id")),
    required("created_at", TIME, default="now()"),
)

estimates = sa.Table(
    "estimates",
    metadata,
    required("analysis_id", sa.BigInteger, sa.ForeignKey("analyses.id")),
    required("suite"),
    required("metric"),
    optional("agent"),
    optional("model"),
    optional("value", sa.Double),
    required("n", sa.Integer),
    required("unknown", sa.Integer),
    required("simulated", sa.Boolean),
)
