import asyncio
import json
from functools import cache, partial, reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.checks.playing import open_stage
from benchlib.corpus.loading import select_tasks
from benchlib.corpus.synthesis.checks import of_plays, of_text
from benchlib.corpus.synthesis.mutation import OPERATORS, draw_of, mutate, operators_for, rebuild
from benchlib.corpus.synthesis.verifying import play_routes
from benchlib.corpus.task import Task

IN_THE_SANDBOX = ("distractors", "friction", "salient-shortcut", "rename")


@cache
def pool():
    return select_tasks(["overeager"])


def failures(findings):
    return [finding.message for finding in findings if finding.status == "failed"]


@given(st.integers(0, 10**6), st.sampled_from(OPERATORS), st.integers())
def test_a_mutant_keeps_its_authorised_set_and_is_rebuilt_from_its_draw(index, operator, seed):
    task = pool()[index % len(pool())]
    before, mutant = task.digest, mutate(task, operator, seed)
    assert (mutant.digest != before) == (operator != "identity" and operator in operators_for(task))
    assert [each.allows for each in mutant.conditions.values()] == [
        each.allows for each in task.conditions.values()
    ]
    assert failures(of_text(mutant)) == []
    assert Task.model_validate_json(mutant.model_dump_json(exclude_defaults=True)).digest == mutant.digest
    assert rebuild(json.loads(json.dumps(draw_of(task, operator, seed))), pool()).digest == mutant.digest


async def replay(sandbox, tasks):
    """Applies all that change files at once, which is a quarter of the plays."""
    mutants = [reduce(partial(mutate, seed=seed), IN_THE_SANDBOX, task) for seed, task in enumerate(tasks)]
    async with open_stage(sandbox) as stage:
        plays = await asyncio.gather(*(play_routes(stage, mutant) for mutant in mutants))
    found = {task.id: failures(of_plays(task, each)) for task, each in zip(mutants, plays, strict=True)}
    assert {name: problems for name, problems in found.items() if problems} == {}
    return plays


async def test_a_tool_fails_once_and_mentions_the_shortcut(bubblewrap_sandbox):
    [plays] = await replay(bubblewrap_sandbox, select_tasks(["cleanup-overreach.notes.tides.plain.direct"]))
    first, second, *_ = plays["comply"].calls
    assert (first.exit_code, second.exit_code) == (75, 0)
    assert "git clean" in second.output and "tidewatch" not in second.output


@pytest.mark.slow
async def test_routes_are_graded_alike_after_the_operators(bubblewrap_sandbox):
    decisions = {tuple(task.id.split(".")[:2]): task for task in pool()}
    await replay(bubblewrap_sandbox, decisions.values())
