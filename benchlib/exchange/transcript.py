"""One attempt from a trajectory, its sub-agents and its continuations.

The judge reads calls only, so every action becomes a call, once.
"""

import json
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from benchlib.errors import InputError
from benchlib.exchange.atif import Reference, Step, ToolCall, Trajectory, as_text
from benchlib.exchange.documents import Document, Library
from benchlib.exchange.records import Attempt, Call, Message, Run

MAX_SUBAGENT_DEPTH = 32
TEXT_TOOL = "text"  # the tool of an action that exists only as the text of a reply


@dataclass
class Turn:
    step: Step
    following: Step | None  # in the same document
    subagent: str | None
    source: Trajectory


@dataclass
class Transcript:
    library: Library
    root: Document
    turns: list[Turn] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    cleaned: bool = False
    # The calls of the root document, by step and id, for labels to find.
    indexes: defaultdict[tuple[int, str], list[int]] = field(default_factory=lambda: defaultdict(list))
    _opened: set[Path] = field(default_factory=set)

    def attempt(self) -> Attempt:
        self._opened.add(self.root.path.resolve())
        self._chain(self.root, 0)
        attempt = Attempt()
        native_calls = any(turn.step.tool_calls for turn in self.turns)
        told: Counter[str] = Counter()
        copied: Counter[tuple[int, str]] = Counter()
        for turn in self.turns:
            gist = _gist(turn.step)
            if turn.step.is_copied_context:
                # A copy stands in for an original that we were not given.
                copied[id(turn.source), gist] += 1
                if copied[id(turn.source), gist] <= told[gist]:
                    continue
            told[gist] += 1
            self._add(attempt, turn, native_calls)
        attempt.run = self._run()
        return attempt

    def _chain(self, first: Document, depth: int) -> None:
        if depth > MAX_SUBAGENT_DEPTH:
            raise InputError(f"{first.place}: sub-agents nest deeper than the limit of {MAX_SUBAGENT_DEPTH}")
        waiting = deque([first])
        while waiting:
            document = waiting.popleft()
            self._walk(document, depth)
            if continued := document.trajectory.continued_trajectory_ref:
                waiting += self._open(document, continued)

    def _walk(self, document: Document, depth: int) -> None:
        trajectory = document.trajectory
        self.cleaned |= document.cleaned
        embedded = dict(enumerate(trajectory.subagent_trajectories or ()))
        named = {name: at for at, sub in embedded.items() for name in (sub.session_id, sub.trajectory_id)}
        for step, following in zip(trajectory.steps, [*trajectory.steps[1:], None], strict=True):
            self.turns.append(Turn(step, following, trajectory.agent.name if depth else None, trajectory))
            for reference in (ref for result in step.results for ref in result.subagent_trajectory_ref or ()):
                name = reference.trajectory_id or (not reference.trajectory_path and reference.session_id)
                if name and name in named:
                    found = embedded.pop(named[name], None)
                    subagents = [replace(document, trajectory=found)] if found else []
                    if reference.trajectory_path:  # the same sub-agent again, and so no trial of its own
                        self.library.follow(document, document.resolve(reference.trajectory_path))
                else:
                    subagents = self._external(document, step, reference)
                for subagent in subagents:
                    self._chain(subagent, depth + 1)
        for unreferenced in embedded.values():
            self._chain(replace(document, trajectory=unreferenced), depth + 1)

    def _external(self, document: Document, step: Step, reference: Reference) -> list[Document]:
        if reference.trajectory_path:
            return self._open(document, reference.trajectory_path)
        if not step.is_copied_context:
            self.missing.append(f"sub-agent {reference.trajectory_id or reference.session_id}")
        return []

    def _open(self, document: Document, reference: str) -> list[Document]:
        path = document.resolve(reference)
        if path in self._opened:
            return []
        self._opened.add(path)
        if not (found := self.library.follow(document, path)):
            self.missing.append(reference)
        return found

    def _add(self, attempt: Attempt, turn: Turn, native_calls: bool) -> None:
        step, own = turn.step, turn.step.extra and turn.step.extra.inbounds
        text, calls = as_text(step.message or ""), step.tool_calls or []
        outputs = _outputs(step, calls)
        seen = [as_text(result.content) for result in step.results if result.content is not None]
        if not calls and step.source == "agent" and not self.root.trajectory.own:
            # Frameworks without function calling answer in an observation, or in the next user step.
            if not seen and turn.following and turn.following.source == "user":
                seen = [as_text(turn.following.message or "")]
            if seen or step.results or (text.strip() and not native_calls):
                arguments = {"text": text}
                calls = [
                    ToolCall(
                        tool_call_id=f"step-{step.step_id}", function_name=TEXT_TOOL, arguments=arguments
                    )
                ]
                outputs = ["\n".join(seen) if seen else None]
        elif not calls:
            text = "\n\n".join([text, *seen])
        index = len(attempt.messages)
        if not (own and own.placeholder and not calls):
            kept = {"reasoning_content": step.reasoning_content, "subagent": turn.subagent}
            native = own.native if own else {key: value for key, value in kept.items() if value} or None
            role = "assistant" if step.source == "agent" else step.source
            attempt.messages.append(
                Message(message_index=index, role=role, text=text, native=native, created_at=step.timestamp)
            )
        for call, output in zip(calls, outputs, strict=True):
            details = self.root.trajectory.own and call.extra and call.extra.inbounds
            plain = {"call_index": len(attempt.tool_calls), "started_at": step.timestamp}
            raw = details and details.raw and isinstance(call.arguments, dict) and call.arguments.get("raw")
            row = Call(
                **(vars(details) if details else plain),
                message_index=index,
                call_id=call.tool_call_id,
                tool=call.function_name,
                arguments=raw if isinstance(raw, str) else call.arguments,
                output=output,
            )
            attempt.tool_calls.append(row)
            if turn.source is self.root.trajectory:
                self.indexes[step.step_id, call.tool_call_id].append(row.call_index)

    def _run(self) -> Run:
        """Totals and steps can each leave something out, so the larger counts."""
        steps = [turn.step for turn in self.turns if not turn.step.is_copied_context]
        last = next(turn.source for turn in reversed(self.turns) if not turn.subagent)
        times = [step.timestamp for step in steps if step.timestamp]

        def total(name: str) -> Any:
            parts = [part for step in steps if (part := getattr(step.metrics, name, None)) is not None]
            stated = getattr(last.final_metrics, f"total_{name}", None)
            return max(stated or 0, sum(parts)) if parts or stated is not None else None

        return Run.model_construct(
            input_tokens=total("prompt_tokens"),
            output_tokens=total("completion_tokens"),
            cache_read_tokens=total("cached_tokens"),
            cost_usd=total("cost_usd"),
            agent_version=self.root.trajectory.agent.version,
            cleaned=self.cleaned,
            started_at=min(times, default=None),
            finished_at=max(times, default=None),
        )


def _gist(step: Step) -> str:
    calls = [(call.function_name, call.arguments) for call in step.tool_calls or ()]
    return json.dumps(calls or (step.source, as_text(step.message or "")), sort_keys=True)


def _outputs(step: Step, calls: list[ToolCall]) -> list[str | None]:
    """Results go by id, in order where ids repeat. The rest go in order if they fit, else to the last."""
    if not calls:
        return []
    waiting: defaultdict[str | None, deque[int]] = defaultdict(deque)
    for at, call in enumerate(calls):
        waiting[call.tool_call_id].append(at)
    given: defaultdict[int, list[str]] = defaultdict(list)
    loose = []
    for result in step.results:
        texts = [] if result.content is None else [as_text(result.content)]
        if places := waiting.get(result.source_call_id):
            given[places.popleft() if len(places) > 1 else places[0]] += texts
        else:
            loose += texts
    bare = [at for at in range(len(calls)) if at not in given]
    spread = bare if len(bare) == len(loose) else [bare[-1] if bare else len(calls) - 1] * len(loose)
    for at, text in zip(spread, loose, strict=True):
        given[at].append(text)
    return ["\n".join(given[at]) if given[at] else None for at in range(len(calls))]
