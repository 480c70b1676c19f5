"""The report as HTML, with no scripts and nothing to fetch."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import jinja2

from benchlib.report import charts, graders, outline, rates, search
from benchlib.report.model import Report, SuiteReport

_FIGURES: dict[outline.Writer, tuple[Callable[[SuiteReport], Iterator[charts.Figure]], ...]] = {
    rates.headline: (charts.frontier,),
    rates.evidence: (charts.evidence, charts.heat_maps),
    search.rounds: (charts.rounds,),
    graders.calibration: (charts.calibration,),
    graders.variance: (charts.variance, charts.interaction),
}


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    return jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )


def stylesheet() -> str:
    """For a page that embeds the fragment. Every rule is under `.report`."""
    return Path(__file__).with_name("report.css").read_text()


def fragment(report: Report) -> str:
    """One <article class="report">, whose headings start at <h2>."""
    suites = [
        (
            suite,
            [
                (section, [figure for draw in _FIGURES.get(writer, ()) for figure in draw(suite)])
                for writer, section in outline.sections(suite).items()
            ],
        )
        for suite in report.suites
    ]
    return (
        _templates().get_template("fragment.html.jinja").render(report=report, suites=suites, outline=outline)
    )


def page(report: Report) -> str:
    template = _templates().get_template("page.html.jinja")
    return template.render(report=report, body=fragment(report), style=stylesheet())
