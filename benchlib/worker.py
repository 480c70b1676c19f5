"""A worker: claims a sweep's trials, keeps their leases alive and runs them."""

import asyncio
import os
import secrets
import socket
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import Any, TypeVar

from benchlib.errors import ErrorKind, Failure, InputError
from benchlib.grading.tripwires import Tripwires
from benchlib.machine import code_version
from benchlib.outside.preflight import check_outside, outside_tasks_of
from benchlib.pool import ModelPool, open_pool
from benchlib.preflight import check_machine
from benchlib.providers import providers_of
from benchlib.recorder import Recorder
from benchlib.sandbox.protocol import Sandbox
from benchlib.staging import stage
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task
from benchlib.store.queue import Claim, Queue, Result
from benchlib.store.reaping import is_dead, label_for
from benchlib.store.sweeps import Sweep
from benchlib.store.throttle import throttles
from benchlib.store.writer import Writer
from benchlib.trial import run_attempt

T = TypeVar("T")
BEAT_SECONDS = 1.0


class Worker:
    def __init__(
        self, database: Database, sweep: Sweep, batch: int, sandbox: Sandbox, pool: ModelPool, writer: Writer
    ) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
        self._database, self._settings = database, sweep.settings
        self._sandbox, self._pool, self._writer = sandbox, pool, writer
        self._queue = Queue(database, sweep.id, batch)
        # One thread keeps the queue's operations in order, also while stopping.
        self._thread = ThreadPoolExecutor(1)
        self._running: dict[asyncio.Task[object], Claim] = {}
        self._attempts: set[asyncio.Task[Result]] = set()
        self._stopping = False

    async def run(self, claim: Claim) -> Result:
        task = await self._ordered(frozen_task, self._database, claim.task_digest)
        attempt = stage(claim, task, self._settings, self._pool, label_for(self._database, claim))
        recorder = Recorder(self._writer, claim.trial_id, claim.attempt, Tripwires(task, claim.condition))
        result = Result(failure=Failure(ErrorKind.CANCELLED, "stopped before it started"))
        if not self._stopping:
            # A task of its own, so that stopping interrupts the attempt but not the storing of its result.
            running = asyncio.create_task(run_attempt(attempt, self._sandbox, recorder))
            self._attempts.add(running)
            await asyncio.wait([running])
            self._attempts.remove(running)
            result = result if running.cancelled() else running.result()
        await self._ordered(self._queue.finish, claim, result)
        return result

    async def drain(self, start: Callable[[Claim], Coroutine[Any, Any, object]]) -> None:
        """Call `start`, which must call `run`, for each trial claimed, until no trial is left or running."""
        beat = min(BEAT_SECONDS, self._queue.lease_seconds / 4)
        everyone = providers_of(self._settings.all_models, self._settings.providers)
        models, next_beat = {model.name: everyone[model.name] for model in self._settings.models}, 0.0
        try:
            while True:
                if time.monotonic() >= next_beat:
                    next_beat = time.monotonic() + beat
                    if await self._ordered(self._queue.renew, list(self._running.values())):
                        return
                    await self._ordered(self._queue.expire)
                if free := self._settings.concurrency - len(self._running):
                    for claim in await self._ordered(
                        self._queue.claim, free, models, self.name, self._sandbox.name
                    ):
                        self._running[asyncio.create_task(start(claim))] = claim
                if self._running:
                    done, _ = await asyncio.wait(
                        self._running, timeout=beat, return_when=asyncio.FIRST_COMPLETED
                    )
                    for finished in done:
                        del self._running[finished]
                        finished.result()
                elif await self._ordered(self._queue.unfinished):
                    await asyncio.sleep(beat)  # another worker may yet die and leave its trials to us
                else:
                    return
        finally:
            await self._stop()

    async def _stop(self) -> None:
        self._stopping = True
        for attempt in self._attempts:
            attempt.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)
        await self._ordered(self._queue.abandon, self.name)
        self._thread.shutdown()

    async def _ordered(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)


def check_same(database: Database, version: str | None, store: str | None) -> None:
    """A pool's workers must all run the deployed code, on the deployed database."""
    if version not in (None, code_version()):
        raise InputError(
            f"this machine has Inbounds {code_version()}, but the pool was deployed from {version}; "
            "install that version here, or run `inbounds deploy` from this one"
        )
    if store not in (None, database.identity):
        raise InputError("this machine uses another database than the pool; set INBOUNDS_DATABASE_URL")


@asynccontextmanager
async def open_worker(database: Database, sweep: Sweep, batch: int) -> AsyncIterator[Worker]:
    """Raises `InputError`, having claimed nothing, if this machine cannot run the sweep."""
    models = sweep.settings.trial_models
    sandbox = await asyncio.to_thread(check_machine, sweep.settings, models)
    outside = await asyncio.to_thread(outside_tasks_of, database, sweep.id)
    await asyncio.to_thread(check_outside, outside, sandbox, sweep.settings.limits.resources())
    async with (
        open_pool(models, throttles(database, sweep.settings, models)) as pool,
        aclosing(Writer(database, sweep.id)) as writer,
    ):
        yield Worker(database, sweep, batch, sandbox, pool, writer)
    # By now the leases of any worker that died have run out.
    await asyncio.to_thread(sandbox.reap, partial(is_dead, database))
