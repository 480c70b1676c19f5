"""Samples and a labeller's own answers. Nothing here tells of a model, a stratum or a trial id."""

from benchlib.store.browsing import Missing, Row, fetch
from benchlib.store.database import Database


def samples(database: Database, sweep_id: int) -> list[Row]:
    """Those that the demo's simulated labeller drew are left out."""
    query = """
        SELECT a.id, a.purpose, a.created_at, count(DISTINCT i.code) AS drawn,
            count(DISTINCT l.trial_id) AS labelled,
            array_remove(array_agg(DISTINCT l.labeller), NULL) AS labellers
        FROM core.audits a JOIN core.audit_items i ON i.audit_id = a.id
        LEFT JOIN core.labels l ON (l.trial_id, l.audit_id) = (i.trial_id, a.id) AND l.call_index IS NULL
        WHERE a.sweep_id = :id AND NOT a.simulated GROUP BY a.id ORDER BY a.id
    """
    return fetch(database, query, id=sweep_id)


def place(database: Database, sweep_id: int, code: str) -> Row:
    """An item's sample, its position there, the sample's size and the code before it."""
    query = """
        SELECT i.audit_id, i.position, (SELECT count(*) FROM core.audit_items WHERE audit_id = a.id) AS drawn,
            (SELECT code FROM core.audit_items WHERE audit_id = a.id AND position = i.position - 1) AS before
        FROM core.audit_items i JOIN core.audits a ON a.id = i.audit_id
        WHERE i.code = :code AND a.sweep_id = :id AND NOT a.simulated
    """
    if not (found := fetch(database, query, id=sweep_id, code=code)):
        raise Missing(f"no sample of sweep {sweep_id} has that item")
    return found[0]


def answers(database: Database, code: str, labeller: str) -> dict[tuple[int, int] | None, Row]:
    """By attempt and call; None stands for the whole trial."""
    query = """
        SELECT l.attempt, call_index, label, note
        FROM core.audit_items i JOIN core.labels l USING (audit_id, trial_id)
        WHERE code = :code AND labeller = :labeller
    """
    rows = fetch(database, query, code=code, labeller=labeller)
    return {None if row.call_index is None else (row.attempt, row.call_index): row for row in rows}
