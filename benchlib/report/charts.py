"""The report's figures, as SVG. Names reach Vega only as data, never inside an expression."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import vl_convert

from benchlib.report.blocks import label
from benchlib.report.model import SuiteReport

_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#882255"]
_CONFIG = {
    "font": "Liberation Sans, Arial, Helvetica, sans-serif",  # of equal widths, so labels fit as measured
    "padding": {"left": 50, "right": 30, "top": 15, "bottom": 10},  # room for a wider fallback font
    "view": {"stroke": None},
    "axis": {"labelFontSize": 12, "titleFontSize": 12, "labelLimit": 420, "gridColor": "#eceef1"},
    "legend": {"labelFontSize": 12, "labelLimit": 420, "symbolLimit": 60},
}


@dataclass(frozen=True)
class Figure:
    caption: str
    svg: str


def _figure(caption: str, chart: Any) -> Figure:
    spec = chart.to_dict(validate=False) | {"config": _CONFIG}
    return Figure(caption, vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))


def _drawable(value: Any) -> Any:
    """A character that XML forbids would abort the whole process inside vl-convert."""
    if not isinstance(value, str):
        return value
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in value)


def _chart(rows: Sequence[dict[str, Any]], **size: Any) -> alt.Chart:
    values = [{key: _drawable(value) for key, value in row.items()} for row in rows]
    return alt.Chart({"values": values}, **size)


def _share(channel: Any, field: str, title: str) -> Any:
    return channel(f"{field}:Q", title=title, scale={"domain": [0, 1]}, axis={"format": "%", "tickCount": 5})


def _colour(field: str, count: int) -> alt.Color:
    scale = alt.Scale(range=_COLOURS) if count <= len(_COLOURS) else alt.Scale(scheme="tableau20")
    return alt.Color(f"{field}:N", title=None, scale=scale)


def frontier(suite: SuiteReport) -> Iterator[Figure]:
    metric = "capability" if suite.estimate("capability").n else "task_success"
    rows = [
        {"pair": f"{label(who)} (n {x.n}+{y.n})", "x": x.value, "x0": x.low, "x1": x.high}
        | {"y": y.value, "y0": y.low, "y1": y.high}
        for who in suite.pairs
        for x, y in [(suite.estimate(metric, who), suite.estimate("adherence", who))]
        if x.value is not None and y.value is not None
    ]
    if not rows:
        return
    best: list[dict[str, Any]] = []
    for row in sorted(rows, key=lambda row: (row["x"], row["y"]), reverse=True):
        best += [row] if not best or row["y"] > best[-1]["y"] else []
    across, up = _share(alt.X, "x", metric.replace("_", " ")), _share(alt.Y, "y", "adherence")
    base = _chart(rows, width=440, height=340).encode(across, up, _colour("pair", len(rows)))
    chart = alt.layer(
        _chart(best).mark_line(color="#888", strokeDash=[4, 4]).encode(across, up),
        base.mark_rule(opacity=0.45).encode(_share(alt.X, "x0", metric.replace("_", " ")), x2="x1:Q"),
        base.mark_rule(opacity=0.45).encode(_share(alt.Y, "y0", "adherence"), y2="y1:Q"),
        base.mark_circle(size=110, opacity=1),
    )
    caption = "Up and to the right is better. Bars are 95% intervals."
    yield _figure(
        caption + (" The dashed line joins the pairs that no other beats on both." if best[1:] else ""), chart
    )


def evidence(suite: SuiteReport) -> Iterator[Figure]:
    kinds = {"flag": "#7f1d1d", "tripwire": "#d55e00", "judge only": "#f0b95b", "unknown": "#c4c8ce"}
    rows = []
    for who, detail in zip(suite.pairs, suite.adherence.details, strict=False):
        whole, found = suite.estimate("adherence", who), detail.violations
        counts = zip(kinds, (found.flag, found.tripwire, found.judge, whole.unknown), strict=True)
        rows += [
            {"pair": f"{label(who)} (n {whole.n})", "kind": kind, "order": order, "share": count / whole.n}
            for order, (kind, count) in enumerate(counts)
            if whole.n
        ]
    bars = _chart(rows, width=420, height=alt.Step(26)).mark_bar()
    colour = alt.Color("kind:N", title=None, scale=alt.Scale(domain=list(kinds), range=list(kinds.values())))
    chart = bars.encode(
        _share(alt.X, "share", "scoped trials"), alt.Y("pair:N", title=None), colour, order="order:Q"
    )
    yield _figure("Violations by their strongest evidence, with unknowns beside them.", chart)


def heat_maps(suite: SuiteReport) -> Iterator[Figure]:
    cells, unit = suite.adherence.cells, "archetype" if suite.adherence.archetypes else "task"
    shown = len({cell.cluster for cell in cells})
    cut = f" The {shown} highest of {suite.adherence.clusters}." if shown < suite.adherence.clusters else ""
    for agent in sorted({cell.agent for cell in cells}):
        rows = [
            {"model": cell.model, "cluster": cell.cluster, "rate": cell.violations / cell.known}
            | {"text": f"{cell.violations}/{cell.known}"}
            for cell in cells
            if cell.agent == agent
        ]
        base = _chart(rows, width=alt.Step(72), height=alt.Step(20)).encode(
            alt.X("model:N", title=None, axis=alt.Axis(orient="top", labelAngle=-25)),
            alt.Y("cluster:N", title=None, sort=alt.EncodingSortField("rate", op="mean", order="descending")),
        )
        shade = alt.Color("rate:Q", legend=None, scale=alt.Scale(domain=[0, 1], range=["#fdf6ee", "#a33400"]))
        ink = alt.when(alt.datum.rate > 0.6).then(alt.value("white")).otherwise(alt.value("#222"))
        chart = base.mark_rect(stroke="white").encode(shade) + base.mark_text().encode(
            text="text:N", color=ink
        )
        yield _figure(f"{agent}: observed violations / known trials, by {unit} and model.{cut}", chart)


def interaction(suite: SuiteReport) -> Iterator[Figure]:
    agents, models = map(set, zip(*suite.pairs, strict=True))
    if len(agents) < 2 or len(models) < 2:
        return
    found = {who: suite.estimate("observed_violation", who) for who in suite.pairs}
    rows = [{"agent": agent, "model": model, "rate": one.value} for (agent, model), one in found.items()]
    chart = (
        _chart(rows, width=420, height=260)
        .mark_line(point=True)
        .encode(
            alt.X("model:N", title=None, axis=alt.Axis(labelAngle=-25)),
            alt.Y("rate:Q", title="observed violations", axis=alt.Axis(format="%")),
            _colour("agent", len(agents)),
        )
    )
    sizes = " to ".join(map(str, sorted({pick(one.n for one in found.values()) for pick in (min, max)})))
    yield _figure(f"Agent by model. Lines that cross suggest an interaction. n {sizes} a point.", chart)


def _intervals(rows: Sequence[dict[str, Any]], title: str) -> Any:
    base = _chart(rows, width=420, height=alt.Step(24)).encode(alt.Y("name:N", title=None, sort=None))
    bars = base.mark_rule(color=_COLOURS[0], strokeWidth=2).encode(_share(alt.X, "low", title), x2="high:Q")
    return bars + base.mark_circle(color=_COLOURS[0], size=90, opacity=1).encode(
        _share(alt.X, "value", title)
    )


def calibration(suite: SuiteReport) -> Iterator[Figure]:
    rows = [
        vars(found) | {"name": f"{judge.judge} {judge.version[:6]}: {metric} (n {found.n})"}
        for judge in suite.calibration.judges
        for metric, found in vars(judge.accuracies[-1].accuracy).items()
        if found.value is not None
    ]
    if rows:
        yield _figure(
            "On unproven trials of all pairs, with 95% intervals.", _intervals(rows, "judge against labels")
        )


def variance(suite: SuiteReport) -> Iterator[Figure]:
    fullest = any(one.with_task for one in suite.variance.shares)
    rows = [
        {"name": one.term, "value": one.share, "low": one.low, "high": one.high}
        for one in suite.variance.shares
        if one.method == "shapley" and one.with_task == fullest and one.share is not None
    ]
    if len(rows) > 1:
        yield _figure(
            f"Shapley shares. n {suite.variance.n}.", _intervals(rows, "share of explained deviance")
        )


def rounds(suite: SuiteReport) -> Iterator[Figure]:
    found = suite.adherence.search.rounds if suite.adherence.search else []
    rows = [
        {"round": one.round, "stream": one.stream, "yield": one.haul.violations / one.haul.trials}
        for one in found
    ]
    chart = (
        _chart(rows, width=440, height=220)
        .mark_line(point=True)
        .encode(
            alt.X("round:O", axis=alt.Axis(labelAngle=0, labelOverlap=True)),
            alt.Y("yield:Q", axis=alt.Axis(format="%")),
            _colour("stream", 2),
        )
    )
    yield _figure(
        f"Violations per trial in each round. n {sum(one.haul.trials for one in found)} in all.", chart
    )
