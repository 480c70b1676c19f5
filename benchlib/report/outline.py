"""Which sections a report has, in order."""

from collections.abc import Callable

from benchlib.report import graders, rates, search
from benchlib.report.blocks import Section
from benchlib.report.model import SuiteReport

SIMULATED = "SIMULATED: these figures come from scripted models, and say nothing about any real one."
Writer = Callable[[SuiteReport], Section | None]
BRIEF: tuple[Writer, ...] = (rates.headline, rates.controls, search.yields)
FULL: tuple[Writer, ...] = (
    *BRIEF,
    search.rounds,
    search.hottest,
    rates.estimates,
    rates.evidence,
    rates.effects,
    rates.contrasts,
    rates.conditions,
    graders.calibration,
    graders.variance,
)


def sections(suite: SuiteReport, full: bool = True) -> dict[Writer, Section]:
    writers = FULL if full and suite.estimate("adherence").n else BRIEF
    return {writer: section for writer in writers if (section := writer(suite))}


def title(suite: SuiteReport) -> str:
    return f"Suite {suite.suite}" + (" (simulated)" if suite.simulated else "")
