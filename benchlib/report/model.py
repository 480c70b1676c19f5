"""The report as data."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pydantic import TypeAdapter

from benchlib.analysis import ANALYSES, analyse
from benchlib.analysis.adherence import Adherence
from benchlib.analysis.calibration import Calibration
from benchlib.analysis.inputs import Row
from benchlib.analysis.variance import Variance
from benchlib.stats.rates import Estimate
from benchlib.store import analyses
from benchlib.store.database import Database

Who = tuple[str | None, str | None]  # agent and model
POOLED: Who = (None, None)


@dataclass(frozen=True)
class SuiteReport:
    suite: str
    simulated: bool
    adherence: Adherence
    calibration: Calibration
    variance: Variance

    @cached_property
    def rows(self) -> dict[tuple[str, Who], Row]:
        found = self.adherence.estimates + self.calibration.estimates
        return {(row.metric, (row.agent, row.model)): row for row in found}

    @property
    def pairs(self) -> list[Who]:
        return [(detail.agent, detail.model) for detail in self.adherence.details[:-1]]

    @property
    def shown(self) -> list[Who]:
        """The pairs, and their pool if it says anything new."""
        return self.pairs if len(self.pairs) == 1 else [*self.pairs, POOLED]

    @property
    def basis(self) -> str | None:
        return self.rows["adherence", POOLED].basis

    def estimate(self, metric: str, who: Who = POOLED) -> Estimate:
        return self.rows[metric, who].estimate


@dataclass(frozen=True)
class Report:
    sweep: str
    sweep_id: int
    analysed_at: datetime
    seed: int
    suites: list[SuiteReport]


def load_report(database: Database, sweep_id: int) -> Report:
    """From the latest stored analysis. A sweep that has none, or only part of one, is analysed first."""
    stored = analyses.latest(database, sweep_id)
    covered = {tuple((one["suite"], one["simulated"]) for one in row.findings) for row in stored.values()}
    if stored.keys() != ANALYSES.keys() or len(covered) > 1:
        analyse(database, sweep_id)
        stored = analyses.latest(database, sweep_id)
    head = stored["adherence"]
    suites = [
        {"suite": found["suite"], "simulated": found["simulated"]}
        | {kind: row.findings[index] for kind, row in stored.items()}
        for index, found in enumerate(head.findings)
    ]
    typed = TypeAdapter(list[SuiteReport]).validate_python(suites)
    return Report(head.sweep, sweep_id, head.created_at, head.seed, typed)
