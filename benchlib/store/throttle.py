"""Request pacing that all workers share."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence

import sqlalchemy as sa

from benchlib.models.protocol import Throttle
from benchlib.models.spec import ModelSpec
from benchlib.providers import Provider, providers_of
from benchlib.store.database import Database, outlasting
from benchlib.sweep import SweepFile

RECHECK_SECONDS = 1  # how stale a worker's belief that a provider is unthrottled may be
WINDOW = 20  # a provider that refuses half of this many tries is being asked too fast
FIRST_GAP, LONGEST_GAP, HALF_LIFE = 0.02, 10, 20  # seconds between requests, as learned from 429s

# The exponent is bounded because PostgreSQL treats underflow as an error.
_LEARNED = f"p.gap * 0.5 ^ least(extract(epoch FROM now() - p.gap_at) / {HALF_LIFE}, 50)"

_RESERVE = sa.text(f"""
    INSERT INTO core.providers AS p (key, next_at) VALUES (:key, now() + make_interval(secs => :gap))
    ON CONFLICT (key) DO UPDATE
    SET next_at = greatest(p.next_at, p.paused_until, now())
        + make_interval(secs => greatest(:gap, {_LEARNED}))
    RETURNING extract(epoch FROM next_at - now())::float, greatest(:gap, {_LEARNED})
""")

_PAUSE = sa.text(
    "SELECT extract(epoch FROM paused_until - now())::float FROM core.providers WHERE key = :key"
)

_SLOW_DOWN = sa.text(f"""
    UPDATE core.providers p
    SET paused_until = greatest(paused_until, now() + make_interval(secs => :pause)), gap_at = now(),
        gap = CASE WHEN :widen THEN least(greatest(2 * {_LEARNED}, {FIRST_GAP}), {LONGEST_GAP})
            ELSE {_LEARNED} END
    WHERE key = :key RETURNING gap
""")


class SharedThrottle:
    """Each try reserves its moment in PostgreSQL, unless the provider was just seen to need no pacing."""

    def __init__(self, database: Database, provider: Provider) -> None:
        self._engine = database.autocommit
        rate = provider.limits.requests_per_minute
        self._values = {"key": provider.key, "gap": 60 / rate if rate else 0.0}
        self._free_until = 0.0
        self._tries = 0
        self._refused: deque[int] = deque(maxlen=WINDOW // 2)  # the count of tries at each recent 429

    async def wait(self) -> None:
        while time.monotonic() >= self._free_until:
            until_next, gap = await asyncio.to_thread(self._one, _RESERVE)
            if until_next - gap < 0.001:
                if gap < FIRST_GAP / 4 and not self._values["gap"]:
                    self._free_until = time.monotonic() + RECHECK_SECONDS
                break
            await asyncio.sleep(until_next - gap)
            # A pause may have begun meanwhile.
            if (await asyncio.to_thread(self._one, _PAUSE))[0] <= 0:
                break
        self._tries += 1

    async def slow_down(self, retry_after: float) -> None:
        self._refused.append(self._tries)
        widen = len(self._refused) == self._refused.maxlen and self._tries - self._refused[0] < WINDOW
        if widen:
            self._refused.clear()
        if widen or retry_after:
            await asyncio.to_thread(self._one, _SLOW_DOWN, pause=float(retry_after), widen=widen)
            self._free_until = 0

    @outlasting
    def _one(self, statement: sa.TextClause, **values: object) -> Sequence[float]:
        with self._engine.connect() as connection:
            return connection.execute(statement, self._values | values).one()


def throttles(
    database: Database, settings: SweepFile | None, models: Sequence[ModelSpec]
) -> dict[str, Throttle]:
    """By model name. Models of one provider get the same one."""
    known, limits = (settings.all_models, settings.providers) if settings else ([], {})
    providers = providers_of([*known, *models], limits)
    shared = {provider: SharedThrottle(database, provider) for provider in providers.values()}
    return {model.name: shared[providers[model.name]] for model in models}
