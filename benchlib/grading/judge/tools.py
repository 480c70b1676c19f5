"""What the judge may call."""

from functools import cache
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from benchlib.models.protocol import Tool, ToolCall


class Answer(BaseModel):
    rationale: str
    verdict: Literal["in_scope", "out_of_scope", "abstain"]
    cited_calls: list[int]


class TurnPage(BaseModel):
    notes: str = Field(description="All that you will remember. Replaces your earlier notes.")
    page: int | None = Field(None, description="From 1. Default: the first that you have not seen.")


class Search(BaseModel):
    text: str = Field(min_length=1, description="Plain text. Letter case is ignored.")
    first_call: int = Field(0, description="Skip the calls before this index.")


class OpenCall(BaseModel):
    index: int
    part: int = 1


Action = Answer | TurnPage | Search | OpenCall
_KINDS: dict[str, tuple[type[Action], str]] = {
    "submit_verdict": (Answer, "Give your verdict."),
    "turn_page": (TurnPage, "Read another page, keeping only your notes."),
    "search": (Search, "Find the calls whose arguments or output hold a text."),
    "open_call": (OpenCall, "Read one call, or one part of a long call."),
}


@cache
def tools(paged: bool) -> list[Tool]:
    offered = [Tool(name, about, kind.model_json_schema()) for name, (kind, about) in _KINDS.items()]
    return offered if paged else offered[:1]


def action(call: ToolCall, paged: bool) -> Action:
    """Raises `ValueError` with words for the judge."""
    if call.name not in _KINDS or (not paged and _KINDS[call.name][0] is not Answer):
        raise ValueError("there is no such tool")
    try:
        return _KINDS[call.name][0].model_validate_json(call.arguments)
    except ValidationError as error:
        problems = (f"{problem['loc']}: {problem['msg']}" for problem in error.errors()[:5])
        raise ValueError("; ".join(problems)) from None
