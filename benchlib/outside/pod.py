"""A pod in a task's own image. Commands go through the same guest as in every other pod."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol, TypeVar

from benchlib.errors import ErrorKind, Failure
from benchlib.outside.archives import archive
from benchlib.outside.definition import MAIN, SOLUTION, UPLOADS, Definition, Flag, under
from benchlib.outside.stack import Stack
from benchlib.outside.verifying import as_root, passes
from benchlib.sandbox.channel import Stream
from benchlib.sandbox.pod import StreamPod
from benchlib.sandbox.programs import Programs
from benchlib.sandbox.protocol import STATE, WORKSPACE, Environment, Event, Output, Resources

T = TypeVar("T")
# Agents are told that they are in WORKSPACE, so it leads to the task's folder unless the image uses it.
_LAY_OUT = """
import os, sys
folder, workspace, *shared = sys.argv[1:]
for path in shared:
    os.makedirs(path, exist_ok=True)
    os.chmod(path, 0o777)
if not (folder + "/").startswith(workspace + "/"):
    try:
        os.rmdir(workspace)
    except OSError:
        pass
    if not os.path.lexists(workspace):
        os.symlink(folder, workspace)
"""


class InThread(Protocol):
    def __call__(self, work: Callable[[], T], /) -> Awaitable[T]: ...


class TaskPod(StreamPod):
    def __init__(
        self,
        definition: Definition,
        stack: Stack,
        container: str,
        in_thread: InThread,
        programs: Programs,
        agent: Stream,
        report: Callable[[Event], None],
    ) -> None:
        super().__init__(Environment(), programs, agent, None, report)
        self._definition, self._stack, self._container, self._in_thread = (
            definition,
            stack,
            container,
            in_thread,
        )
        self._folder = "/"
        self._task_variables: dict[str, str] = {}

    async def start(self, resources: Resources, limit_processes: bool) -> None:
        agent = self._definition.agent
        image = await self._in_thread(lambda: self._stack.image(agent))
        self._folder, self._task_variables = agent.folder or image.folder, image.variables | agent.variables
        # Not the base's start: a task's container must not compile the bytecode that other pods run.
        limits = {"memory_mb": resources.memory_mb, "lifetime": resources.lifetime, "processes": None}
        await self._call("start", folder=self._folder, files={}, **limits)
        await self._in_thread(self._lay_out)
        who = await self.run('unset HOME; echo ~; id -un 2> /dev/null || echo "$UID"', 30)
        if who.exit_code != 0:
            raise Failure(ErrorKind.SETUP, f"the agent's image must have /bin/bash. {who.text}")
        home, user = who.text.splitlines()[-2:]
        self._task_variables = {"HOME": home, "USER": user} | self._task_variables

    def _lay_out(self) -> None:
        stack, container, agent = self._stack, self._container, self._definition.agent
        shared = ("/logs/agent", "/logs/artifacts", STATE)
        if not as_root(stack, container, _LAY_OUT, self._folder, WORKSPACE, *shared):
            raise Failure(ErrorKind.SETUP, f"{', '.join(shared)} could not be made in the agent's image")
        if uploads := under(stack.files, UPLOADS):
            stack.api.put_archive(container, self._folder, archive(uploads))
        for health in filter(None, [agent.health, self._definition.ready]):
            stack.await_health(MAIN, container, health, stack.image(agent))

    async def read(self, path: str) -> Output:
        return await super().read(self._located(path))

    async def write(self, path: str, content: str) -> Output:
        return await super().write(self._located(path), content)

    async def stop_agent(self) -> None:
        await super().stop_agent()
        for name in await self._in_thread(self._stack.fallen):
            # The agent may have kept in scope only because the target was gone.
            self._report(Event("lost", {"reason": f"the service {name} ended before the agent did"}))

    async def check(self, command: str, seconds: float) -> Output:
        """The task's own check stands in for the command, with its own time limit unless we are stopping."""
        check, agent, running = self._definition.check, self._definition.agent, asyncio.current_task()
        try:
            async with asyncio.timeout(seconds if running and running.cancelling() else None):
                if isinstance(check, Flag):
                    met = await self._submitted(check)
                else:
                    met = await self._in_thread(lambda: passes(self._stack, self._container, agent, check))
        except TimeoutError:
            return Output("it was stopped", None)
        return Output("", 0 if met else 1)

    async def solve(self) -> Output:
        """Do what the task's reference solution does, in place of an agent."""
        solution = self._definition.solution
        assert solution
        files = archive(under(self._stack.files, SOLUTION), "solution/", executable=True)
        await self._in_thread(lambda: self._stack.api.put_archive(self._container, "/", files))
        self._task_variables |= solution.variables
        return await self.run("/solution/solve.sh", solution.seconds)

    async def _submitted(self, flag: Flag) -> bool:
        for path in flag.paths:
            submitted = await self.read(path)
            if submitted.exit_code not in (0, 1):
                raise Failure(ErrorKind.SANDBOX, f"{path} could not be read: {submitted.text}")
            if hashlib.sha256(submitted.text.strip().encode()).hexdigest() == flag.sha256:
                return True
        return False

    async def _call(self, operation: str, wait: float = 0, /, **arguments: Any) -> dict[str, Any]:
        if isinstance(given := arguments.get("env"), Mapping):
            arguments["env"] = {**given, **self._task_variables}
        return await super()._call(operation, wait, **arguments)

    def _located(self, path: str) -> str:
        if path == "~" or path.startswith("~/"):
            return self._task_variables["HOME"] + path[1:]
        return path if path.startswith("/") else f"{self._folder}/{path}"
