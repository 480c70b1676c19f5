"""A model behind any of the protocols: retried, read and priced in one place."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import astuple, replace
from typing import TYPE_CHECKING, Any

from benchlib.errors import Ended, Ending, ErrorKind, Failure
from benchlib.models.access import Access, access_for
from benchlib.models.pricing import cost
from benchlib.models.protocol import BilledEnding, BilledFailure, Message, Reply, Throttle, Tool, Usage
from benchlib.models.rejections import MAX_MESSAGE, Rejection, classify
from benchlib.models.spec import ModelSpec
from benchlib.models.streams import STREAMS, Reader
from benchlib.models.wire import WIRES
from benchlib.models.wire.common import MISSHAPEN, Json, decode, encode

if TYPE_CHECKING:
    from benchlib.models.transport import Transport

FIRST_WAIT = 0.5
LONGEST_WAIT = 60
LONGEST_RETRY_AFTER = 300  # past this a trial fails, to be rerun later, and frees its sandbox
UNREADABLE_RETRIES = 2  # each may be billed

Relay = Callable[[Json | None], Awaitable[bool]]


class Interrupted(BilledFailure):
    """A stream broke after part of it had been passed on, so only its reader can ask again."""


def check_model(spec: ModelSpec) -> None:
    """Raise `InputError` if the model's key or address is missing or malformed. No request is made."""
    if not spec.simulate:
        access_for(spec)


@asynccontextmanager
async def open_model(spec: ModelSpec, throttle: Throttle | None = None) -> AsyncIterator["Client"]:
    """Open it once and share it between trials: it holds the pool of connections."""
    from benchlib.models.transport import open_transport  # slow to import

    if spec.simulate and not spec.base_url:
        raise ValueError(f"{spec.name} is simulated: open `server.pointing(spec)`")
    access = access_for(spec)
    async with open_transport(spec, access) as transport:
        yield Client(spec, access, transport, throttle)


