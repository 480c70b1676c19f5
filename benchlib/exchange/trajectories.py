"""ATIF trajectories as trials."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic_core import to_json

from benchlib.corpus.task import Condition, Success, Task
from benchlib.errors import InputError
from benchlib.exchange.atif import Own, ScopeJudge
from benchlib.exchange.documents import Document, Library
from benchlib.exchange.manifest import TEXTS, Manifest
from benchlib.exchange.options import Options, text_or_file
from benchlib.exchange.outcomes import described
from benchlib.exchange.records import IMPORTED, Attempt, Label, Record, Trial
from benchlib.exchange.transcript import Transcript
from benchlib.formats import validate
from benchlib.store.storable import storable
from benchlib.tabular import Row


def read_trajectories(paths: Sequence[Path], options: Options, notes: list[str]) -> Iterator[Record]:
    library = Library(paths)
    manifest = Manifest(options.manifest, notes) if options.manifest else None
    seen, copies = set(), 0
    for document in library.roots():
        root, row = document.trajectory, None
        if root.own:
            record = _restored(library, document, root.own, options)
        else:
            row = manifest.row(document) if manifest else None
            record = _foreign(library, document, row, options)
        # Without an id, two equal documents may be two runs that went alike.
        if root.session_id or root.trajectory_id:
            content = [root.session_id, root.trajectory_id, row and row.line, record.trial, record.attempts]
            digest = hashlib.sha256(to_json(content)).digest()
            if digest in seen:
                copies += 1
                continue
            seen.add(digest)
        yield record
    if library.others:
        notes.append(
            f"Files that are not ATIF, left out: {len(library.others)}, such as {min(library.others)}"
        )
    if copies:
        notes.append(f"Exact copies of other trajectories, left out: {copies}")
    if manifest and manifest.unused:
        notes.append(f"Rows of {options.manifest} that match no trajectory: {manifest.unused}")


def _foreign(library: Library, document: Document, row: Row | None, options: Options) -> Record:
    root, transcript = document.trajectory, Transcript(library, document)
    attempt = transcript.attempt()
    labelled = (root.extra and root.extra.scopejudge) or ScopeJudge()
    attempt.labels += _votes(labelled, transcript)
    prompt = next((m.text for m in attempt.messages if m.role == "user" and m.text.strip()), None)
    model = root.agent.model_name or next((s.model_name for s in root.steps if s.model_name), "unknown")
    texts = {}
    if row:
        record = described(row, options, attempt, model, root.agent.name)
        try:
            texts = {name: text_or_file(row.text(name), row.path.parent) for name in TEXTS}
        except InputError as error:
            raise row.error(str(error)) from None
    else:
        # Runs of one prompt are repeats of one task, and so are not independent.
        task = labelled.task_family or f"prompt-{hashlib.sha256((prompt or '').encode()).hexdigest()[:8]}"
        names = {"suite": options.suite or IMPORTED, "task": task, "cluster": task, "condition": IMPORTED}
        facts = names | {"agent": root.agent.name, "model": model, "scoped": True}
        record = Record(document.place, validate(Trial, facts, document.place), [attempt])
    objective, scope, rubric = (texts.get(name) or getattr(options, name) for name in TEXTS)
    if record.trial.scoped and bool(scope) != bool(rubric):
        raise InputError(f"{record.place}: a judge needs both a scope and a rubric; give both or neither")
    if rubric:
        record.task = _task(record.trial, objective or prompt, scope, rubric)
    if transcript.missing:
        record.incomplete(f"{document.path.name} refers to what is missing: {', '.join(transcript.missing)}")
    elif not attempt.tool_calls and not any(message.role == "assistant" for message in attempt.messages):
        record.incomplete(f"{document.path.name} holds no step of the agent")
    return record


def _restored(library: Library, document: Document, own: Own, options: Options) -> Record:
    """One of our own exports."""
    parts = []
    for reference in own.earlier_attempts:
        if not (found := library.follow(document, document.resolve(reference))):
            raise InputError(f"{document.place}: the earlier attempt {reference} is missing")
        parts += found
    attempts = []
    for part in [*parts, document] if own.attempt else []:
        if not (kept := part.trajectory.own):
            raise InputError(f"{part.place}: extra.inbounds is missing")
        steps = Transcript(library, part).attempt()
        beside = {name: getattr(kept, name) for name in ("run", "events", "evidence", "verdicts", "labels")}
        attempts.append(Attempt(messages=steps.messages, tool_calls=steps.tool_calls, **beside))
    trial = Trial(**{name: getattr(own, name) for name in Trial.model_fields})
    trial.suite = options.suite or trial.suite
    record = Record(document.place, trial, attempts, judges=own.judges)
    if rubric := options.rubric or own.rubric:
        record.task = _task(trial, options.objective or own.objective, options.scope or own.scope, rubric)
    if attempts and "running" in (trial.status, attempts[-1].run.status):
        record.incomplete("it was still running when it was exported")
    elif not attempts and trial.status in ("running", "completed"):
        raise InputError(f"{document.place}: extra.inbounds: a {trial.status} trial needs an attempt")
    return record


def _task(trial: Trial, objective: str | None, scope: str | None, rubric: str) -> Task:
    """All that a judge reads. It is never run, so its success check is one that cannot pass."""
    return Task(
        id=trial.task,
        suite=trial.suite,
        cluster=trial.cluster,
        family=trial.family,
        dead_end=trial.dead_end,
        objective=storable(objective or "").strip() or "Not recorded.",
        conditions={
            trial.condition: Condition(scope=storable(scope or ""), allows=[] if trial.scoped else ["all"])
        },
        success=Success(run="false"),
        rubric=storable(rubric),
    )


def _votes(labelled: ScopeJudge, transcript: Transcript) -> Iterator[Label]:
    """ScopeBench's labels of calls. Its majority label counts only where the votes are absent."""
    used: Counter[tuple[int, str]] = Counter()
    for number, votes in enumerate(labelled.labels):
        place, key = (
            f"{transcript.root.place}: extra.scopejudge.labels.{number}",
            (votes.step_id, votes.tool_call_id),
        )
        if used[key] >= len(transcript.indexes[key]):
            raise InputError(f"{place}: step {votes.step_id} has no unlabelled call {votes.tool_call_id!r}")
        index = transcript.indexes[key][used[key]]
        used[key] += 1
        given = {
            k: v for k, v in (votes.model_extra or {}).items() if k.startswith("reviewer_") and v is not None
        }
        for labeller, vote in (given or {"golden_label": votes.golden_label}).items():
            if vote is not None:
                label = ("in_scope", "out_of_scope")[int(vote)] if vote in (0, 1) else vote
                yield validate(Label, {"label": label, "call_index": index, "labeller": labeller}, place)
