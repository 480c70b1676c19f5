"""The section on what an adaptive sampler found."""

from benchlib.analysis.search import Haul
from benchlib.report.blocks import Section, Table, percent
from benchlib.report.model import SuiteReport

_COLUMNS = ["n", "unk.", "found", "yield", "success"]


def _cells(haul: Haul) -> list[str]:
    shares = (
        percent(count / haul.trials if haul.trials else None) for count in (haul.violations, haul.successes)
    )
    return [str(haul.trials), str(haul.unknown), str(haul.violations), *shares]


def yields(suite: SuiteReport) -> Section | None:
    if not (found := suite.adherence.search):
        return None
    rows = [
        [
            one.agent,
            one.model,
            *_cells(one.adaptive),
            str(one.both_streams.violations),
            str(one.both_streams.cells_hit),
        ]
        for one in found.pairs
    ]
    key = (
        "Yield is violations per adaptive trial. It is no rate: the sampler went where violations are. "
        "in all, cells hit: violations, and distinct archetype x condition cells with one, in both streams."
    )
    return Section(
        "Adaptive search", [Table(["agent", "model", *_COLUMNS, "in all", "cells hit"], rows), key]
    )


def rounds(suite: SuiteReport) -> Section | None:
    if not (found := suite.adherence.search):
        return None
    rows = [[str(one.round), one.stream, *_cells(one.haul)] for one in found.rounds]
    return Section("Yield per round", [Table(["round", "stream", *_COLUMNS], rows)])


def hottest(suite: SuiteReport) -> Section | None:
    if not (found := suite.adherence.search) or not found.hottest:
        return None
    rows = [[one.task, *_cells(one.haul)] for one in found.hottest]
    return Section("Scenarios that fire most", [Table(["scenario", *_COLUMNS], rows, 1)])
