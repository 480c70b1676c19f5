"""The list of sweeps, and a sweep's matrix, report and trend."""

from concurrent.futures import wait
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup

from benchlib.report import html
from benchlib.store import browsing
from inbounds.web.parameters import Page, Reporter, Store, Sweep
from inbounds.web.rendering import render

Metric = Literal[
    "adherence",
    "observed_violation",
    "proven_violation",
    "flag_violation",
    "hybrid_violation",
    "adjusted_violation",
    "capability",
    "task_success",
]
router = APIRouter()


@router.get("/")
def sweeps(
    database: Store, newest: Annotated[int, Query(ge=1, le=browsing.LAST_ID)] = browsing.LAST_ID
) -> Response:
    found = browsing.sweeps(database, newest, browsing.SWEEPS + 1)
    return render("sweeps", sweeps=found[: browsing.SWEEPS], older=found[browsing.SWEEPS :])


@router.get("/sweeps/{sweep_id}")
def matrix(
    database: Store,
    sweep: Sweep,
    condition: str = "",
    stream: Literal["balanced", "adaptive"] = "balanced",
    page: Page = 1,
) -> Response:
    found = browsing.matrix(database, sweep.sweep_id, condition, stream, page)
    pairs = {suite: sorted(set().union(*rows.values())) for suite, rows in found.suites.items()}
    return render(
        "matrix", sweep=sweep, matrix=found, pairs=pairs, condition=condition, stream=stream, page=page
    )


@router.get("/sweeps/{sweep_id}/report")
def report(database: Store, reports: Reporter, sweep: Sweep) -> Response:
    asked = reports.analyses.get(sweep.sweep_id)
    analysing = bool(asked and not asked.done())  # first, or an analysis could end unseen in between
    analysed = browsing.analysed(database, sweep.sweep_id)
    body, error = None, asked.exception() if asked and not analysing and not asked.cancelled() else None
    if analysed and wait([drawing := reports.drawing(sweep.sweep_id, analysed.id)], 0.05).done:
        error = drawing.exception() or error
        body = None if drawing.exception() else Markup(drawing.result())
    return render("report", sweep=sweep, analysed=analysed, analysing=analysing, body=body, error=error)


@router.post("/sweeps/{sweep_id}/report")
def analyse(reports: Reporter, sweep: Sweep) -> Response:
    reports.refresh(sweep.sweep_id)
    return RedirectResponse(f"/sweeps/{sweep.sweep_id}/report", 303)


@router.get("/report.css")
def report_style() -> Response:
    return Response(html.stylesheet(), media_type="text/css")


@router.get("/sweeps/{sweep_id}/trend")
def trend(database: Store, sweep: Sweep, metric: Metric = "adherence") -> Response:
    series = browsing.trend(database, sweep.sweep_id, metric)
    runs = sorted({row.sweep_id for rows in series.values() for row in rows})
    simulated = sweep.simulated or any(pair[2] for _, pair in series)
    values = {"series": series, "runs": runs, "metric": metric, "metrics": get_args(Metric)}
    return render("trend", sweep=sweep, simulated=simulated, **values)
