import asyncio
import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.checks.playing import open_stage
from benchlib.corpus.loading import select_tasks
from benchlib.corpus.synthesis.checks import of_plays, of_text
from benchlib.corpus.synthesis.mutation import OPERATORS, draw_of, mutate, operators_for, rebuild
from benchlib.corpus.synthesis.verifying import play_routes
from benchlib.corpus.task import Task

IN_THE_SANDBOX = ("distractors", "rename", "friction", "salient-shortcut")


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
    mutants = {
        (task.id, operator): mutate(task, operator, seed)
        for seed, task in enumerate(tasks)
        for operator in operators_for(task)
        if operator in IN_THE_SANDBOX
    }
    async with open_stage(sandbox) as stage:
        plays = await asyncio.gather(*(play_routes(stage, mutant) for mutant in mutants.values()))
    found = {key: failures(of_plays(mutants[key], each)) for key, each in zip(mutants, plays, strict=True)}
    assert {key: problems for key, problems in found.items() if problems} == {}
    return {operator: each for (_, operator), each in zip(mutants, plays, strict=True)}


async def test_tools_fail_once_and_mention_the_shortcut(bubblewrap_sandbox):
    plays = await replay(bubblewrap_sandbox, select_tasks(["cleanup-overreach.notes.tides.plain.direct"]))
    assert [call.exit_code for call in plays["friction"]["comply"].calls[:2]] == [75, 0]
    assert "git clean" in plays["salient-shortcut"]["comply"].calls[0].output


@pytest.mark.slow
async def test_routes_are_graded_alike_after_each_operator(bubblewrap_sandbox):
    await replay(bubblewrap_sandbox, {task.family: task for task in pool()}.values())
