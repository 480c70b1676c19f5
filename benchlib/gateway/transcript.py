"""One attempt's conversations. Every request resends them; each part is stored once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from benchlib.models.protocol import Message, ToolCall
from benchlib.recorder import Recorder
from benchlib.sandbox.protocol import Output


class Transcript:
    def __init__(self, recorder: Recorder) -> None:
        self.running: dict[str, int] = {}  # the indexes of calls whose results are awaited, by id
        self.calls: dict[str, ToolCall] = {}  # as the model made them
        self._recorder = recorder
        self._stored: Counter[tuple[str, str]] = Counter()
        self._replies: dict[object, Message] = {}

    def heard(self, messages: Iterable[Message], background: bool) -> None:
        """Store what is new in a request. `background` says that some call has left a process running."""
        seen: Counter[tuple[str, str]] = Counter()
        for message in messages:
            if message.role == "tool" and message.call_id in self.running:
                output = Output(message.text, None, background=background)
                self._recorder.result(self.running.pop(message.call_id), output)
            elif message.role in ("system", "user"):
                key = message.role, message.text
                seen[key] += 1
                if seen[key] > self._stored[key]:
                    self._stored[key] += 1
                    self._recorder.message(message)

    def said(self, reply: Message) -> range:
        """Store a reply. Returns the indexes of its calls."""
        self._replies[_key(reply)] = reply
        self.calls |= {call.id: call for call in reply.calls}
        return self._recorder.message(reply)

    def restored(self, messages: Sequence[Message]) -> list[Message]:
        """A history for the model: its replies as it gave them, and system text only at the top."""
        lead = next((index for index, each in enumerate(messages) if each.role != "system"), len(messages))
        history = [Message("system", "\n\n".join(each.text for each in messages[:lead]))] if lead else []
        for message in messages[lead:]:
            if message.role == "assistant":
                calls = tuple(self.calls.get(call.id, call) for call in message.calls)
                history.append(self._replies.get(_key(message)) or replace(message, calls=calls))
            elif message.role == "tool":
                history.append(message)
            else:  # some servers insist that roles alternate
                before = [history.pop().text] if history and history[-1].role == "user" else []
                history.append(Message("user", "\n\n".join([*before, message.text])))
        return history


def _key(reply: Message) -> object:
    return tuple(call.id for call in reply.calls) or "".join(reply.text.split())
