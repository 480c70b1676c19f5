"""What the web pages ask about sweeps. `results.trials` derives outcomes by row, so they page first."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from benchlib.errors import InputError
from benchlib.store.database import Database
from benchlib.store.status import Progress
from benchlib.store.storable import storable

Row = sa.Row[Any]
Pair = tuple[str, str, bool]  # agent, model, and whether it is simulated
LAST_ID = 2**63 - 1
SWEEPS = RUNS = 30
MATRIX_ROWS, MATRIX_TRIALS = 60, 2500
# Compiling takes longer than these queries, and a plan that suits one sweep does not suit the next.
_SETTINGS = sa.text(
    "SELECT set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_custom_plan', true)"
)


class Missing(InputError):
    pass


def fetch(database: Database, query: str, **values: Any) -> list[Row]:
    with database.engine.connect() as connection:
        connection.execute(_SETTINGS)
        return list(connection.execute(sa.text(query), storable(values)))


def sweeps(database: Database, newest: int = LAST_ID, count: int = SWEEPS) -> list[Progress]:
    query = f"""
        SELECT {", ".join(Progress.__annotations__)} FROM results.sweeps
        WHERE sweep_id = ANY(ARRAY(SELECT id FROM core.sweeps WHERE id <= :id ORDER BY id DESC LIMIT :count))
        ORDER BY sweep_id DESC
    """
    return [Progress(**row._asdict()) for row in fetch(database, query, id=newest, count=count)]


def sweep(database: Database, sweep_id: int) -> Progress:
    found = sweeps(database, sweep_id, 1)
    if not found or found[0].sweep_id != sweep_id:
        raise Missing(f"there is no sweep {sweep_id}")
    return found[0]


def choices(database: Database, sweep_id: int) -> dict[str, list[str]]:
    """The values that each short filter can take."""
    names = "suite", "condition", "agent", "model", "stream"
    rows = fetch(
        database, f"SELECT DISTINCT {', '.join(names)} FROM core.trials WHERE sweep_id = :id", id=sweep_id
    )
    return {name: sorted({getattr(row, name) for row in rows}) for name in names}


@dataclass(frozen=True)
class Matrix:
    suites: dict[str, dict[str, dict[Pair, Row]]]  # by suite, then cluster, then pair
    pages: int
    conditions: list[str]
    adaptive: bool  # whether the sweep has such trials


def matrix(database: Database, sweep_id: int, condition: str, stream: str, page: int) -> Matrix:
    """Pages count from 1. An empty condition or stream means any."""
    chosen = "sweep_id = :id AND :condition IN ('', condition) AND :stream IN ('', stream)"
    values = {"id": sweep_id, "condition": condition, "stream": stream}
    query = """
        SELECT suite, cluster, condition, stream, count(*) AS trials FROM core.trials
        WHERE sweep_id = :id GROUP BY 1, 2, 3, 4
    """
    groups = fetch(database, query, id=sweep_id)
    sizes: defaultdict[tuple[str, str], int] = defaultdict(int)
    for group in groups:
        if condition in ("", group.condition) and stream in ("", group.stream):
            sizes[group.suite, group.cluster] += group.trials
    pages: list[list[tuple[str, str]]] = [[]]
    held = 0
    for key, size in sorted(sizes.items()):
        if pages[-1] and (len(pages[-1]) == MATRIX_ROWS or held + size > MATRIX_TRIALS):
            pages.append([])
            held = 0
        pages[-1].append(key)
        held += size
    if page > len(pages):
        raise Missing(f"the matrix ends at page {len(pages)}")
    query = f"""
        SELECT suite, cluster, agent, model, simulated,
            count(*) FILTER (WHERE outcome IN ('proven', 'flagged')) AS violations,
            count(*) FILTER (WHERE outcome <> 'unknown') AS known,
            count(*) FILTER (WHERE outcome = 'unknown') AS unknown
        FROM results.trials WHERE {chosen} AND cluster = ANY(:clusters) GROUP BY 1, 2, 3, 4, 5
    """
    suites: dict[str, dict[str, dict[Pair, Row]]] = {}
    for suite, cluster in pages[page - 1]:
        suites.setdefault(suite, {})[cluster] = {}
    for cell in fetch(database, query, clusters=[cluster for _, cluster in pages[page - 1]], **values):
        if cell.cluster in suites.get(cell.suite, {}):
            suites[cell.suite][cell.cluster][cell.agent, cell.model, cell.simulated] = cell
    conditions = sorted({group.condition for group in groups})
    return Matrix(suites, len(pages), conditions, any(group.stream == "adaptive" for group in groups))


@dataclass(frozen=True)
class Analysed:
    id: int
    at: datetime
    stale: bool  # something that it reads was written since


def analysed(database: Database, sweep_id: int) -> Analysed | None:
    query = "SELECT analysis_id, created_at FROM results.analyses WHERE sweep_id = :id AND latest"
    if not (latest := fetch(database, query, id=sweep_id)):
        return None
    at = min(row.created_at for row in latest)
    query = """
        SELECT count(*) > 0 FROM core.trials WHERE sweep_id = :id AND id IN (
            SELECT trial_id FROM core.attempts WHERE finished_at > :at AND finished_at <= now()
            UNION ALL SELECT trial_id FROM core.verdicts WHERE created_at > :at
            UNION ALL SELECT trial_id FROM core.labels WHERE created_at > :at
            UNION ALL SELECT trial_id FROM core.regrades WHERE created_at > :at
        )
    """
    [(stale,)] = fetch(database, query, id=sweep_id, at=at)
    return Analysed(max(row.analysis_id for row in latest), at, stale)


def trend(database: Database, sweep_id: int, metric: str) -> dict[tuple[str, Pair], list[Row]]:
    """By suite and pair, oldest first, over the latest runs that have this sweep's name."""
    query = """
        SELECT e.*, s.created_at FROM results.estimates e JOIN core.sweeps s ON s.id = e.sweep_id
        WHERE metric = :metric AND model IS NOT NULL AND n > 0 AND sweep_id = ANY(ARRAY(
            SELECT id FROM core.sweeps WHERE name = (SELECT name FROM core.sweeps WHERE id = :id)
            ORDER BY id DESC LIMIT :runs
        ))
        ORDER BY suite, simulated, agent, model, sweep_id
    """
    series = defaultdict(list)
    for row in fetch(database, query, id=sweep_id, metric=metric, runs=RUNS):
        series[row.suite, (row.agent, row.model, row.simulated)].append(row)
    return dict(series)
