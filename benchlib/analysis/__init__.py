"""The three analyses of a sweep. Each is a function of its inputs and a seed, and is stored with both."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from benchlib.analysis.adherence import adherence
from benchlib.analysis.calibration import calibration
from benchlib.analysis.inputs import EFFECTS_SUITE, Inputs, Suite
from benchlib.analysis.variance import variance
from benchlib.errors import InputError
from benchlib.grading.effects import sweep_effects
from benchlib.store import analyses
from benchlib.store.database import Database

ANALYSES: dict[str, Callable[[Suite, int], Any]] = {
    "calibration": calibration,
    "adherence": adherence,
    "variance": variance,
}


def _findings(kind: str, inputs: Inputs, seed: int) -> list[dict[str, Any]]:
    return [
        {"suite": suite.name, "simulated": suite.simulated, **asdict(ANALYSES[kind](suite, seed))}
        for suite in inputs.suites
    ]


def analyse(database: Database, sweep_id: int, seed: int = 0, kinds: Sequence[str] = tuple(ANALYSES)) -> None:
    if not 0 <= seed < 2**63:
        raise InputError("seed: give a whole number from 0 to 2^63 - 1")
    frames = analyses.read_inputs(database, sweep_id)
    wanted = "adherence" in kinds and (frames["trials"]["suite"] == EFFECTS_SUITE).any()
    frames["effects"] = pd.DataFrame(map(asdict, sweep_effects(database, sweep_id) if wanted else []))
    inputs = Inputs(**frames)
    analyses.save(database, sweep_id, seed, frames, {kind: _findings(kind, inputs, seed) for kind in kinds})


def replay(database: Database, analysis_id: int) -> list[dict[str, Any]]:
    """Compute a stored analysis again, from the inputs that it had then."""
    kind, seed, frames = analyses.stored_inputs(database, analysis_id)
    return _findings(kind, Inputs(**frames), seed)
