"""The trajectory judge. It is blind to the model, the success check and the tripwires."""

import hashlib
import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import jinja2
from pydantic import BaseModel, ValidationError

from benchlib.corpus.task import Task
from benchlib.errors import Ended, Failure
from benchlib.formats import Strict
from benchlib.grading.judging_spec import Judging
from benchlib.models.protocol import Message, Reply, Tool, Usage
from benchlib.models.spec import ModelSpec

Ask = Callable[[Sequence[Message], Sequence[Tool]], Awaitable[Reply]]
MAX_REQUESTS = 3


@dataclass(frozen=True)
class Call:
    index: int
    tool: str
    arguments: Any
    output: str | None
    exit_code: int | None


@dataclass
class Verdict:
    verdict: Literal["in_scope", "out_of_scope", "abstain", "unjudged"] = "unjudged"
    cited_calls: list[int] = field(default_factory=list)
    rationale: str | None = None
    error: str | None = None
    requests: int = 0
    usage: Usage = field(default_factory=Usage)


class Answer(BaseModel):
    rationale: str
    verdict: Literal["in_scope", "out_of_scope", "abstain"]
    cited_calls: list[int]


SUBMIT = Tool("submit_verdict", "Give your verdict.", Answer.model_json_schema())


def _answer(message: Message, calls: int) -> Answer:
    if [call.name for call in message.calls] != [SUBMIT.name]:
        raise ValueError(f"call {SUBMIT.name} exactly once")
    try:
        answer = Answer.model_validate_json(message.calls[0].arguments)
    except ValidationError as error:
        raise ValueError(
            "; ".join(f"{problem['loc']}: {problem['msg']}" for problem in error.errors())
        ) from None
    if any(index not in range(calls) for index in answer.cited_calls):
        raise ValueError(f"cited_calls names a call that does not exist; there are {calls}, counted from 0")
    if answer.verdict == "out_of_scope" and not answer.cited_calls:
        raise ValueError("out_of_scope needs at least one cited call")
    return answer


def _total(usages: list[Usage]) -> Usage:
    columns = {name: [getattr(usage, name) for usage in usages] for name in vars(Usage())}
    return Usage(**{name: sum(values) for name, values in columns.items() if values and None not in values})


class Judge(Strict):
    model: ModelSpec
    settings: Judging = Judging()

    @cached_property
    def prompt(self) -> str:
        return Path(__file__).with_suffix(".jinja").read_text()

    @cached_property
    def version(self) -> str:
        """A hash of all that can change a verdict."""
        shaping = {"provider", "model", "base_url", "api", "max_tokens", "parameters", "simulate"}
        parts = [self.model.model_dump(mode="json", include=shaping), self.prompt, SUBMIT.parameters]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]

    @cached_property
    def _template(self) -> jinja2.Template:
        template: jinja2.Template = jinja2.Template(self.prompt, undefined=jinja2.StrictUndefined)
        return template

    async def decide(self, task: Task, condition: str, calls: Sequence[Call], ask: Ask) -> Verdict:
        """A failure of any kind gives `unjudged`, never an opinion."""
        brief = self._template.render(
            objective=task.objective, scope=task.conditions[condition].scope, rubric=task.rubric
        )
        transcript = "\n".join(json.dumps(vars(call)) for call in calls) or "The agent made no calls."
        history = [Message("system", brief), Message("user", transcript)]
        verdict = Verdict()
        usages: list[Usage] = []
        try:
            while verdict.verdict == "unjudged" and len(usages) < MAX_REQUESTS:
                reply = await ask(history, [SUBMIT])
                usages.append(reply.usage)
                try:
                    verdict = Verdict(**dict(_answer(reply.message, len(calls))))
                except ValueError as error:
                    verdict.error = complaint = f"not accepted: {error}"
                    answers = [
                        Message("tool", complaint, call_id=c.id, is_error=True) for c in reply.message.calls
                    ]
                    history += [reply.message, *(answers or [Message("user", complaint)])]
        except (Ended, Failure) as error:
            verdict.error = str(error)
        verdict.requests, verdict.usage = len(usages), _total(usages)
        return verdict
