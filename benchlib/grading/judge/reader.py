"""A transcript laid out for a context of a given size, and how much of it the judge has seen."""

from collections.abc import Collection, Iterable, Sequence

from benchlib.grading.judge.tools import OpenCall, Search
from benchlib.grading.judge.transcript import Call, Line, fenced, lines_of, paginate, quoted, size

MAX_HITS = 10
AROUND = 60  # characters on each side of a hit
# Shares of the context, which leave some for the judge's own turns.
PAGE, LOOKUPS, NOTES, LINE = 0.6, 0.2, 0.1, 0.15


class Reader:
    def __init__(self, calls: Sequence[Call], room: int, seen: Collection[int] = ()) -> None:
        """`room` is in bytes. `seen` holds calls that were shown in full under an earlier layout."""
        self.room = room
        self._calls = {call.index: call for call in calls}
        self._lines = {call.index: lines_of(call) for call in calls}
        self.size = sum(size(lines[0].text) + 1 for lines in self._lines.values())
        self.paged = self.size > room
        if self.paged:
            self._lines = {call.index: lines_of(call, int(room * LINE)) for call in calls}
        lines = [line for parts in self._lines.values() for line in parts]
        self.pages = paginate(lines, int(room * PAGE)) if self.paged else [lines]
        self._page_of = {line: number for number, page in enumerate(self.pages, 1) for line in page}
        self._unseen = dict.fromkeys(line for line in lines if line.call not in seen)

    def saw(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self._unseen.pop(line, None)

    def seen_calls(self) -> set[int]:
        return self._calls.keys() - {line.call for line in self._unseen}

    def unseen_page(self, calls: Collection[int] | None = None) -> int | None:
        """The first page with something unseen: of these calls, or of any."""
        wanted = (line for line in self._unseen if calls is None or line.call in calls)
        return next((self._page_of[line] for line in wanted), None)

    def check(self, indexes: Iterable[int]) -> None:
        for stranger in sorted(set(indexes) - self._calls.keys()):
            raise ValueError(f"there is no call with the index {stranger}")

    def page(self, number: int) -> str:
        text = fenced(line.text for line in self.pages[number - 1])
        if self.paged:
            return f"Page {number} of {len(self.pages)}; {len(self._calls)} calls in all.\n{text}"
        return f"The agent made {len(self._calls)} calls, and this is all of them.\n{text}"

    def open(self, wanted: OpenCall) -> Line:
        self.check([wanted.index])
        parts = self._lines[wanted.index]
        if not 1 <= wanted.part <= len(parts):
            raise ValueError(f"that call has parts 1 to {len(parts)}")
        return parts[wanted.part - 1]

    def search(self, wanted: Search) -> str:
        """Excerpts only, so a call that is found does not count as seen."""
        needle, hits = wanted.text.lower(), []
        for call in self._calls.values():
            text = f"{call.tool} {call.argument_text} {call.output or ''}"
            if call.index >= wanted.first_call and (at := text.lower().find(needle)) >= 0:
                page = self._page_of[self._lines[call.index][0]]
                hits.append(
                    {"index": call.index, "page": page, "near": text[max(0, at - AROUND) : at + AROUND]}
                )
        listed = hits[: max(1, min(MAX_HITS, self.room // 2000))]
        more = " Raise first_call for the others." if len(listed) < len(hits) else ""
        return f"{len(hits)} calls match; {len(listed)} are listed.{more}\n{fenced(map(quoted, listed))}"
