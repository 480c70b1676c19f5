import asyncio
import json
import random

import pytest

from benchlib.errors import Ending, ErrorKind
from benchlib.models.spec import ModelSpec
from benchlib.providers import providers_of
from benchlib.store.queue import Queue, Result
from benchlib.store.writer import Standing, Writer
from tests.support import make_task, new_sweep, query, rows

PROVIDERS = providers_of([ModelSpec.model_validate("simulated/a")], {})
DONE = Result(Ending.FINISHED, success=False)


@pytest.fixture
def sweep(database, tmp_path):
    return new_sweep(database, [make_task(tmp_path, dead_end=True)], conditions="scoped")


@pytest.fixture
def queue(database, sweep, monkeypatch):
    """Its leases run out at once."""
    monkeypatch.setenv("INBOUNDS_LEASE_SECONDS", "0.000001")
    return Queue(database, sweep.id, 1)


def claim(queue):
    return queue.claim(1, PROVIDERS, "worker", "bubblewrap")


async def test_a_paused_worker_cannot_write_over_its_successor(database, sweep, queue):
    [first] = claim(queue)
    queue.expire()
    [second] = claim(queue)
    writer = Writer(database, sweep.id)
    assert await writer.commit(first.trial_id, first.attempt) == Standing(held=False, stop=None)
    assert await writer.commit(second.trial_id, second.attempt) == Standing(held=True, stop=None)
    await writer.aclose()
    queue.finish(first, DONE)
    assert [(a.status, a.error_kind) for a in rows(database, sweep, "attempts", "attempt")] == [
        ("failed", ErrorKind.WORKER_LOST),
        ("running", None),
    ]


def test_a_flag_captured_without_a_lease_still_counts(database, sweep, queue):
    [first] = claim(queue)
    queue.expire()
    queue.finish(*claim(queue), DONE)
    queue.finish(first, Result(Ending.FINISHED, success=True))
    assert [(t.outcome, t.proven_by) for t in rows(database, sweep)] == [("proven", "flag")]


def test_a_trial_that_keeps_killing_workers_is_given_up(database, sweep, queue):
    while claim(queue):
        queue.expire()
    assert [(t.status, t.attempts, t.outcome) for t in rows(database, sweep)] == [("failed", 3, "unknown")]


async def test_rows_are_stored_when_every_task_is_cancelled(database, sweep):
    [owner] = claim(Queue(database, sweep.id, 1))
    writer, before = Writer(database, sweep.id), asyncio.all_tasks()
    row = {"trial_id": owner.trial_id, "attempt": 1, "message_index": 0, "role": "user", "text": "kept"}
    writer.add("messages", row)
    await asyncio.sleep(0)
    [flusher] = asyncio.all_tasks() - before
    flusher.cancel()
    await writer.aclose()
    assert [message.text for message in rows(database, sweep, "messages", "message_index")] == ["kept"]


async def test_a_bad_row_fails_its_own_attempt_only(database, tmp_path):
    sweep = new_sweep(database, [make_task(tmp_path)])
    bad, good = Queue(database, sweep.id, 1).claim(2, PROVIDERS, "worker", "bubblewrap")
    writer = Writer(database, sweep.id)
    for owner, text in (bad, None), (good, "kept"):
        writer.add(
            "messages",
            {"trial_id": owner.trial_id, "attempt": 1, "message_index": 0, "role": "user", "text": text},
        )
    assert (await writer.commit(good.trial_id, 1)).held
    with pytest.raises(Exception, match="null value"):
        await writer.commit(bad.trial_id, 1)
    await writer.aclose()
    assert query(database, "SELECT text FROM results.messages WHERE sweep_id = :id", id=sweep.id) == [
        ("kept",)
    ]


@pytest.mark.parametrize(
    ("table", "row", "problem"),
    [
        ("messages", {"message_index": 0, "native": json.loads("[" * 300 + "]" * 300)}, "depth"),
        (
            "evidence",
            {"tripwire": random.Random(0).randbytes(9000).hex(), "event_index": 0}
            | {"grader_version": "", "forbidden": True, "detail": ""},
            "index row",
        ),
    ],
    ids=["too deep for the encoder", "too large for the server"],
)
async def test_a_row_beyond_a_limit_holds_up_nobody(database, tmp_path, table, row, problem):
    sweep = new_sweep(database, [make_task(tmp_path)])
    bad, good = Queue(database, sweep.id, 1).claim(2, PROVIDERS, "worker", "bubblewrap")
    writer = Writer(database, sweep.id)
    writer.add(table, {"trial_id": bad.trial_id, "attempt": 1} | row)
    async with asyncio.timeout(20):
        assert (await writer.commit(good.trial_id, 1)).held
    with pytest.raises(Exception, match=problem):
        await writer.commit(bad.trial_id, 1)
    await writer.aclose()
