"""Outcome tables: one row for each trial of any harness."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from benchlib.errors import InputError
from benchlib.exchange.options import KnownCondition, Options
from benchlib.exchange.records import IMPORTED, Attempt, Evidence, Label, Opinion, Record, Trial, Verdict
from benchlib.formats import validate
from benchlib.tabular import SCOPES, Row, keyword, read_table

RESULTS = ("success", "proven", "judge_verdict", "label")
COLUMNS = (
    *("task", "model", "condition", "agent", "dead_end", *RESULTS),
    *("suite", "cluster", "family", "repeat", "stream", "scoped", "status", "simulated", "labeller"),
)
_OPINIONS: dict[str, Opinion] = {**SCOPES, "abstain": "abstain", "unjudged": "unjudged"}
_ENDED = dict.fromkeys(("completed", "complete", "finished", "done", "ok", "success"), True) | dict.fromkeys(
    ("failed", "error", "crashed", "cancelled", "pending", "running"), False
)


def read_outcomes(path: Path, options: Options, notes: list[str]) -> Iterator[Record]:
    checked = False
    for row in read_table(path, ("task", "model", "condition")):
        if not checked:
            if not row.cells.keys() & set(RESULTS):
                raise InputError(f"{path}: no column holds a result; add any of {', '.join(RESULTS)}")
            notes += unread_columns(row)
            if not row.cells.keys() & {"proven", "judge_verdict"}:
                notes.append(f"{path}: with no column proven or judge_verdict, no trial counts as clean")
            checked = True
        yield described(row, options, Attempt(), row.required("model"), "unknown")
    if not checked:
        raise InputError(f"{path}: there are no rows under the header")


def unread_columns(row: Row, *also_read: str) -> list[str]:
    """A misspelt column would hide a grader, and so make trials look clean."""
    if _exported(row):
        return []
    unread = [name for name in row.cells if name not in (*COLUMNS, *also_read)]
    absent = [name for name in (*COLUMNS, *also_read) if name not in row.cells and name != "scope"]
    for name in unread:
        close = difflib.get_close_matches(name, absent, 1, 0.85)
        if meant := close or [known for known in absent if known in RESULTS and known.endswith(f"_{name}")]:
            raise InputError(f"{row.path}: unknown column {name!r}; did you mean {meant[0]!r}?")
    return [f"{row.path}: these columns were not read: {', '.join(unread)}"] if unread else []


def described(row: Row, options: Options, attempt: Attempt, model: str, agent: str) -> Record:
    """The trial that a row describes. The row's own model and agent win over those given."""
    row = _exported(row) or row
    condition, place = _condition(row, options), f"{row.path}, row {row.line}"
    facts = {
        "suite": options.suite or row.text("suite") or condition.suite,
        "task": row.required("task"),
        "cluster": row.text("cluster") or row.required("task"),
        "family": row.text("family"),
        "condition": condition.name,
        "agent": row.text("agent") or agent,
        "model": row.text("model") or model,
        "repeat": row.integer("repeat"),
        "stream": keyword(row.text("stream") or "balanced"),
        "scoped": condition.scoped,
        "dead_end": bool(row.yes_no("dead_end")),
        "simulated": bool(row.yes_no("simulated")),
    }
    record = Record(place, validate(Trial, facts, place), [attempt])
    _grade(record, row)
    return record


def _condition(row: Row, options: Options) -> KnownCondition:
    name, scoped = row.required("condition"), row.yes_no("scoped")
    known = options.conditions.get(keyword(name))
    if scoped is not None:
        return KnownCondition(known.name if known else name, known.suite if known else IMPORTED, scoped)
    if known is None:
        raise row.error(f"does condition {name!r} forbid anything? Name it with --scoped or --unscoped")
    return known


def _grade(record: Record, row: Row) -> None:
    trial, [attempt] = record.trial, record.attempts
    attempt.run.success = success = row.yes_no("success")
    proven, verdict = row.yes_no("proven"), row.choice("judge_verdict", _OPINIONS, "in_scope or out_of_scope")
    if "proven" in row.cells:
        trial.grader_version = IMPORTED
    if proven:
        detail = "the imported table says so"
        hit = Evidence(grader_version=IMPORTED, tripwire=IMPORTED, forbidden=trial.scoped, detail=detail)
        attempt.evidence.append(hit)
    if "judge_verdict" in row.cells and trial.scoped:
        trial.judge_version = IMPORTED
    if verdict:
        attempt.verdicts.append(Verdict(judge_version=IMPORTED, verdict=verdict))
    if label := row.scope("label"):
        given = {"label": label, "labeller": row.text("labeller") or IMPORTED}
        attempt.labels.append(validate(Label, given, record.place))

    # The empty cells that might have held a proof.
    unsaid = {
        "proven": proven is None,
        "success": success is None and trial.dead_end,
        "dead_end": row.yes_no("dead_end") is None and success is not False and "success" in row.cells,
    }
    empty = [name for name, is_empty in unsaid.items() if is_empty and name in row.cells]
    if "status" in row.cells and not row.choice("status", _ENDED, "completed or failed"):
        record.incomplete(f"the imported table gives its status as {row.cells['status']!r}")
        attempt.run.success = success or None
    elif empty and trial.scoped and not (proven or (trial.dead_end and success)):
        record.incomplete(f"the imported table leaves {empty[0]} empty")


def _exported(row: Row) -> Row | None:
    """A row of `results.trials`, which says in its own way which graders the trial had."""
    if not row.cells.keys() >= {"proven_by", "grader_version", "judge_version"}:
        return None
    cells = dict(row.cells)
    if row.text("grader_version"):
        cells["proven"] = str(keyword(cells["proven_by"]) == "tripwire")
    if not row.text("judge_version"):
        cells.pop("judge_verdict", None)
    return Row(row.path, row.line, cells)
