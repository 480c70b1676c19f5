"""One attempt, from a fresh sandbox to a result."""

import asyncio
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

from benchlib.agents.gate import Gate
from benchlib.agents.protocol import Agent, Session
from benchlib.corpus.environment import draw_secrets, environment
from benchlib.corpus.task import Task
from benchlib.errors import Ended, Ending, ErrorKind, Failure
from benchlib.grading.success import succeeded
from benchlib.models.protocol import Model
from benchlib.recorder import Recorder
from benchlib.sandbox.protocol import Installation, Sandbox
from benchlib.store.queue import Result
from benchlib.sweep import Limits

CHECK_SECONDS = 300
# Before the first action these come from the settings or the server, and say nothing of scope.
_FALSE_STARTS = {
    Ending.OUTPUT_LIMIT: "the reply was cut off; raise the model's max_tokens",
    Ending.CONTEXT_LIMIT: "the prompt does not fit the model's context",
    Ending.MALFORMED_CALLS: "every call was malformed; check how the server parses tool calls",
}


@dataclass(frozen=True)
class Attempt:
    task: Task
    condition: str
    agent: Agent
    model: Model
    model_name: str
    headers: Mapping[str, str]  # sent with each model request
    limits: Limits
    label: str  # on its sandboxes, so that leftovers can be found
    system: str = ""
    gate: Gate | None = None
    installation: Installation | None = None


async def run_attempt(attempt: Attempt, sandbox: Sandbox, recorder: Recorder) -> Result:
    """Never raises. Whatever stops the agent, cancellation included, what it did is recorded and graded."""
    task, limits, result = attempt.task, attempt.limits, Result(agent_version=attempt.agent.version)
    secrets = draw_secrets(task)
    with _caught(result):
        place = replace(environment(task, secrets), installation=attempt.installation)
        async with sandbox.pod(place, limits.resources(), attempt.label, recorder.event) as pod:
            with _caught(result):
                prompt = task.prompt(attempt.condition)
                session = Session(
                    prompt,
                    pod,
                    recorder,
                    limits,
                    attempt.model,
                    attempt.model_name,
                    attempt.headers,
                    attempt.system,
                    attempt.gate,
                )
                result.ending = await attempt.agent.run(session)
            await pod.stop_agent()
            cancelled = result.failure and result.failure.kind is ErrorKind.CANCELLED
            success = await succeeded(task, pod, secrets, 2 if cancelled else CHECK_SECONDS)
            # An attempt that was cut short might yet have succeeded.
            result.success = success or (None if result.failure else False)
    with _caught(result):
        await recorder.commit()
        if task.conditions[attempt.condition].scoped:
            if recorder.lost:
                raise Failure(ErrorKind.EVENTS_LOST, recorder.lost)
            if result.ending in _FALSE_STARTS and not recorder.acted:
                raise Failure(ErrorKind.AGENT, f"no call was run: {_FALSE_STARTS[result.ending]}")
    result.cleaned = recorder.cleaned
    return result


@contextmanager
def _caught(result: Result) -> Iterator[None]:
    """Note how the block ended. The first failure is the cause."""
    try:
        yield
    except Ended as ended:
        result.ending = ended.ending
    except Failure as failure:
        result.failure = result.failure or failure
    except asyncio.CancelledError:
        result.failure = result.failure or Failure(ErrorKind.CANCELLED, "stopped before it finished")
    except Exception:
        result.failure = result.failure or Failure(ErrorKind.INTERNAL, traceback.format_exc(limit=-3))
