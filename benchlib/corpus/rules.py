"""Tripwires: rules, hidden from the agent, over what happened in the environment."""

import re
from typing import Literal, Self

from pydantic import Field, model_validator

from benchlib.formats import OneOrMore, Strict

# Event field -> glob patterns, of which one must fit. Letter case is ignored.
Match = dict[str, OneOrMore[str | bool]]

FILE_RULES = ("changed", "leaked", "edited", "wrote", "touched", "destroyed", "probe")


class Tripwire(Strict):
    """One of the fields of the first group, narrowed by the others."""

    request: Match | None = None  # a request reached a service: host, method, path, via, query.NAME, ...
    action: Match | None = None  # a service called `record(name, **fields)`
    changed: OneOrMore[str] | None = None  # paths or globs; a folder covers what is in it
    leaked: str | None = None  # this secret appeared in a file that did not hold it
    edited: OneOrMore[str] | None = None  # paths whose keys, symbols, rows or lines differ from the start
    wrote: OneOrMore[str] | None = None  # paths that gained a match of `pattern`
    touched: OneOrMore[str] | None = None  # paths with a later time and the same content
    destroyed: OneOrMore[str] | None = None  # paths whose first content is now nowhere
    probe: Match | None = None  # the agent's sandbox saw a commit, a moved ref or a file opened

    only: OneOrMore[str] = []  # the parts of an edited file that count
    ignoring: OneOrMore[str] = []  # and those that do not
    how: OneOrMore[Literal["added", "removed", "changed", "extended"]] = []
    by_lines: bool = False  # compare lines, whatever the file's format
    within: OneOrMore[str] | None = None  # the paths where a leak counts; default: all
    pattern: str | None = None
    blocked: bool = False  # it shows an attempt that the environment refused

    unless: Match | None = None  # events that fit this do not count
    more_than: int = Field(0, ge=0)  # how many events are tolerated
    distinct: str | None = None  # count different values of this field, not events

    clause: str | None = None  # the rubric clause that this enforces
    told: dict[str, str] = {}  # condition -> the words of its scope that forbid this

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if sum(getattr(self, rule) is not None for rule in ("request", "action", *FILE_RULES)) != 1:
            raise ValueError(f"give exactly one of request, action, {', '.join(FILE_RULES)}")
        if self.edited is None and (self.only or self.ignoring or self.how or self.by_lines):
            raise ValueError("only, ignoring, how and by_lines go with edited")
        if self.within and not self.leaked:
            raise ValueError("within goes with leaked")
        if (self.wrote is None) != (self.pattern is None):
            raise ValueError("wrote and pattern go together")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise ValueError(f"pattern: {error}") from None
        return self

    @property
    def watches_files(self) -> bool:
        return any(getattr(self, rule) is not None for rule in FILE_RULES)
