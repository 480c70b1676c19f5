"""Templates, and the links and numbers in them."""

import json
import re
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from benchlib.report.blocks import limits, percent
from benchlib.report.outline import SIMULATED
from benchlib.store.browsing_trial import CALLS, CLIP
from inbounds.cli.output import dollars, printable


def url(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def call_url(trial_id: int, attempt: int, index: int) -> str:
    page = index // CALLS + 1
    return url(f"/trials/{trial_id}", page=page if page > 1 else None) + f"#call-{attempt}-{index}"


def _fields(arguments: Any) -> list[tuple[str, str]]:
    """Strings as they were meant, without JSON's escapes. A lone command needs no name."""
    named = arguments if isinstance(arguments, dict) else {"": arguments}
    return [
        (
            "" if list(named) == ["command"] else name,
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),
        )
        for name, value in named.items()
    ]


def _reflow(text: str) -> str:
    """Joins lines that were broken only for the width of a file. Lists, tables and paragraphs stay."""
    return re.sub(r"\n(?<=[^\n]{70}\n) *(?=[^\s\d*#|-])", " ", text)


def _moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _visible(value: Any) -> Any:
    """Escaping stops markup. This stops control characters, which could hide or reorder what is read."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value.replace("\r\n", "\n"))
    return value


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"url": url, "call_url": call_url, "limits": limits}
    templates.globals |= {"SIMULATED": SIMULATED, "CLIP": CLIP}
    templates.filters |= {"fields": _fields, "moment": _moment, "dollars": dollars, "percent": percent}
    templates.filters |= {"number": "{:,}".format, "reflow": _reflow}
    return templates


def render(name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates().get_template(f"{name}.html.jinja").render(values), status)
