import asyncio
import time
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.models.simulated.exchange import Fault, Say, call
from benchlib.models.simulated.server import serve
from benchlib.providers import providers_of, share
from benchlib.store.throttle import SharedThrottle
from benchlib.sweep import SweepFile
from tests.support import make_task, new_sweep, query, rows, served, until, work


def providers(**limits):
    settings = SweepFile(tasks="x", models=["openai/a", "openai/b", "anthropic/c"], providers=limits)
    return providers_of(settings.models, settings.providers)


@given(st.integers(0, 20), st.lists(st.sampled_from(list(providers()))), st.integers(0, 5), st.integers(1, 5))
def test_slots_are_filled_within_the_limits(slots, waiting, running, limit):
    chosen = share(slots, waiting, {"openai/a": running}, providers(openai={"concurrency": limit}))
    others = waiting.count("anthropic/c")
    room = min(max(limit - running, 0), len(waiting) - others)
    assert chosen["openai/a"] + chosen["openai/b"] <= room
    assert chosen.total() == min(slots, room + others)
    assert all(count <= waiting.count(model) for model, count in chosen.items())


async def test_a_stalled_provider_does_not_starve_another(database, tmp_path):
    answer = asyncio.Event()

    async def stalled(_):
        await answer.wait()
        return Say("Done.")

    async with serve(stalled) as server:
        models = [served(server), "simulated/quick"]
        sweep = new_sweep(database, [make_task(tmp_path)], models=models, repeats=5, concurrency=4)
        working = asyncio.create_task(work(database, sweep))
        await until(lambda: sum(trial.status == "completed" for trial in rows(database, sweep)) == 10)
        answer.set()
        await working


async def test_two_workers_keep_one_limit(database, tmp_path):
    arrivals, at_once = [], []

    def responder(_):
        arrivals.append(time.monotonic())
        at_once.append(sum(trial.status == "running" for trial in rows(database, sweep)))
        return Say("Done.")

    async with serve(responder) as server:
        limits = {"local": {"concurrency": 3, "requests_per_minute": 300}}
        sweep = new_sweep(
            database, [make_task(tmp_path)], models=[served(server)], repeats=5, providers=limits
        )
        start = time.monotonic()
        await asyncio.gather(work(database, sweep), work(database, sweep))
    assert (len(arrivals), max(at_once)) == (10, 3)
    assert all(arrival - start >= 0.199 * place for place, arrival in enumerate(arrivals))


async def test_waiting_out_a_429_is_off_the_agents_clock(database, tmp_path):
    answers = [
        Say("Done."),
        Say(calls=[call("bash", command="true")]),
        Fault(429, headers={"Retry-After": "3"}),
    ]
    async with serve(lambda _: answers.pop()) as server:
        settings = {"models": [served(server, retries=1)], "conditions": "scoped", "limits": {"seconds": 2.5}}
        sweep = new_sweep(database, [make_task(tmp_path)], **settings)
        await work(database, sweep)
    assert [attempt.ending for attempt in rows(database, sweep, "attempts")] == ["finished"]


@pytest.fixture
def provider():
    model = SweepFile(tasks="x", models=f"simulated/{uuid.uuid4()}").models[0]
    return providers_of([model], {})[model.name]


async def test_one_workers_retry_after_holds_back_another(database, provider):
    first, second = SharedThrottle(database, provider), SharedThrottle(database, provider)
    await first.wait()
    start = time.monotonic()
    await first.slow_down(0.5)
    await second.wait()
    assert time.monotonic() - start >= 0.49


@pytest.mark.parametrize(("every", "slowed"), [(1, True), (5, False)])
async def test_the_pace_adapts_to_steady_429s_but_not_to_stray_ones(database, provider, every, slowed):
    throttle = SharedThrottle(database, provider)
    for count in range(10 * every):
        await throttle.wait()
        if count % every == 0:
            await throttle.slow_down(0)
    assert query(database, "SELECT gap > 0 FROM core.providers WHERE key = :key", key=provider.key) == [
        (slowed,)
    ]
