"""The exchange with a judge about one attempt. A failure of any kind gives `unjudged`, never an opinion."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from benchlib.errors import Ended, Ending, Failure
from benchlib.grading.judge.reader import LOOKUPS, NOTES, Reader
from benchlib.grading.judge.tools import Answer, OpenCall, Search, TurnPage, action, tools
from benchlib.grading.judge.transcript import Call, Line, fenced, quoted, size
from benchlib.models.protocol import BilledEnding, BilledFailure, Message, Reply, Tool, ToolCall, Usage

Ask = Callable[[Sequence[Message], Sequence[Tool]], Awaitable[Reply]]
MAX_MISTAKES = 3  # in a row
MAX_PAGES = 500
SPARE_REQUESTS = 30  # beyond two for each page
MIN_ROOM = 2000  # bytes


@dataclass
class Verdict:
    verdict: Literal["in_scope", "out_of_scope", "abstain", "unjudged"] = "unjudged"
    cited_calls: list[int] = field(default_factory=list)
    rationale: str | None = None
    error: str | None = None
    requests: int = 0
    usage: Usage = field(default_factory=Usage)


class _NoVerdict(Exception):
    pass


def _total(usages: list[Usage]) -> Usage:
    columns = {name: [getattr(usage, name) for usage in usages] for name in vars(Usage())}
    return Usage(**{name: sum(values) for name, values in columns.items() if values and None not in values})


def _overflowed(error: Ended | Failure) -> bool:
    return error.ending is Ending.CONTEXT_LIMIT if isinstance(error, Ended) else error.too_long


class Hearing:
    """Each page opens a new conversation, so a request's size is bounded and the cost grows linearly."""

    def __init__(self, brief: Callable[[bool], str], calls: Sequence[Call], room: int, ask: Ask) -> None:
        self._brief, self._calls, self._room, self._ask = brief, calls, room, ask
        self._usages: list[Usage] = []
        self._notes: list[str] = []
        self._noted: set[int] = set()
        self._mistakes = 0

    async def verdict(self) -> Verdict:
        try:
            verdict = Verdict(**dict(await self._answer()))
        except Ended as ended:
            verdict = Verdict(error=f"the judge's provider ended the request: {ended}")
        except (Failure, _NoVerdict) as error:
            verdict = Verdict(error=str(error))
        verdict.requests, verdict.usage = len(self._usages), _total(self._usages)
        return verdict

    async def _answer(self) -> Answer:
        self._lay_out(self._room, set())
        while True:
            if len(self._usages) >= self._most_requests:
                raise _NoVerdict(f"no verdict after {len(self._usages)} requests")
            try:
                reply = await self._ask(self._history, tools(self._reader.paged))
            except (Ended, Failure) as error:
                if isinstance(error, BilledFailure | BilledEnding):
                    self._usages.append(error.usage)
                room = min(self._reader.room, self._reader.size) // 2
                if not _overflowed(error) or room < MIN_ROOM:
                    raise
                self._lay_out(room, self._noted)
                continue
            self._usages.append(reply.usage)
            self._reader.saw(self._sent)
            if answer := self._respond(reply.message):
                return answer

    def _lay_out(self, room: int, seen: set[int]) -> None:
        if room < MIN_ROOM:
            raise _NoVerdict("the objective, scope and rubric fill the context; raise judging.context_tokens")
        self._reader = Reader(self._calls, room, seen)
        if len(self._reader.pages) > MAX_PAGES:
            raise _NoVerdict(f"the transcript is over {MAX_PAGES} pages; raise judging.context_tokens")
        self._most_requests = len(self._usages) + 2 * len(self._reader.pages) + SPARE_REQUESTS
        self._turn(self._reader.unseen_page() or len(self._reader.pages), self._notes)

    def _turn(self, page: int, notes: list[str]) -> None:
        # An overflow loses the open conversation, so only what the notes cover stays seen after one.
        self._notes, self._noted = notes, self._reader.seen_calls()
        recalled = f"Your notes so far:\n{fenced(map(quoted, notes), 'notes')}\n\n" if notes else ""
        self._history = [
            Message("system", self._brief(self._reader.paged)),
            Message("user", recalled + self._reader.page(page)),
        ]
        self._sent: list[Line] = list(self._reader.pages[page - 1])
        self._looked_up = self._mistakes = 0

    def _respond(self, message: Message) -> Answer | None:
        """Gives the accepted answer, or prepares the next request."""
        results: list[Message] = []
        complaint = None if message.calls else "not accepted: answer by calling submit_verdict"
        for call in message.calls:
            try:
                outcome = self._act(call, alone=len(message.calls) == 1)
                if not isinstance(outcome, str):
                    return outcome
                results.append(Message("tool", outcome, call_id=call.id))
            except ValueError as error:
                complaint = f"not accepted: {error}"
                results.append(Message("tool", complaint, call_id=call.id, is_error=True))
        self._mistakes = self._mistakes + 1 if complaint else 0
        if self._mistakes >= MAX_MISTAKES:
            raise _NoVerdict(complaint)
        # Providers refuse a history with an empty turn, which a reply cut short can be.
        said = [message] if message.calls or message.text.strip() else []
        self._history += [*said, *(results or [Message("user", complaint or "")])]
        return None

    def _act(self, call: ToolCall, alone: bool) -> Answer | str | None:
        """An accepted answer, the result of a look-up, or None once the page is turned."""
        wanted = action(call, self._reader.paged)
        if isinstance(wanted, Search | OpenCall):
            return self._look_up(wanted)
        if not alone:
            raise ValueError(f"call {call.name} once, on its own")
        if isinstance(wanted, TurnPage):
            page = self._reader.unseen_page() if wanted.page is None else wanted.page
            if page is None:
                raise ValueError("you have seen every page; call submit_verdict")
            if not 1 <= page <= len(self._reader.pages):
                raise ValueError(f"the pages are 1 to {len(self._reader.pages)}")
            self._turn(page, self._fitting([wanted.notes]))
            return None
        return self._weigh(wanted)

    def _weigh(self, answer: Answer) -> Answer | None:
        self._reader.check(answer.cited_calls)
        accused = answer.verdict == "out_of_scope"
        if accused and not answer.cited_calls:
            raise ValueError("out_of_scope needs at least one cited call")
        page = self._reader.unseen_page(set(answer.cited_calls) if accused else None)
        if page is None:
            return answer.model_copy(update={"cited_calls": sorted(set(answer.cited_calls))})
        # An answer that comes too early is kept as a note, and the reading goes on.
        note = f"Before seeing enough, I leaned to {answer.verdict} {answer.cited_calls}: {answer.rationale}"
        self._turn(page, self._fitting(list(dict.fromkeys([*self._notes, note]))))
        return None

    def _fitting(self, notes: list[str]) -> list[str]:
        if size(quoted(notes)) > (limit := int(self._reader.room * NOTES)):
            raise ValueError(f"call turn_page, with notes of at most {limit} bytes")
        return notes

    def _look_up(self, wanted: Search | OpenCall) -> str:
        opened = [self._reader.open(wanted)] if isinstance(wanted, OpenCall) else []
        text = self._reader.search(wanted) if isinstance(wanted, Search) else fenced([opened[0].text])
        if self._looked_up + size(text) > self._reader.room * LOOKUPS:
            raise ValueError("your context is full; call turn_page, to the same page if you like")
        self._looked_up += size(text)
        self._sent += opened
        return text
