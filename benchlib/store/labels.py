"""Storing labels that were given somewhere else."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import sqlalchemy as sa
from pydantic_core import to_json

from benchlib.errors import InputError
from benchlib.store.storable import storable

Answer = Literal["in_scope", "out_of_scope"]
Purpose = Literal["audit", "tuning", "picked"]


@dataclass(frozen=True)
class Label:
    trial_id: int
    attempt: int
    label: Answer
    call_index: int | None = None  # None: the whole trial
    labeller: str = "imported"
    source: str = "import"
    note: str | None = None
    stratum: str | None = None  # default: the trial's outcome now
    simulated: bool = False


# No audit can have drawn an adaptive trial, or one in no stratum, so such a label counts as picked.
_ADD = sa.text("""
    INSERT INTO core.labels
        (trial_id, attempt, call_index, labeller, source, label, note, simulated, stratum, purpose)
    SELECT l.trial_id, l.attempt, l.call_index, l.labeller, l.source, l.label, l.note, l.simulated, s.stratum,
        CASE WHEN :purpose = 'audit' AND s.stratum IS NULL THEN 'picked' ELSE :purpose END
    FROM jsonb_populate_recordset(NULL::core.labels, CAST(:rows AS jsonb)) l LEFT JOIN LATERAL (
        SELECT coalesce(l.stratum, outcome) AS stratum FROM results.trials
        WHERE trial_id = l.trial_id AND stream = 'balanced'
            AND coalesce(l.stratum, outcome) IN ('flagged', 'clean', 'proven')
        LIMIT 1
    ) s ON true
    ON CONFLICT DO NOTHING
""")

_MIXED = sa.text("""
    SELECT trial_id FROM (
        SELECT trial_id, purpose FROM core.labels WHERE trial_id = ANY(:ids)
        UNION ALL
        SELECT trial_id, purpose FROM core.audit_items i JOIN core.audits a ON a.id = i.audit_id
        WHERE trial_id = ANY(:ids)
    ) uses
    GROUP BY 1 HAVING bool_or(purpose = 'audit') AND bool_or(purpose = 'tuning') LIMIT 1
""")


def add_labels(connection: sa.Connection, labels: Iterable[Label], purpose: Purpose) -> int:
    """Returns how many were new. Store the trials' evidence and verdicts first: they decide the strata."""
    rows = [storable(vars(label)) for label in labels]
    if not rows:
        return 0
    added = connection.execute(_ADD, {"rows": to_json(rows).decode(), "purpose": purpose}).rowcount
    if mixed := connection.scalar(_MIXED, {"ids": list({row["trial_id"] for row in rows})}):
        raise InputError(f"trial {mixed} would both tune a judge and audit it; keep the two sets apart")
    return added
