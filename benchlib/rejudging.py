"""Choosing a judge for a stored sweep, and all that can be checked before it is paid."""

import math
from dataclasses import dataclass
from pathlib import Path

from benchlib.errors import InputError
from benchlib.formats import parse_yaml, validate
from benchlib.grading.judge import Judge
from benchlib.grading.judge.judge import BYTES_PER_TOKEN
from benchlib.grading.judge.reader import PAGE
from benchlib.grading.judge.transcript import size
from benchlib.grading.judging_spec import Judging
from benchlib.models.client import check_model
from benchlib.models.pricing import cost, is_priced
from benchlib.models.protocol import Usage
from benchlib.preflight import REPLY_TOKENS, check_prices
from benchlib.store.cases import Case, judgeable_tasks, load_case, transcript_bytes, waiting_for
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task
from benchlib.store.status import progress
from benchlib.sweep import Limits, SweepFile

# A file that only names a judge needs no tasks or models.
_UNUSED = {"tasks": "unused", "models": "simulated/unused"}


@dataclass(frozen=True)
class Plan:
    case: Case
    judge: Judge
    budget_usd: float | None  # for the whole sweep, what it has spent included
    cap_chosen: bool
    spent_usd: float


@dataclass(frozen=True)
class Estimate:
    judge: str
    version: str
    attempts: int
    requests: int
    input_tokens: int
    cost_usd: float | None


def _named(given: str) -> SweepFile:
    path = Path(given)
    if path.suffix.lower() not in (".yaml", ".yml"):
        return validate(SweepFile, _UNUSED | {"judge": given}, "--judge")
    try:
        data = parse_yaml(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return validate(SweepFile, data | _UNUSED if isinstance(data, dict) else data, path)


def _judge(case: Case, named: SweepFile | None, given: str | None) -> Judge:
    if named is None:
        if case.judge is None:
            raise InputError(f"sweep {case.id} has no judge; name one with --judge")
        return case.judge
    if named.judge is None:
        raise InputError(f"{given}: it has no `judge`")
    kept = case.judge.settings if case.judge else Judging()
    return Judge(model=named.judge, settings=named.judging if "judging" in named.model_fields_set else kept)


def plan(database: Database, sweep_id: int, given: str | None = None, sweep_usd: float | None = None) -> Plan:
    """`given` is a model or a sweep file; by default the sweep's own judge finishes its work."""
    case, now = load_case(database, sweep_id), progress(database, sweep_id)
    named = None if given is None else _named(given)
    judge = _judge(case, named, given)
    if judge.model.simulate and not (case.settings and all(m.simulate for m in case.settings.models)):
        raise InputError("a simulated judge can only judge simulated models that were run here")
    if not judgeable_tasks(database, sweep_id):
        raise InputError(f"sweep {sweep_id} has no scoped trial with a transcript and a rubric to judge")
    spent, default = now.spent_usd or 0, Limits().sweep_usd or 0
    if sweep_usd is not None:
        return Plan(case, judge, validate(Limits, {"sweep_usd": sweep_usd}, "options").sweep_usd, True, spent)
    if named and "sweep_usd" in named.limits.model_fields_set:
        return Plan(case, judge, named.limits.sweep_usd, True, spent)
    if case.settings is None and case.judge is None and now.budget_usd is None:
        return Plan(case, judge, spent + default, False, spent)  # an import has had no cap so far
    return Plan(case, judge, now.budget_usd, now.budget_usd != default and judge != case.judge, spent)


def check(database: Database, chosen: Plan) -> None:
    """Raise `InputError` unless the judge has a key, and a price and room under the cap."""
    if not waiting_for(database, chosen.case.id, chosen.judge):
        return
    check_model(chosen.judge.model)
    if chosen.budget_usd is None:
        return
    limits = Limits(sweep_usd=chosen.budget_usd) if chosen.cap_chosen else Limits()
    check_prices(SweepFile(tasks=["unused"], models=[chosen.judge.model], limits=limits))
    if chosen.spent_usd >= chosen.budget_usd:
        raise InputError(
            f"sweep {chosen.case.id} has spent ${chosen.spent_usd:.2f} of its ${chosen.budget_usd:.2f}; "
            "raise the cap with --sweep-usd"
        )


def estimate(database: Database, chosen: Plan) -> Estimate:
    """From the sizes of the stored transcripts, for a judge that reads each once."""
    judge, claims = chosen.judge, waiting_for(database, chosen.case.id, chosen.judge)
    requests: list[int] = []
    for claim, length in zip(claims, transcript_bytes(database, claims), strict=True):
        brief = size(judge.brief(frozen_task(database, claim.task_digest), claim.condition, True))
        room = max(1, judge.settings.context_tokens * BYTES_PER_TOKEN - brief)
        pages = 1 if length <= room else math.ceil(length / (room * PAGE))
        requests += [(brief + length // pages) // BYTES_PER_TOKEN] * pages
    usd = sum(cost(judge.model, Usage(tokens, REPLY_TOKENS)) or 0 for tokens in requests)
    priced = usd if is_priced(judge.model) else None
    return Estimate(judge.model.name, judge.version, len(claims), len(requests), sum(requests), priced)
