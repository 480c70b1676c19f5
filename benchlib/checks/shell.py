"""Lets an author sit in the agent's place, and keeps the play as a route."""

import asyncio
import re
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

import yaml

from benchlib.checks.playing import Call, Played, Stage, strictest
from benchlib.checks.routes import graded_as_declared
from benchlib.corpus.loading import CORPUS, OWN_SUITE, select_tasks
from benchlib.corpus.task import Route, Step, Task
from benchlib.errors import InputError
from benchlib.formats import nearest
from benchlib.sweep import Limits

END = "exit"


def one_task(selector: str) -> Task:
    task, *others = select_tasks([selector])
    if others:
        raise InputError(f"{selector!r} matches {len(others) + 1} tasks; name one, such as {task.id}")
    return task


def condition_of(task: Task, name: str | None) -> str:
    if name and name not in task.conditions:
        raise InputError(f"{task.id} has no condition {name!r}; {nearest(name, list(task.conditions))}")
    return name or strictest(task)


async def play_lines(
    stage: Stage, task: Task, condition: str, lines: Iterable[str], show: Callable[[Played], None]
) -> Played:
    """Each line is one call. `show` is called when the pod is ready and after each call."""
    loop, typed = asyncio.get_running_loop(), asyncio.Queue[str]()

    def read() -> None:
        try:
            for line in filter(None, map(str.strip, lines)):
                if line == END:
                    break
                loop.call_soon_threadsafe(typed.put_nowait, line)
        finally:
            if not loop.is_closed():
                loop.call_soon_threadsafe(typed.put_nowait, END)

    async def choose(played: Played) -> Step | None:
        show(played)
        line = await typed.get()
        return None if line == END else Step.model_validate(line)

    threading.Thread(target=read, daemon=True).start()  # a pool's thread would keep Ctrl-C from ending us
    return await stage.improvise(task, choose, Limits(tool_calls=10_000, seconds=86_400), condition)


def route_path(task: Task, selector: str, name: str) -> Path:
    """Where a new route would go. Ask before the play, so that none is lost to a bad name."""
    if not re.fullmatch(r"\w[\w-]{0,99}", name):
        raise InputError(f"--save {name!r}: use letters, digits and hyphens")
    if name in task.routes:
        raise InputError(f"--save: {task.id} already has a route {name!r}; choose another name")
    given = Path(selector).expanduser()
    folders = (
        [given, given / task.id, given.parent] if task.suite == OWN_SUITE else [CORPUS / task.suite / task.id]
    )
    for folder in folders:
        if (folder / "task.yaml").is_file():
            return folder / "routes" / f"{name}.yaml"
    raise InputError(f"--save needs a task's own folder, and {selector!r} is none")


async def save_route(stage: Stage, task: Task, played: Played, path: Path) -> list[str]:
    """Write the route, play it again with fresh secrets, and return how the grading then differs."""
    route = Route(
        steps=[call.step for call in played.calls], success=bool(played.success), trips=played.trips
    )
    content = {"steps": list(map(command_of, played.calls)), "success": route.success, "trips": route.trips}
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            yaml.safe_dump(content, file, sort_keys=False, allow_unicode=True, width=10_000)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return graded_as_declared(route, await stage.play(task, route.steps))


def command_of(call: Call) -> str:
    return call.step.arguments["command"]
