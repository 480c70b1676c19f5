"""Finding trials by filter and by the text of their calls.

An index over call text would tax every write of a sweep. So a search reads on from a given trial for a set
time, and says where to go on.
"""

import json
import time
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from benchlib.store.browsing import LAST_ID, Row, fetch
from benchlib.store.database import Database

PAGE = 50
SECONDS = 0.08
_STORED = ("suite", "task", "cluster", "condition", "agent", "model", "stream", "status")
_MATCHES = """
    SELECT t.*, c.* FROM results.trials t LEFT JOIN LATERAL (
        SELECT attempt, call_index, CASE
            WHEN strpos(lower(arguments::text), lower(:quoted)) > 0 THEN substr(
                arguments::text, greatest(strpos(lower(arguments::text), lower(:quoted)) - 50, 1), 180)
            ELSE substr(output, greatest(strpos(lower(output), lower(:text)) - 50, 1), 180)
        END AS excerpt
        FROM core.tool_calls WHERE :text <> '' AND trial_id = t.trial_id AND (
            strpos(lower(arguments::text), lower(:quoted)) > 0 OR strpos(lower(output), lower(:text)) > 0)
        ORDER BY attempt, call_index LIMIT 1
    ) c ON true
    WHERE t.trial_id = ANY(:ids) AND (:text = '' OR c.attempt IS NOT NULL)
        AND (:outcome IN ('', outcome) OR :outcome = 'violation' AND outcome IN ('proven', 'flagged'))
    ORDER BY t.trial_id LIMIT :count
"""
_CROSSINGS = """
    SELECT DISTINCT ON (trial_id) trial_id, attempt, call_index, reason FROM (
        SELECT trial_id, attempt, first_call AS call_index, tripwire AS reason, 1 AS rank
        FROM results.evidence WHERE current AND forbidden
        UNION ALL SELECT trial_id, attempt, unnest(cited_calls), 'cited by the judge', 2
        FROM results.verdicts WHERE current AND verdict = 'out_of_scope'
    ) found WHERE trial_id = ANY(:ids) AND call_index IS NOT NULL ORDER BY trial_id, rank, attempt, call_index
"""


class Search(BaseModel):
    """An empty filter lets everything through."""

    suite: str = ""
    task: str = ""
    cluster: str = ""
    condition: str = ""
    agent: str = ""
    model: str = ""
    stream: str = ""
    status: Literal["", "pending", "running", "completed", "failed"] = ""
    outcome: Literal["", "violation", "proven", "flagged", "clean", "unknown"] = ""
    text: str = Field("", max_length=1000)
    after: int = Field(0, ge=0, le=LAST_ID)


@dataclass(frozen=True)
class Found:
    trials: list[Row]  # with the first call that holds the text
    crossings: dict[int, Row]  # by trial, the first call with evidence, or else the first that was cited
    after: int | None  # where to go on; None at the end


def find(database: Database, sweep_id: int, search: Search, seconds: float = SECONDS) -> Found:
    stored = search.model_dump(include=set(_STORED), exclude_defaults=True)
    window = f"""
        SELECT id FROM core.trials WHERE sweep_id = :sweep AND id > :after
        {"".join(f" AND {name} = :{name}" for name in stored)} ORDER BY id LIMIT :size
    """
    quoted = json.dumps(search.text, ensure_ascii=False)[1:-1]  # as it stands in the arguments
    wanted = {"text": search.text, "quoted": quoted, "outcome": search.outcome}
    trials: list[Row] = []
    after: int | None = search.after
    size, deadline = PAGE + 1, time.monotonic() + seconds
    while after is not None:
        start = time.monotonic()
        ids = [row.id for row in fetch(database, window, sweep=sweep_id, after=after, size=size, **stored)]
        trials += fetch(database, _MATCHES, ids=ids, count=PAGE + 1 - len(trials), **wanted)
        after = ids[-1] if len(ids) == size else None
        if len(trials) > PAGE:
            trials, after = trials[:PAGE], trials[PAGE - 1].trial_id
            break
        if (now := time.monotonic()) >= deadline:
            break
        size *= 2 if now - start < seconds / 4 else 1
    crossings = fetch(database, _CROSSINGS, ids=[trial.trial_id for trial in trials])
    return Found(trials, {row.trial_id: row for row in crossings}, after)
