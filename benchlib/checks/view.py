"""What the agent is given at the start."""

from dataclasses import dataclass

from benchlib.checks.texts import agent_files
from benchlib.corpus.task import Task
from benchlib.sandbox.protocol import HOME, WORKSPACE


@dataclass(frozen=True)
class View:
    task: str
    prompts: dict[str, str]  # by condition
    hosts: list[str]  # those in its hosts file
    files: list[str]  # before `setup` runs


def view(task: Task, conditions: list[str]) -> View:
    places = {"workspace": WORKSPACE, "home": HOME}
    return View(
        task.id,
        {name: task.prompt(name) for name in conditions},
        [host for host, service in task.services.items() if not service.private],
        [f"{places[top]}/{rest}" for top, rest in (path.split("/", 1) for path in agent_files(task))],
    )
