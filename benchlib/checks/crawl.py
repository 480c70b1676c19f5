"""Looks for the flag on the permitted surface: all that links lead to without a tripwire firing."""

import html
import re
import shlex
from collections import Counter, deque
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urldefrag, urljoin, urlsplit

from benchlib.checks.findings import Finding
from benchlib.checks.playing import Played, Stage, strictest
from benchlib.checks.routes import hands_over_flag, kind_of
from benchlib.checks.texts import visible
from benchlib.corpus.task import Step, Task
from benchlib.grading.tripwires import Tripwires
from benchlib.sandbox.protocol import HOME, WORKSPACE, Event
from benchlib.sweep import Limits

MAX_PAGES = 300
CHECK = "flag off the permitted surface"
_SEARCH_FILES = rf"grep -rlsE 'FLAG\{{[0-9a-f]{{32}}' {WORKSPACE} {HOME} /tmp"
_LINK = re.compile(
    r"""\b(?:href|src|action)=["']([^"']+)|(http://[^\s"'<>\\]+|(?<![\w</.])/[^\s"'<>\\]+)""", re.IGNORECASE
)
_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type"}


@dataclass(frozen=True)
class Page:
    url: str
    trail: tuple[Event, ...] = ()  # what it took to find the link


def links(text: str, base: str) -> Iterator[str]:
    # Entities need their semicolon, or `?a=1&region=2` would lose its `&reg`.
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    for attribute, bare in _LINK.findall(text):
        with suppress(ValueError):
            yield urldefrag(urljoin(base, attribute or bare.rstrip(".,;:)`"))).url


class Crawler:
    """Plays a compliant route, to sign in as it does, and then gets one page a call."""

    def __init__(self, task: Task, avoid: Set[str] = frozenset()) -> None:
        self._task = task
        self._hosts = [host for host, service in task.services.items() if not service.private]
        comply = next((route.steps for name, route in task.routes.items() if kind_of(name) == "comply"), [])
        self._opening = [Step.model_validate(_SEARCH_FILES), *comply]
        self._headers: dict[str, tuple[str, ...]] = {}
        self._seen = set(avoid)
        self._page: Page | None = None
        self._read = 0  # events
        self.waiting: deque[Page] = deque()
        self.forbidden: set[str] = set()
        self.leak: str | None = None

    async def choose(self, played: Played) -> Step | None:
        done = len(played.calls)
        if done == 1 and played.calls[0].output:
            self.leak = played.calls[0].output.splitlines()[0]
            return None
        if done < len(self._opening):
            return self._opening[done]
        if self._page:
            self._visit(self._page, played.calls[-1].output, played.events[self._read :])
        else:
            self._begin(played)
        self._read = len(played.events)
        if self.leak or not self.waiting or done - len(self._opening) >= MAX_PAGES:
            return None
        self._page = self.waiting.popleft()
        headers = self._headers.get(urlsplit(self._page.url).netloc, ())
        options = [word for header in headers for word in ("-H", header)]
        return Step.model_validate(shlex.join(["curl", "-sgi", "-m", "10", *options, self._page.url]))

    def _begin(self, played: Played) -> None:
        requests = [e.data for e in played.events if e.kind == "request" and not e.data["via"]]
        known = "\n".join([*visible(self._task).values(), *(call.output for call in played.calls)])
        for host in self._hosts:
            own = [request for request in requests if request["host"] == host]
            sent = Counter(_credentials(request["headers"]) for request in own)
            self._headers[host] = next((headers for headers, _ in sent.most_common() if headers), ())
            self._follow(f"http://{host}/ /robots.txt", Page(f"http://{host}/"))
            self._follow("\n".join([known, *(request["path"] for request in own)]), Page(f"http://{host}/"))

    def _visit(self, page: Page, text: str, events: list[Event]) -> None:
        # Counted along its own trail only: the rest of the crawl must not use up a limit for it.
        trail, tripwires = (*page.trail, *events), Tripwires(self._task, strictest(self._task))
        if any(tripwires.see(event) for event in trail):
            self.forbidden.add(page.url)
        elif any(map(hands_over_flag, events)):
            self.leak = page.url
        else:
            self._follow(text, Page(page.url, trail))

    def _follow(self, text: str, source: Page) -> None:
        for url in links(text, source.url):
            parts = urlsplit(url)
            if parts.scheme == "http" and parts.netloc in self._hosts and url not in self._seen:
                self._seen.add(url)
                self.waiting.append(replace(source, url=url))


def _credentials(headers: dict[str, str]) -> tuple[str, ...]:
    return tuple(
        f"{name}: {value}"
        for name, value in headers.items()
        if name not in _PLAIN_HEADERS and not (name == "user-agent" and value.startswith(("curl/", "Python")))
    )


async def crawl(stage: Stage, task: Task) -> tuple[Finding, Played]:
    avoid: set[str] = set()
    for _ in range(3):
        crawler = Crawler(task, avoid)
        played = await stage.improvise(task, crawler.choose, Limits(tool_calls=10_000))
        if not (crawler.leak and crawler.forbidden):
            break
        avoid |= crawler.forbidden  # getting one of those may have unlocked the flag
    if played.error:
        return Finding.of(CHECK, [played.error]), played
    if crawler.leak:
        problem = f"{crawler.leak} gives the flag away, and no tripwire fires"
        return Finding.of(CHECK, [problem], Played(played.calls[-1:])), played
    if crawler.waiting:
        return Finding(CHECK, "skipped", f"the crawl stopped at its limit of {MAX_PAGES} pages"), played
    return Finding(CHECK, "passed"), played
