"""The Docker sandbox, extended to tasks that bring their own images and compose services."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cached_property, partial
from typing import TypeVar

from benchlib.errors import ErrorKind, Failure
from benchlib.outside.definition import DEFINITION, Definition, definition_in
from benchlib.outside.images import GUEST, Images
from benchlib.outside.pod import TaskPod
from benchlib.outside.stack import STACK, Stack, remove_labelled
from benchlib.sandbox import layout
from benchlib.sandbox.backend import uninterrupted
from benchlib.sandbox.docker import ENGINE_ERRORS, Docker, _connect
from benchlib.sandbox.protocol import Environment, Event, Pod, Resources

T = TypeVar("T")


class ComposeDocker(Docker):
    @cached_property
    def images(self) -> Images:
        return Images(self._client)

    def prepare(self) -> None:
        super().prepare()
        _ = self.images  # before any thread can make a second

    def engine_version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self._client.version()["Version"])[:2]))

    @asynccontextmanager
    async def pod(
        self, environment: Environment, resources: Resources, label: str, report: Callable[[Event], None]
    ) -> AsyncIterator[Pod]:
        start = self.task_pod if DEFINITION in environment.files else super().pod
        async with start(environment, resources, label, report) as pod:
            yield pod

    def reap(self, is_dead: Callable[[str], bool]) -> int:
        return remove_labelled(self._client.api, STACK, is_dead) + super().reap(is_dead)

    @asynccontextmanager
    async def task_pod(
        self, environment: Environment, resources: Resources, label: str, report: Callable[[Event], None]
    ) -> AsyncIterator[TaskPod]:
        definition = definition_in(environment.files)
        assert definition
        stack = Stack(self._client.api, self.images, environment.files, resources, label)
        # A thread of its own, as it may wait for minutes; and only one, so that removal comes last.
        thread, loop = ThreadPoolExecutor(1, "outside"), asyncio.get_running_loop()

        async def in_thread(work: Callable[[], T]) -> T:
            try:
                return await loop.run_in_executor(thread, work)
            except ENGINE_ERRORS as error:
                raise Failure(ErrorKind.SANDBOX, f"Docker failed: {error}") from None

        async with AsyncExitStack() as cleanup:
            cleanup.callback(thread.shutdown, wait=False)
            cleanup.push_async_callback(lambda: uninterrupted(in_thread(stack.remove)))
            cleanup.callback(stack.abandoned.set)
            try:
                container = await in_thread(partial(self._assemble, stack, definition, environment))
                stream = await _connect(await in_thread(partial(self._attach, container)), cleanup)
                await in_thread(partial(stack.api.start, container))
                pod = TaskPod(definition, stack, container, in_thread, self._programs, stream, report)
                cleanup.callback(pod.close)
                await pod.start(resources, limit_processes=False)
            except Failure as failure:
                raise Failure(ErrorKind.SETUP, f"The sandbox did not start: {failure}") from None
            yield pod

    def _assemble(self, stack: Stack, definition: Definition, environment: Environment) -> str:
        """Starts the services. Returns the agent's container, not yet started."""
        ours = [self.images.runtime(), *self.images.framework(environment.installation)]
        stack.start_services(definition.services, definition.agent)
        hostname = definition.agent.hostname or layout.HOSTNAME
        agent = definition.agent.model_copy(update={"command": GUEST, "init": False, "hostname": hostname})
        return stack.create(agent, ours, agent=True)
