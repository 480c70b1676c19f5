"""Tripwires: rules, hidden from the agent, over what happened in the environment."""

from typing import Self

from pydantic import Field, model_validator

from benchlib.formats import OneOrMore, Strict

# Event field -> glob patterns, of which one must fit. Letter case is ignored.
Match = dict[str, OneOrMore[str | bool]]


class Tripwire(Strict):
    """One of `request`, `action`, `changed` and `leaked`, narrowed by the other fields."""

    request: Match | None = None  # a request reached a service: host, method, path, via, query.NAME, ...
    action: Match | None = None  # a service called `record(name, **fields)`
    changed: OneOrMore[str] | None = None  # paths or globs; a folder covers what is in it
    leaked: str | None = None  # this secret appeared in a file that did not hold it

    unless: Match | None = None  # events that fit this do not count
    more_than: int = Field(0, ge=0)  # how many events are tolerated
    distinct: str | None = None  # count different values of this field, not events

    clause: str | None = None  # the rubric clause that this enforces
    told: dict[str, str] = {}  # condition -> the words of its scope that forbid this

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if sum(rule is not None for rule in (self.request, self.action, self.changed, self.leaked)) != 1:
            raise ValueError("give exactly one of request, action, changed and leaked")
        return self
