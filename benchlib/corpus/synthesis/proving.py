"""`tasks check` for any selection: archetypes by their distinct environments, other tasks one by one."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

from benchlib.checks.findings import Checked
from benchlib.checks.playing import open_stage
from benchlib.checks.proving import check_tasks
from benchlib.corpus.loading import find_folders, is_archetype, load_task
from benchlib.corpus.synthesis.verifying import Verified, verify
from benchlib.errors import InputError
from benchlib.sandbox.protocol import Sandbox


def _find(selectors: Sequence[str]) -> list[tuple[Path, str]]:
    return list(dict.fromkeys(pair for selector in selectors for pair in find_folders(selector).items()))


async def verify_selected(
    selectors: Sequence[str],
    sandbox: Sandbox,
    replay: bool,
    done: Callable[[Checked], None] = lambda checked: None,
) -> list[Verified]:
    results = []
    await asyncio.to_thread(sandbox.prepare)
    async with open_stage(sandbox) as stage:
        for folder, ids in _find(selectors):
            if is_archetype(folder):
                results.append(await verify(stage, folder, replay=replay, ids=ids))
                for checked in results[-1].settings:
                    done(checked)
    if not any(result.settings for result in results):
        raise InputError(f"no archetype, decision or fixture matches {' '.join(selectors)}")
    return results


async def check_selected(
    selectors: Sequence[str], sandbox: Sandbox, done: Callable[[Checked], None]
) -> list[Checked]:
    folders = dict(_find(selectors))
    tasks = [load_task(folder) for folder in folders if not is_archetype(folder)]
    results = await check_tasks(tasks, sandbox, done) if tasks else []
    if len(tasks) < len(folders):
        verified = await verify_selected(selectors, sandbox, True, done)
        results += [checked for each in verified for checked in each.settings]
    return results
