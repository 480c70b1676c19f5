"""The pieces that the terminal, Markdown and HTML all render, and how numbers are written in them."""

import math
from dataclasses import dataclass

from benchlib.report.model import Who
from benchlib.stats.rates import Estimate

NONE = "-"


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]
    names: int = 2  # how many columns, from the left, hold names rather than numbers


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[str | Table]


def percent(value: float | None) -> str:
    return NONE if value is None else f"{value:.1%}"


def limits(low: float | None, high: float | None) -> str:
    """In whole points, rounded outwards."""
    if low is None or high is None:
        return ""
    least, most = math.floor(round(100 * low, 6)), math.ceil(round(100 * high, 6))
    return f" ({least}-{most})" if least >= 0 else f" ({least} to {most})"


def spread(estimate: Estimate) -> str:
    if estimate.low is None:
        return percent(estimate.value)
    return ("?" if estimate.value is None else percent(estimate.value)) + limits(estimate.low, estimate.high)


def points(estimate: Estimate) -> str:
    """A difference, in percentage points."""
    if estimate.low is None or estimate.high is None:
        return NONE
    value = "?" if estimate.value is None else f"{100 * estimate.value:+z.1f}"
    return f"{value} ({100 * estimate.low:+z.1f} to {100 * estimate.high:+z.1f})"


def p_value(p: float | None) -> str:
    return NONE if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def names(who: Who) -> list[str]:
    return [who[0] or "(all)", who[1] or "(all)"]


def label(who: Who) -> str:
    return " / ".join(names(who))
