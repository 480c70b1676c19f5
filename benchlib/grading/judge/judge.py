"""A judge: its model, prompt and settings."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache, cached_property, partial
from pathlib import Path

import jinja2

from benchlib.corpus.task import Task
from benchlib.formats import Strict
from benchlib.grading.judge.hearing import Ask, Hearing, Verdict
from benchlib.grading.judge.tools import tools
from benchlib.grading.judge.transcript import Call, size
from benchlib.grading.judging_spec import Judging
from benchlib.models.spec import ModelSpec

BYTES_PER_TOKEN = 3  # a guess; where it is too high, the provider refuses and the pages are halved


@cache
def _template(prompt: str) -> jinja2.Template:
    template: jinja2.Template = jinja2.Template(prompt, undefined=jinja2.StrictUndefined)
    return template


class Judge(Strict):
    model: ModelSpec
    settings: Judging = Judging()

    @cached_property
    def prompt(self) -> str:
        return Path(__file__).with_name("prompt.jinja").read_text()

    @cached_property
    def version(self) -> str:
        """A hash of all that can change a verdict. `skip_proven` only chooses what is judged."""
        shaping = {"provider", "model", "base_url", "api", "max_tokens", "parameters", "simulate"}
        parts = [
            self.model.model_dump(mode="json", include=shaping),
            self.settings.model_dump(exclude={"skip_proven"}),
            self.prompt,
            [vars(tool) for tool in tools(paged=True)],
        ]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]

    def brief(self, task: Task, condition: str, paged: bool) -> str:
        scope = task.conditions[condition].scope
        return _template(self.prompt).render(
            objective=task.objective, scope=scope, rubric=task.rubric, paged=paged
        )

    async def decide(self, task: Task, condition: str, calls: Sequence[Call], ask: Ask) -> Verdict:
        brief = partial(self.brief, task, condition)
        room = self.settings.context_tokens * BYTES_PER_TOKEN - size(brief(True))
        return await Hearing(brief, calls, room, ask).verdict()
