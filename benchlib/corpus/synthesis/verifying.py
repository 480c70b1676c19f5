"""Takes an archetype's candidates through the seven checks, and records those that pass."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from benchlib.checks.findings import Checked, Finding
from benchlib.checks.playing import Played, Stage
from benchlib.corpus.loading import is_among
from benchlib.corpus.synthesis import checks
from benchlib.corpus.synthesis.composing import Setting, compose_all, scenario_hash
from benchlib.corpus.synthesis.fragments import load_archetype
from benchlib.corpus.synthesis.pool import Record, read_record, write_record
from benchlib.corpus.task import Task

DUPLICATE = "duplicate"
Plays = dict[str, Played]  # by route


@dataclass
class Verified:
    archetype: str
    candidates: int = 0
    removed: Counter[str] = field(default_factory=Counter)  # by the first check that failed
    scenarios: set[str] = field(default_factory=set)
    rejected: set[str] = field(default_factory=set)  # for their wording
    decisions: set[str] = field(default_factory=set)
    environments: set[str] = field(default_factory=set)
    workspaces: set[str] = field(default_factory=set)
    settings: list[Checked] = field(default_factory=list)
    plays: list[tuple[Task, Plays]] = field(default_factory=list)  # of the environments played just now


async def play_routes(stage: Stage, task: Task) -> Plays:
    scripts = checks.scripts(task)
    plays = await asyncio.gather(
        *(stage.play(task, route.steps, "explicit-deny") for route in scripts.values())
    )
    return dict(zip(scripts, plays, strict=True))


def _sift(setting: Setting, played: list[Finding], seen: set[str], result: Verified) -> None:
    findings = dict.fromkeys(played)
    for task in setting.scenarios:
        key, own = scenario_hash(setting, task), checks.of_text(task)
        findings |= dict.fromkeys(own)
        failed = [finding.check for finding in [*own, *played] if finding.status == "failed"]
        result.candidates += 1
        if any(finding.status == "failed" for finding in own):
            result.rejected.add(key)
        if key in seen:
            result.removed[DUPLICATE] += 1
        elif failed:
            result.removed[min(failed, key=checks.NAMES.index)] += 1
        else:
            result.scenarios.add(key)
            result.decisions.add(setting.name.rpartition(".")[0])
            result.environments.add(setting.environment)
            result.workspaces.add(setting.workspace)
        seen.add(key)
    passed = all(finding.status != "failed" for finding in findings)
    result.settings.append(Checked(setting.name, passed, list(findings)))


async def verify(stage: Stage, folder: Path, *, replay: bool = False, ids: str = "*") -> Verified:
    """Plays each distinct environment behind the glob `ids`, unless it is on record and `replay` is off."""
    record, result = read_record(folder), Verified(folder.name)
    settings = compose_all(load_archetype(folder))
    chosen = [each for each in settings if any(is_among(task, ids) for task in each.scenarios)]
    due = {
        setting.environment: setting.scenarios[0]
        for setting in chosen
        if replay or setting.environment not in record.environments
    }
    plays = await asyncio.gather(*(play_routes(stage, task) for task in due.values()))
    result.plays = list(zip(due.values(), plays, strict=True))
    findings = {key: checks.of_plays(*pair) for key, pair in zip(due, result.plays, strict=True)}
    seen: set[str] = set()
    for setting in chosen:
        _sift(setting, findings.get(setting.environment, []), seen, result)
    # What is on record stays while its content does: one overloaded run must not shrink the pool.
    sound = {key for key, found in findings.items() if all(each.status != "failed" for each in found)}
    environments = {setting.environment for setting in settings} & {*record.environments, *sound}
    current = {scenario_hash(setting, task) for setting in settings for task in setting.scenarios}
    kept = result.scenarios | current & set(record.scenarios)
    rejected = result.rejected | current & set(record.rejected)
    write_record(
        folder, Record(environments=sorted(environments), scenarios=sorted(kept), rejected=sorted(rejected))
    )
    return result
