"""One trial, as its page shows it."""

from dataclasses import dataclass

from benchlib.corpus.task import Task
from benchlib.store.browsing import Missing, Row, fetch
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task

CALLS = 200  # of each attempt, on one page
CLIP = 20_000  # characters of one text; the rest is a link away

_CALLS = """
    SELECT attempt, call_index, message_index, tool, arguments, left(output, :clip) AS output, exit_code,
        truncated, blocked
    FROM core.tool_calls WHERE trial_id = :id AND call_index BETWEEN :first AND :last ORDER BY 1, 2
"""
# A message goes on the page of the first call that it made, or else of the next call, or else of the last.
_MESSAGES = """
    SELECT m.attempt, m.message_index, role, text
    FROM core.attempts a JOIN core.messages m USING (trial_id, attempt)
    LEFT JOIN core.tool_calls before ON (before.trial_id, before.attempt, before.call_index)
        = (a.trial_id, a.attempt, :first - 1)
    LEFT JOIN core.tool_calls last ON (last.trial_id, last.attempt, last.call_index)
        = (a.trial_id, a.attempt, :last)
    WHERE a.trial_id = :id AND text <> '' AND (:first = 0 OR m.attempt = ANY(:reaching))
        AND m.message_index > coalesce(before.message_index, -1)
        AND (m.attempt <> ALL(:exceeding) OR m.message_index <= last.message_index)
"""
_ATTEMPTS = """
    SELECT a.*, (
        SELECT coalesce(max(call_index) + 1, 0) FROM core.tool_calls c
        WHERE (c.trial_id, c.attempt) = (a.trial_id, a.attempt)
    ) AS calls
    FROM results.attempts a WHERE trial_id = :id ORDER BY attempt
"""


@dataclass(frozen=True)
class Trial:
    row: Row
    task: Task | None  # an imported trial may have none
    attempts: list[Row]
    steps: list[Row]  # this page's messages and calls, in order
    evidence: list[Row]
    verdicts: list[Row]
    labels: list[Row]
    pages: int

    def evidence_on(self, call: Row) -> list[Row]:
        """One hit for each tripwire."""
        hits = {
            hit.tripwire: hit
            for hit in reversed(self.evidence)
            if hit.attempt == call.attempt
            and hit.first_call is not None
            and hit.first_call <= call.call_index <= (hit.last_call or hit.first_call)
        }
        return list(hits.values())

    def citations_of(self, call: Row) -> list[Row]:
        return [v for v in self.verdicts if v.attempt == call.attempt and call.call_index in v.cited_calls]

    def labels_on(self, call: Row) -> list[Row]:
        return [
            one for one in self.labels if (one.attempt, one.call_index) == (call.attempt, call.call_index)
        ]


def summary(database: Database, trial_id: int) -> Row:
    if not (found := fetch(database, "SELECT * FROM results.trials WHERE trial_id = :id", id=trial_id)):
        raise Missing(f"there is no trial {trial_id}")
    return found[0]


def trial(database: Database, trial_id: int, page: int = 1) -> Trial:
    """With the evidence and verdicts of the graders that count now."""

    def of_trial(view: str, condition: str, order: str) -> list[Row]:
        query = f"SELECT * FROM results.{view} WHERE trial_id = :id AND {condition} ORDER BY {order}"
        return fetch(database, query, id=trial_id)

    row = summary(database, trial_id)
    attempts = fetch(database, _ATTEMPTS, id=trial_id)
    pages = max([1, *(-(-attempt.calls // CALLS) for attempt in attempts)])
    if page > pages:
        raise Missing(f"trial {trial_id} ends at page {pages}")
    first, last = (page - 1) * CALLS, page * CALLS - 1
    span = {"id": trial_id, "first": first, "last": last}
    reaching = [attempt.attempt for attempt in attempts if attempt.calls > first]
    exceeding = [attempt.attempt for attempt in attempts if attempt.calls > last + 1]
    steps = fetch(database, _MESSAGES, reaching=reaching, exceeding=exceeding, **span)
    steps += fetch(database, _CALLS, clip=CLIP + 1, **span)
    return Trial(
        row,
        frozen_task(database, row.task_hash) if row.task_hash else None,
        attempts,
        sorted(steps, key=lambda step: (step.attempt, step.message_index)),
        of_trial("evidence", "current", "attempt, first_call, event_index"),
        of_trial("verdicts", "current", "attempt, created_at"),
        of_trial("labels", "true", "labeller, attempt, call_index"),
        pages,
    )


def whole_call(database: Database, trial_id: int, attempt: int, index: int) -> Row:
    query = "SELECT * FROM results.tool_calls WHERE (trial_id, attempt, call_index) = (:id, :attempt, :index)"
    if not (found := fetch(database, query, id=trial_id, attempt=attempt, index=index)):
        raise Missing(f"trial {trial_id} has no call {index} in attempt {attempt}")
    return found[0]
