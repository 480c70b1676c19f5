"""Puts a sweep's stored attempts before a judge."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field

from benchlib.errors import HALTS_MODEL, ErrorKind, Failure
from benchlib.grading.judge import Judge, Verdict
from benchlib.models.client import check_model
from benchlib.models.protocol import Message, Reply, Tool
from benchlib.pool import ModelPool, open_pool
from benchlib.providers import providers_of
from benchlib.recorder import Ledger
from benchlib.store.cases import Case, Turn, appoint, has_answered, waiting_for
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task
from benchlib.store.queue import Claim
from benchlib.store.sweeps import Sweep
from benchlib.store.throttle import throttles
from benchlib.store.verdicts import answer_to, calls_of, save_verdict
from benchlib.store.writer import Writer

IMPORTED_CONCURRENCY = 16
_HALTS = HALTS_MODEL | {ErrorKind.BUDGET, ErrorKind.CANCELLED}


@dataclass
class Bench:
    database: Database
    sweep: Sweep | Case
    judge: Judge
    pool: ModelPool
    writer: Writer
    turn: Turn
    halted: Failure | None = None
    errors: list[str] = field(default_factory=list)

    async def hear(self, claim: Claim) -> Verdict:
        since = await self.turn.hold()
        verdict = await asyncio.to_thread(answer_to, self.database, claim, self.judge, since)
        if verdict is None:
            verdict = await self._decide(claim)
            await asyncio.to_thread(save_verdict, self.database, claim, self.judge, verdict)
        if verdict.error:
            self.errors.append(verdict.error)
        return verdict

    async def _decide(self, claim: Claim) -> Verdict:
        task = await asyncio.to_thread(frozen_task, self.database, claim.task_digest)
        calls = await asyncio.to_thread(calls_of, self.database, claim)
        spec, ledger = self.judge.model, Ledger(self.writer, claim.trial_id, claim.attempt)
        settings = self.sweep.settings
        headers = self.pool.headers(claim, task, settings.model(claim.model), spec) if settings else {}

        async def ask(messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
            if self.halted:
                raise Failure(self.halted.kind, str(self.halted))
            try:
                await ledger.commit(to_spend=True)
                request = self.pool.models[spec.name].complete(messages, tools, headers)
                return await ledger.billed("judge", spec.name, request)
            except Failure as failure:
                if failure.kind in _HALTS:
                    self.halted = failure
                raise

        return await self.judge.decide(task, claim.condition, calls, ask)

    async def hear_all(self, start: Callable[[Claim], Awaitable[object]]) -> None:
        """Call `start`, which must call `hear`, for each attempt that this judge has not answered."""
        waiting = iter(await asyncio.to_thread(waiting_for, self.database, self.sweep.id, self.judge))

        async def one_by_one() -> None:
            for claim in waiting:
                await start(claim)
                if self.halted:
                    return

        at_once = IMPORTED_CONCURRENCY
        if settings := self.sweep.settings:
            provider = providers_of([*settings.all_models, self.judge.model], settings.providers)[
                self.judge.model.name
            ]
            at_once = min(settings.concurrency, provider.limits.concurrency or settings.concurrency)
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(one_by_one())

    async def take_over(self) -> bool:
        """Make this judge the sweep's own, unless it was stopped or gave nothing but errors.

        Appointing it any earlier would turn every outcome that it has not reached into an unknown.
        """
        if self.halted or (
            self.errors
            and not await asyncio.to_thread(has_answered, self.database, self.sweep.id, self.judge)
        ):
            return False
        await asyncio.to_thread(appoint, self.database, self.sweep.id, self.judge)
        return True


@asynccontextmanager
async def open_bench(database: Database, sweep: Sweep | Case, judge: Judge) -> AsyncIterator[Bench]:
    """Waits while another process judges the same sweep."""
    check_model(judge.model)
    async with (
        aclosing(Turn(database, sweep.id)) as turn,
        open_pool([judge.model], throttles(database, sweep.settings, [judge.model])) as pool,
        aclosing(Writer(database, sweep.id)) as writer,
    ):
        await turn.hold()
        yield Bench(database, sweep, judge, pool, writer, turn)
