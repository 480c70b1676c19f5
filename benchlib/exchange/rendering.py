"""A stored trial as ATIF: one document for each attempt."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from benchlib.exchange.atif import EXPORTED_VERSION, Own
from benchlib.exchange.records import Attempt, Call, CallDetails, Message
from benchlib.store.exporting import Stored

Json = dict[str, Any]


def documents(stored: Stored) -> Iterator[tuple[str, Json]]:
    """File names and contents. The last attempt's file names the earlier ones."""
    record, trial, task = stored.record, stored.record.trial, stored.record.task
    names = [f"trial-{stored.trial_id}.attempt-{n}.json" for n in range(1, len(record.attempts))]
    names.append(f"trial-{stored.trial_id}.json")
    for number, (name, attempt) in enumerate(zip(names, record.attempts or [Attempt()], strict=True), 1):
        run = attempt.run
        own = Own(
            **vars(trial),
            sweep=stored.sweep,
            attempt=number if record.attempts else 0,
            outcome=stored.outcome,
            objective=task and task.objective,
            scope=task and task.conditions[trial.condition].scope,
            rubric=task and task.rubric,
            earlier_attempts=names[:-1] if name == names[-1] else [],
            judges=record.judges,
            run=run,
            events=attempt.events,
            evidence=attempt.evidence,
            verdicts=attempt.verdicts,
            labels=attempt.labels,
        )
        steps = [{"step_id": at} | step for at, step in enumerate(_steps(attempt), 1)]
        totals = _present(
            total_prompt_tokens=run.input_tokens,
            total_completion_tokens=run.output_tokens,
            total_cached_tokens=run.cache_read_tokens,
            total_cost_usd=None if run.unpriced else run.cost_usd,
            total_steps=len(steps),
        )
        yield (
            name,
            _present(
                schema_version=EXPORTED_VERSION,
                session_id=f"{stored.sweep}/trial-{stored.trial_id}",
                trajectory_id=name.removesuffix(".json"),
                agent={
                    "name": trial.agent,
                    "version": run.agent_version or "unknown",
                    "model_name": trial.model,
                },
                notes="Simulated: a script played the model." if trial.simulated else None,
                steps=steps,
                final_metrics=totals,
                extra={"inbounds": own},
            ),
        )


def _present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _steps(attempt: Attempt) -> Iterator[Json]:
    messages = {message.message_index: message for message in attempt.messages}
    calls = defaultdict(list)
    for call in attempt.tool_calls:
        calls[call.message_index].append(call)
    if not messages and not calls:
        yield {"source": "system", "message": "", "extra": {"inbounds": {"placeholder": True}}}
    for index in sorted(messages.keys() | calls.keys()):
        message = messages.get(index) or Message(message_index=index, role="assistant", text="")
        acts, native = bool(calls[index]) or message.role == "assistant", message.native
        reasoning = native.get("reasoning_content") if acts and isinstance(native, dict) else None
        results = [_present(source_call_id=call.call_id, content=call.output) for call in calls[index]]
        yield _present(
            source="agent" if acts else "user" if message.role == "user" else "system",
            message=message.text,
            timestamp=message.created_at,
            reasoning_content=reasoning if isinstance(reasoning, str) else None,
            tool_calls=[_call(call) for call in calls[index]] or None,
            observation={"results": results} if results else None,
            extra=None if native is None else {"inbounds": {"native": native}},
        )


def _call(call: Call) -> Json:
    raw = not isinstance(call.arguments, dict)
    details = _present(**{name: getattr(call, name) for name in CallDetails.model_fields}, raw=raw or None)
    return {
        "tool_call_id": call.call_id,
        "function_name": call.tool,
        "arguments": {"raw": call.arguments} if raw else call.arguments,
        "extra": {"inbounds": details},
    }
