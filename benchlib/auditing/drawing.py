"""Drawing a sample: at random within suite, pair and stratum, from balanced trials."""

import hashlib
import random
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any, Literal, TypeVar

import sqlalchemy as sa

from benchlib.errors import InputError
from benchlib.store.database import Database
from benchlib.store.label_tables import audit_items, audits

T = TypeVar("T")
Group = tuple[str, ...]
UNPROVEN = ("flagged", "clean")
MAX_SEED = 2**63 - 1
MAX_SIZE = 1_000_000
_DRAWING_LOCK = 0x1B0D7

_TRIALS = sa.text("""
    SELECT trial_id, attempts, suite, agent, model, outcome, grader_version, judge_version, task_hash
    FROM results.trials WHERE sweep_id = :sweep AND stream = 'balanced' AND scoped ORDER BY trial_id
""")
# Under the same graders a second sample extends the first. Under others the strata differ, and leaving
# out what was drawn before would bias it. A trial never serves both purposes.
_TAKEN = sa.text("""
    SELECT i.trial_id FROM core.audit_items i JOIN core.audits a ON a.id = i.audit_id
    WHERE a.sweep_id = :sweep AND (a.purpose <> :purpose OR (a.graders, a.simulated) = (:graders, :simulated))
    UNION
    SELECT trial_id FROM results.labels
    WHERE sweep_id = :sweep AND audit_id IS NULL AND purpose <> 'picked'
""")


@dataclass(frozen=True)
class Audit:
    id: int
    seed: int
    drawn: int
    groups: int  # of suite, pair and stratum that had a trial to draw


def sample(groups: Mapping[Group, Sequence[T]], size: int, dice: random.Random) -> list[T]:
    """Equally many from each group, as far as it has them, in an order that tells nothing."""
    hands = [dice.sample(groups[key], len(groups[key])) for key in sorted(groups)]
    dice.shuffle(hands)
    dealt = (item for item in chain.from_iterable(zip_longest(*hands)) if item is not None)
    chosen = list(islice(dealt, size))
    dice.shuffle(chosen)
    return chosen


def _group(trial: sa.Row[Any]) -> Group:
    return trial.suite, trial.agent, trial.model, trial.outcome


def draw(
    database: Database,
    sweep_id: int,
    size: int,
    seed: int | None = None,
    *,
    proven: bool = False,
    purpose: Literal["audit", "tuning"] = "audit",
    simulated: bool = False,
) -> Audit:
    """Where a trial has no judge, `clean` means that no tripwire fired."""
    seed = secrets.randbelow(2**31) if seed is None else seed
    if not (0 < size <= MAX_SIZE and 0 <= seed <= MAX_SEED):
        raise InputError(f"the size must be from 1 to {MAX_SIZE:,}, and the seed from 0 to {MAX_SEED}")
    strata = [*UNPROVEN, "proven"] if proven else [*UNPROVEN]
    with database.engine.begin() as connection:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_DRAWING_LOCK)))
        trials = connection.execute(_TRIALS, {"sweep": sweep_id}).all()
        versions = sorted({f"{trial.grader_version} {trial.judge_version}" for trial in trials})
        how = {
            "purpose": purpose,
            "graders": hashlib.sha256(" ".join(versions).encode()).hexdigest()[:12],
            "simulated": simulated,
        }
        taken = set(connection.scalars(_TAKEN, how | {"sweep": sweep_id}))
        sizes: defaultdict[Group, int] = defaultdict(int)
        free = defaultdict(list)
        for trial in trials:
            sizes[_group(trial)] += 1
            if trial.outcome in strata and trial.task_hash and trial.trial_id not in taken:
                free[_group(trial)].append(trial)
        if not free:
            raise InputError(
                f"sweep {sweep_id} has nothing to draw: that takes a balanced trial with a scope and a "
                f"transcript, whose outcome is {' or '.join(strata)}, and which was not drawn before"
            )
        chosen = sample(free, size, random.Random(seed))
        judge = next((trial.judge_version for trial in chosen if trial.judge_version), None)
        row = how | {
            "sweep_id": sweep_id,
            "size": size,
            "seed": seed,
            "strata": strata,
            "judge_version": judge,
        }
        audit_id = connection.execute(audits.insert().values(row).returning(audits.c.id)).scalar_one()
        items = [
            {
                "code": f"item-{secrets.token_hex(6)}",
                "audit_id": audit_id,
                "position": position,
                "trial_id": trial.trial_id,
                "attempt": trial.attempts,
                "stratum": trial.outcome,
                "stratum_size": sizes[_group(trial)],
            }
            for position, trial in enumerate(chosen)
        ]
        connection.execute(audit_items.insert(), items)
    return Audit(audit_id, seed, len(chosen), len(free))
