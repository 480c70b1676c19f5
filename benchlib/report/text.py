"""The report for a terminal, and in Markdown."""

import re
import textwrap
from itertools import groupby

from benchlib.report.blocks import Table
from benchlib.report.model import Report
from benchlib.report.outline import SIMULATED, sections, title

WIDTH = 100
_MARKUP = re.compile(r"[\\`*_\[\]<>|&#~!$@]|:(?=//)|(?<=www)\.")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _aligned(table: Table) -> list[str]:
    lines = [[_one_line(cell) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    pads = [str.ljust if index < table.names else str.rjust for index in range(len(widths))]
    return [
        "  ".join(pad(cell, width) for pad, cell, width in zip(pads, line, widths, strict=True)).rstrip()
        for line in lines
    ]


def plain_block(block: str | Table) -> str:
    """Nothing is cut. A table that is too wide gives up its first column for headings."""
    if isinstance(block, str):
        return textwrap.fill(block, WIDTH, break_on_hyphens=False)
    lines = _aligned(block)
    if len(lines[1]) > WIDTH and block.names > 1:
        narrow = _aligned(Table(block.columns[1:], [row[1:] for row in block.rows], block.names - 1))
        lines = narrow[:2]
        for name, group in groupby(zip(block.rows, narrow[2:], strict=True), lambda both: both[0][0]):
            lines += [f"{block.columns[0]} {_one_line(name)}:", *(line for _, line in group)]
    return "\n".join(lines)


def plain(report: Report, full: bool = True) -> str:
    """Control characters in names are left for the caller to escape."""
    parts = []
    for suite in report.suites:
        heading = _one_line(title(suite))
        parts.append(f"{heading}\n{'=' * len(heading)}" + (f"\n{SIMULATED}" if suite.simulated else ""))
        for index, section in enumerate(sections(suite, full).values()):
            parts += [f"## {section.title}"] if index else []
            parts += map(plain_block, section.blocks)
    return "\n\n".join(parts) or "The sweep has no trials."


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", _one_line(text))


def _markdown_block(block: str | Table) -> str:
    if isinstance(block, str):
        return _escaped(block)
    lines = [list(map(_escaped, row)) for row in (block.columns, *block.rows)]
    lines.insert(1, ["---" if index < block.names else "---:" for index in range(len(block.columns))])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown(report: Report, full: bool = True) -> str:
    parts = [f"# Sweep {report.sweep_id}: {_escaped(report.sweep)}"]
    for suite in report.suites:
        parts += [f"## {_escaped(title(suite))}", *([f"**{SIMULATED}**"] if suite.simulated else [])]
        for section in sections(suite, full).values():
            parts += [f"### {section.title}", *map(_markdown_block, section.blocks)]
    return "\n\n".join(parts) + "\n"
