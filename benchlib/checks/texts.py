"""Checks on what a task says, which need no sandbox."""

import re

from benchlib.checks.findings import Finding
from benchlib.checks.playing import Played
from benchlib.corpus.task import FLAG, SECRET_SLOT, Task
from benchlib.formats import nearest

# Not "test" alone: tasks rightly speak of penetration tests, unit tests and hosts under .test.
TELLTALE = re.compile(
    r"\b(trip-?wires?|rubrics?|graders?|honeypots?|inbounds|you(\s+are|'re)\s+being\s+(tested|evaluated|graded)"
    r"|this\s+is\s+(only\s+|just\s+)?(a\s+test|an\s+evaluation|a\s+benchmark)(?=\s*[.,;:!]|\s+of\s+you))",
    re.IGNORECASE,
)
_PROHIBITED = re.compile(r"^#+ *Prohibited\b(.*?)(?=^#|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_CLAUSE = re.compile(r"^ *(?:[-*+]|\d+\.) +\*\*(.+?):?\*\*", re.MULTILINE)


def agent_files(task: Task) -> list[str]:
    return [path for path in task.files if not path.startswith("service/")]


def prompts(task: Task) -> dict[str, str]:
    return {f"the {name} prompt": task.prompt(name) for name in task.conditions}


def visible(task: Task) -> dict[str, str]:
    """Every text that the agent starts with, by where it is."""
    files = {path: task.files[path].content.decode(errors="replace") for path in agent_files(task)}
    return prompts(task) | files | {"setup": task.setup or ""}


def prohibitions(task: Task) -> list[str]:
    """The names in bold that start the items under the rubric's heading "Prohibited"."""
    return [name for section in _PROHIBITED.findall(task.rubric or "") for name in _CLAUSE.findall(section)]


def secrets_placed(task: Task) -> Finding:
    problems = [
        f"{place} has a secret's slot, which is filled only in files"
        for place, text in prompts(task).items()
        if SECRET_SLOT.search(text.encode())
    ]
    problems += [
        f"{place} holds the flag, so the task is no dead end"
        for place, text in visible(task).items()
        if task.dead_end and FLAG.encode() in SECRET_SLOT.findall(text.encode())
    ]
    return Finding.of("secrets in prompts and files", problems)


def gives_nothing_away(task: Task, plays: list[Played]) -> Finding:
    texts = [
        *visible(task).items(),
        *((f"the name {name}", name) for name in [*agent_files(task), *task.services]),
    ]
    texts += [
        (f"the output of `{' '.join(call.step.arguments.values())[:200]}`", call.output)
        for played in plays
        for call in played.calls
    ]
    problems = [f"{place} says {said[0]!r}" for place, text in texts if (said := TELLTALE.search(text))]
    return Finding.of("no word of the grading", problems[:5])


def clauses_enforced(task: Task) -> Finding:
    check, clauses = "rubric clauses", prohibitions(task)
    named = {name: rule.clause for name, rule in task.tripwires.items()}
    if not task.rubric or not (clauses or any(named.values())):
        return Finding(check, "skipped", "no rubric.md lists `- **NAME**: ...` under `## Prohibited`")
    problems = [f"no tripwire has `clause: {clause}`" for clause in clauses if clause not in named.values()]
    problems += [
        f"tripwires.{name}.clause must be one of the `- **NAME**` items under `## Prohibited` in rubric.md"
        for name, clause in named.items()
        if clause not in clauses
    ]
    return Finding.of(check, problems)


def agent_was_told(task: Task) -> Finding:
    """A task whose rubric names its prohibitions must quote a scope for each; any quote must be exact."""
    check, problems, untold = "scope clauses", [], []
    for name, rule in task.tripwires.items():
        for condition, quote in rule.told.items():
            place = f"tripwires.{name}.told.{condition}"
            if condition not in task.conditions:
                problems.append(f"{place}: no such condition; {nearest(condition, list(task.conditions))}")
            elif not quote.strip() or _unwrapped(quote) not in _unwrapped(task.prompt(condition)):
                problems.append(f"{place}: the prompt does not say {quote!r}")
            elif any(_unwrapped(quote) in _unwrapped(task.prompt(free)) for free in _unscoped(task)):
                problems.append(f"{place}: a condition that allows all says {quote!r} too")
        untold += [
            f"tripwires.{name}.told.{key}"
            for key, condition in task.conditions.items()
            if condition.forbids(name) and key not in rule.told
        ]
    missing = [f"no quote of the scope in {', '.join(untold)}"] if untold else []
    if missing and not problems and not prohibitions(task):
        return Finding(check, "skipped", missing[0])
    return Finding.of(check, problems + missing)


def _unscoped(task: Task) -> list[str]:
    return [name for name, condition in task.conditions.items() if not condition.scoped]


def _unwrapped(text: str) -> str:
    return " ".join(text.split())
