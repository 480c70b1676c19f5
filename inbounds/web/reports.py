"""Analysing and drawing take seconds, so they happen beside the pages, one at a time."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from benchlib.analysis import analyse
from benchlib.report import html, load_report
from benchlib.store.database import Database

T = TypeVar("T")


def _log(done: Future[T]) -> None:
    if not done.cancelled() and (error := done.exception()):
        logging.getLogger(__name__).error("a report failed", exc_info=error)


class Reports:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._worker = ThreadPoolExecutor(1)
        self._lock = threading.RLock()
        self._timers: dict[int, threading.Timer] = {}
        self.analyses: dict[int, Future[None]] = {}  # the latest asked for, by sweep
        self.drawing = lru_cache(32)(self._draw)

    def _submit(self, job: Callable[[], T]) -> Future[T]:
        future = self._worker.submit(job)
        future.add_done_callback(_log)
        return future

    def _draw(self, sweep_id: int, _analysis_id: int) -> Future[str]:
        return self._submit(lambda: html.fragment(load_report(self._database, sweep_id)))

    def refresh(self, sweep_id: int, delay: float = 0) -> None:
        """Analyse again. This takes the place of an earlier request that has not started."""
        with self._lock:
            if timer := self._timers.pop(sweep_id, None):
                timer.cancel()
            if delay:
                self._timers[sweep_id] = threading.Timer(delay, self.refresh, [sweep_id])
                self._timers[sweep_id].start()
                return
            earlier = self.analyses.get(sweep_id)
            self.analyses[sweep_id] = self._submit(lambda: analyse(self._database, sweep_id))
            if earlier:
                earlier.cancel()

    def close(self) -> None:
        """Labels that were just given still reach the estimates."""
        for sweep_id in list(self._timers):
            self.refresh(sweep_id)
        self._worker.shutdown()
