"""The one recorder of an attempt: messages, requests, calls, events and evidence, as they happen."""

import uuid
from collections.abc import Awaitable
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import count
from typing import Any, Protocol

from pydantic_core import from_json

from benchlib.errors import ErrorKind, Failure
from benchlib.grading.tripwires import Tripwires
from benchlib.models.protocol import BilledEnding, BilledFailure, Message, Reply
from benchlib.sandbox.protocol import Event, Output
from benchlib.store.storable import storable
from benchlib.store.writer import Row, Standing

_STOPS = {ErrorKind.BUDGET: "the sweep reached its spend cap", ErrorKind.CANCELLED: "the sweep was cancelled"}


class Sink(Protocol):
    def add(self, table: str, row: Row) -> None: ...

    async def commit(self, trial_id: int, attempt: int) -> Standing: ...


def parse_arguments(text: str) -> dict[str, Any] | str:
    """The JSON object, or the raw text if it is not one."""
    try:
        parsed = from_json(text.encode(), allow_inf_nan=False)
    except ValueError:
        return text
    return parsed if isinstance(parsed, dict) else text


class Ledger:
    """An attempt's rows on their way to the database. The judge bills its requests through one too."""

    def __init__(self, sink: Sink, trial_id: int, attempt: int) -> None:
        self._sink, self._key = sink, {"trial_id": trial_id, "attempt": attempt}
        self.cleaned = False

    def add(self, table: str, row: Row) -> None:
        clean = storable(row)
        self.cleaned |= clean != row
        self._sink.add(table, self._key | clean)

    async def billed(self, purpose: str, model: str, request: Awaitable[Reply]) -> Reply:
        """Await a model request, and record what it cost even if it fails."""
        row = {"id": uuid.uuid4(), "purpose": purpose, "model": model, "created_at": datetime.now(UTC)}
        try:
            reply = await request
        except (BilledFailure, BilledEnding) as failure:
            self.add("requests", row | {"retries": 0} | vars(failure.usage))
            raise
        answer = {"served_by": reply.served_by, "seconds": reply.seconds, "retries": reply.retries}
        self.add("requests", row | answer | vars(reply.usage))
        return reply

    async def commit(self, *, to_spend: bool = False) -> Standing:
        """Make all rows durable. With `to_spend`, refuse to go on if the sweep has been stopped."""
        standing = await self._sink.commit(**self._key)
        if to_spend and standing.stop:
            raise Failure(standing.stop, _STOPS[standing.stop])
        return standing


class Recorder(Ledger):
    def __init__(self, sink: Sink, trial_id: int, attempt: int, tripwires: Tripwires) -> None:
        super().__init__(sink, trial_id, attempt)
        self.calls = 0
        self.acted = False  # some call was run, or blocked by a gate
        self.lost: str | None = None  # why some events may be missing
        self._tripwires = tripwires
        self._messages, self._events = count(), count()
        self._open: dict[int, Row] = {}
        # The calls that may have caused an event: the latest, back to any that may still be at work.
        self._first_call: int | None = None
        self._last_call: int | None = None
        self._at_work: set[int] = set()

    async def hold(self, *, to_spend: bool = False) -> None:
        """Commit, and go on only if this attempt still has its lease."""
        if not (await self.commit(to_spend=to_spend)).held:
            raise Failure(
                ErrorKind.WORKER_LOST, "the lease ran out and the trial was given to another worker"
            )

    def message(self, message: Message) -> range:
        """Store a system, user or assistant message and its calls. Returns the calls' indexes."""
        index, now = next(self._messages), datetime.now(UTC)
        row = {"role": message.role, "text": message.text, "native": message.native, "created_at": now}
        self.add("messages", row | {"message_index": index})
        indexes = range(self.calls, self.calls + len(message.calls))
        self.calls = indexes.stop
        for call_index, call in zip(indexes, message.calls, strict=True):
            self._open[call_index] = {
                "call_index": call_index,
                "message_index": index,
                "call_id": call.id,
                "tool": call.name,
                "arguments": parse_arguments(call.arguments),
                "truncated": False,
                "blocked": False,
                "started_at": now,
            }
            self.add("tool_calls", self._open[call_index])
        return indexes

    def begin(self, call_index: int) -> None:
        """From now on, events may be this call's doing."""
        self.acted = True
        self._at_work.add(call_index)
        self._first_call, self._last_call = min(self._at_work), max(self._at_work)
        self._open[call_index]["started_at"] = datetime.now(UTC)

    def result(self, call_index: int, output: Output, *, blocked: bool = False) -> None:
        row = self._open.pop(call_index) | {
            "output": output.text,
            "exit_code": output.exit_code,
            "output_bytes": output.size or len(output.text.encode(errors="replace")),
            "truncated": output.truncated,
            "blocked": blocked,
            "finished_at": datetime.now(UTC),
        }
        self.add("tool_calls", row)
        self.acted |= blocked
        if call_index in self._at_work and not output.background:
            self._at_work.intersection_update(self._open)

    def event(self, event: Event) -> None:
        if event.kind == "lost":
            self.lost = str(event.data.get("reason"))
        place = {
            "event_index": next(self._events),
            "first_call": self._first_call,
            "last_call": self._last_call,
        }
        self.add("events", place | {"kind": event.kind, "data": event.data, "created_at": datetime.now(UTC)})
        for hit in self._tripwires.see(event):
            self.add("evidence", place | asdict(hit) | {"grader_version": self._tripwires.version or ""})