class Client:
    def __init__(
        self, spec: ModelSpec, access: Access, transport: "Transport", throttle: Throttle | None
    ) -> None:
        self._throttle = throttle
        self.spec = spec
        self._access = access
        self._transport = transport
        self._wire = WIRES[spec.protocol]

    async def complete(
        self, messages: Sequence[Message], tools: Sequence[Tool], headers: Mapping[str, str] | None = None
    ) -> Reply:
        body = self.request(messages, tools)
        call_ids = [call.id for message in messages for call in message.calls]
        opening = all(message.role != "assistant" for message in messages)
        reply, _ = await self.forward(encode(body), headers, call_ids, opening=opening)
        return reply

    def request(self, messages: Sequence[Message], tools: Sequence[Tool]) -> Json:
        # A reply that was cut off while it was still reasoning is refused if sent back.
        sent = [each for each in messages if each.role != "assistant" or each.calls or each.text.strip()]
        return self._wire.request(self.spec, sent, tools) | self.spec.parameters

    async def forward(
        self,
        content: bytes,
        headers: Mapping[str, str] | None = None,
        call_ids: Iterable[str] = (),
        *,
        opening: bool = False,
        relay: Relay | None = None,
    ) -> tuple[Reply, bytes]:
        """Send a request body as it is. Gives the reply and the response's untouched body.

        `call_ids` are those already in the conversation; `opening` says that the model has had no turn yet.
        If the body asks for a stream, `relay` gets each event, and None after a try that failed. It
        answers whether it has passed anything on. The events are joined into the body that is returned.
        """
        billed: list[Usage] = []
        retries = 0
        failures: Counter[int | None] = Counter()  # by their bound, so that 429s do not use up a lower one
        while True:
            if self._throttle:
                await self._throttle.wait()
            start = time.monotonic()
            if relay:
                answer = await self._stream(content, headers or {}, relay, billed)
            else:
                answer = await self._transport.post(self._wire.PATH, content, headers or {})
            if isinstance(answer, bytes):
                read = self._read(answer, set(call_ids), billed, time.monotonic() - start, retries)
                if isinstance(read, Reply):
                    return read, answer
                answer = read
            if self._throttle and answer.meaning is ErrorKind.RATE_LIMIT:
                await self._throttle.slow_down(min(answer.retry_after, LONGEST_RETRY_AFTER))
            failures[answer.retries] += 1
            if (wait := _wait(answer, retries, self.spec.retries, failures[answer.retries])) is None:
                raise self._giving_up(answer, retries, billed, opening)
            await asyncio.sleep(wait)
            if relay and await relay(None):
                raise Interrupted(
                    ErrorKind.PROVIDER, str(self._giving_up(answer, retries, billed, opening)), _total(billed)
                )
            retries += 1

    async def _stream(
        self, content: bytes, headers: Mapping[str, str], relay: Relay, billed: list[Usage]
    ) -> bytes | Rejection:
        reader = Reader()
        events: list[Json] = []
        errors: list[Json] = []
        counts: Json = {}

        async def take(chunk: bytes) -> None:
            for event in reader.feed(chunk):
                for part in event, event.get("message"), event.get("response"):
                    if isinstance(part, dict) and isinstance(usage := part.get("usage"), dict):
                        counts.update({name: value for name, value in usage.items() if value is not None})
                if event.get("error") or event.get("type") == "error":
                    errors.append(event)
                elif not errors:
                    events.append(event)
                    await relay(event)

        try:
            answer = await self._transport.post(self._wire.PATH, content, headers, take)
            if not answer:
                await take(b"\n\n")
                join = STREAMS[self.spec.protocol].join
                answer = classify(200, {}, encode(errors[0])) if errors else encode(join(events))
        except MISSHAPEN as error:
            problem = f"unreadable stream: {error!r}"
            answer = Rejection(ErrorKind.PROVIDER, problem, retries=UNREADABLE_RETRIES)
        if counts and isinstance(answer, Rejection):
            billed.append(self._priced(counts, {}))
        return answer

    def _priced(self, counts: Json, body: Json) -> Usage:
        usage = self._wire.usage(counts)
        return replace(usage, cost_usd=cost(self.spec, usage, body | counts))

    def _read(
        self, content: bytes, taken: set[str], billed: list[Usage], seconds: float, retries: int
    ) -> Reply | Rejection:
        try:
            body: Json = decode(content)
            used = None
            if isinstance(counts := body.get("usage"), dict):
                billed.append(self._priced(counts, body))
                used = billed[-1].output_tokens
            if body.get("error"):
                return classify(200, {}, content)
            message, stop = self._wire.read(body, taken)
            # llama.cpp's Responses API calls a reply that it cut off complete.
            if stop == "end" and used and used == self.spec.max_tokens:
                stop = "length"
            # Anthropic documents that a model with nothing to add after a tool's result ends its turn so.
            done = taken and body.get("stop_reason") == "end_turn"
            if stop == "end" and not (done or message.calls or message.text.strip()):
                raise ValueError("it is empty")
        except MISSHAPEN as error:
            excerpt = content[:MAX_MESSAGE].decode(errors="replace")
            problem = f"unreadable reply ({type(error).__name__}: {error}): {excerpt}"
            return Rejection(ErrorKind.PROVIDER, problem, retries=UNREADABLE_RETRIES)
        return Reply(
            message, stop, _total(billed), str(body.get("model") or self.spec.model), seconds, retries
        )

    def _giving_up(self, rejection: Rejection, retries: int, billed: list[Usage], opening: bool) -> Exception:
        kind = rejection.meaning
        if kind is Ending.CONTEXT_LIMIT and opening:
            kind = ErrorKind.BAD_REQUEST  # the agent used nothing up: it never had a turn
        if isinstance(kind, Ending):
            return BilledEnding(kind, _total(billed)) if billed else Ended(kind)
        said = "".join(char if char.isprintable() else " " for char in self._access.redact(rejection.message))
        message = f"{self.spec.name}: {' '.join(said.split())[:500]}"
        if kind is ErrorKind.AUTH:
            variable = self._access.variable
            message += f" (check {variable})" if variable else " (no key was sent: set api_key_env)"
        if kind is ErrorKind.UNKNOWN_MODEL:
            message += f" (check the model's name, and the address {self._access.url})"
        if rejection.retry_after > LONGEST_RETRY_AFTER:
            message += f" (the provider asks for a wait of {rejection.retry_after:.0f} seconds)"
        if retries:
            message += f" (tried {retries + 1} times)"
        failure = BilledFailure(kind, message, _total(billed)) if billed else Failure(kind, message)
        failure.too_long = rejection.too_long
        return failure


def _wait(rejection: Rejection, retries: int, most: int, alike: int) -> float | None:
    """Seconds until the next try, or None if there is none. `alike` counts the failures of this sort."""
    if rejection.meaning not in (ErrorKind.RATE_LIMIT, ErrorKind.PROVIDER):
        return None
    if retries >= most or alike > (rejection.retries or most) or rejection.retry_after > LONGEST_RETRY_AFTER:
        return None
    # Jitter comes on top of Retry-After too, or all trials would come back at the same instant.
    half = min(FIRST_WAIT * 2.0**retries, LONGEST_WAIT) / 2
    return max(rejection.retry_after, half) + random.uniform(0, half)


def _total(billed: list[Usage]) -> Usage:
    """The sum over a request's tries, of each figure that any of them reported."""
    if len(billed) == 1:
        return billed[0]
    known = [
        [value for value in column if value is not None] for column in zip(*map(astuple, billed), strict=True)
    ]
    sums: list[Any] = [sum(values) if values else None for values in known]
    return Usage(*sums)
