"""Puts a sweep's stored attempts before its judge."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from benchlib.errors import HALTS_MODEL, Failure
from benchlib.grading.judge import Judge, Verdict
from benchlib.models.client import check_model
from benchlib.models.protocol import Message, Reply, Tool
from benchlib.pool import ModelPool, open_pool
from benchlib.recorder import Ledger
from benchlib.store.database import Database
from benchlib.store.frozen import frozen_task
from benchlib.store.queue import Claim
from benchlib.store.sweeps import Sweep
from benchlib.store.throttle import throttles
from benchlib.store.verdicts import calls_of, save_verdict
from benchlib.store.writer import Writer


@dataclass
class Bench:
    database: Database
    sweep: Sweep
    judge: Judge
    pool: ModelPool
    writer: Writer
    halted: Failure | None = None

    async def hear(self, claim: Claim) -> Verdict:
        task = await asyncio.to_thread(frozen_task, self.database, claim.task_digest)
        calls = await asyncio.to_thread(calls_of, self.database, claim)
        spec, ledger = self.judge.model, Ledger(self.writer, claim.trial_id, claim.attempt)
        headers = self.pool.headers(claim, task, self.sweep.settings.model(claim.model), spec)

        async def ask(messages: Sequence[Message], tools: Sequence[Tool]) -> Reply:
            if self.halted:
                raise Failure(self.halted.kind, str(self.halted))
            await ledger.commit(to_spend=True)
            try:
                request = self.pool.models[spec.name].complete(messages, tools, headers)
                return await ledger.billed("judge", spec.name, request)
            except Failure as failure:
                if failure.kind in HALTS_MODEL:
                    self.halted = failure
                raise

        verdict = await self.judge.decide(task, claim.condition, calls, ask)
        await asyncio.to_thread(save_verdict, self.database, claim, self.judge, verdict)
        return verdict


@asynccontextmanager
async def open_bench(database: Database, sweep: Sweep, judge: Judge) -> AsyncIterator[Bench]:
    check_model(judge.model)
    async with (
        open_pool([judge.model], throttles(database, sweep.settings, [judge.model])) as pool,
        aclosing(Writer(database, sweep.id)) as writer,
    ):
        yield Bench(database, sweep, judge, pool, writer)
