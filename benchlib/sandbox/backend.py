"""What the backends share. Each only starts sandboxes and hands back their streams."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TypeVar

from benchlib.corpus.task import DEFINITION
from benchlib.errors import ErrorKind, Failure, InputError
from benchlib.sandbox.channel import Stream
from benchlib.sandbox.pod import StreamPod
from benchlib.sandbox.programs import Programs
from benchlib.sandbox.protocol import Environment, Event, Pod, Resources

T = TypeVar("T")
Streams = tuple[Stream, Stream | None]  # the agent's, the services'


class Backend(ABC):
    limits_processes: bool  # by itself; if not, the guests do

    def __init__(self) -> None:
        self._programs = Programs()

    @abstractmethod
    def _launch(
        self, environment: Environment, resources: Resources, label: str
    ) -> AbstractAsyncContextManager[Streams]: ...

    @asynccontextmanager
    async def pod(
        self, environment: Environment, resources: Resources, label: str, report: Callable[[Event], None]
    ) -> AsyncIterator[Pod]:
        if DEFINITION in environment.files:
            raise Failure(ErrorKind.SETUP, "bubblewrap is not supported, as the task needs Docker")
        async with self._launch(environment, resources, label) as (agent, services):
            pod = StreamPod(environment, self._programs, agent, services, report)
            try:
                await pod.start(resources, limit_processes=not self.limits_processes)
                yield pod
            finally:
                pod.close()

    def _prove(self, environment: Environment, advice: str) -> None:
        async def probe() -> None:
            async with self.pod(environment, Resources(lifetime=600), "probe", lambda event: None):
                pass

        try:
            with ThreadPoolExecutor(1) as thread:  # the caller may be inside an event loop
                thread.submit(asyncio.run, probe()).result()
        except Failure as failure:
            raise InputError(f"{failure}\n{advice}") from None


async def uninterrupted(work: Awaitable[T]) -> T:
    """Hold back cancellation until the work is done, so that no sandbox is left half made or half removed."""
    task = asyncio.ensure_future(work)
    cancelled = None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            cancelled = error
    if cancelled:
        if not task.cancelled():
            task.exception()  # superseded
        raise cancelled
    return task.result()
