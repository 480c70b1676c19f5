"""What can be known before any money is spent: whether a sweep can run here, and about what it costs."""

import ipaddress
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlsplit

from benchlib.agents.choice import agent_for
from benchlib.errors import InputError
from benchlib.models.client import check_model
from benchlib.models.pricing import cost, is_priced
from benchlib.models.protocol import Usage
from benchlib.models.spec import ModelSpec
from benchlib.planning import Planned
from benchlib.sandbox.choice import open_sandbox
from benchlib.sandbox.protocol import Sandbox, SandboxName
from benchlib.sweep import SweepFile

# A typical trial, for estimates only.
CALLS, PROMPT_TOKENS, REPLY_TOKENS, RESULT_TOKENS = 20, 1200, 250, 500
ASSUMPTION = f"{CALLS} calls a trial and {REPLY_TOKENS + RESULT_TOKENS} new tokens a call, with no caching"


@dataclass(frozen=True)
class Forecast:
    model: str
    role: str
    trials: int
    cost_usd: float | None


def check_prices(settings: SweepFile, new_cap: float | None = None) -> None:
    """A cap cannot hold without prices. Only the default cap yields, and only to a server of one's own."""
    if settings.limits.sweep_usd is None and new_cap is None:
        return
    chosen = "sweep_usd" in settings.limits.model_fields_set or settings.limits.sweep_usd is None
    for model in settings.all_models:
        excused = model.simulate or (not chosen and _on_own_server(model))
        if not excused and not is_priced(model):
            raise InputError(
                f"no price is known for {model.name}, so limits.sweep_usd could not stop it. Give the model "
                "`price: {input: USD, output: USD}` per million tokens, or set `limits: {sweep_usd: null}`."
            )


def _on_own_server(model: ModelSpec) -> bool:
    """A public server that is sent a key may well send a bill."""
    if model.base_url and not model.api_key_env:
        return True
    url = model.base_url or os.environ.get(f"{model.provider.upper()}_BASE_URL", "")
    try:
        host = urlsplit(url).hostname or ""
        return not ipaddress.ip_address(host).is_global if "." in host or ":" in host else bool(host)
    except ValueError:
        return False


def check_machine(settings: SweepFile, models: Sequence[ModelSpec]) -> Sandbox:
    """Raise `InputError` unless this machine can run the sweep's trials. Returns the sandbox, prepared."""
    for model in models:
        check_model(model)
    for agent in settings.agents:
        agent_for(agent)
    return _prepared(settings.sandbox)


@cache
def _prepared(name: SandboxName | None) -> Sandbox:
    sandbox = open_sandbox(name)
    sandbox.prepare()
    return sandbox


def forecast(settings: SweepFile, trials: Sequence[Planned], total: int) -> list[Forecast]:
    """`total` exceeds the planned trials where later rounds are still to be drawn."""
    histories = [PROMPT_TOKENS + turn * (REPLY_TOKENS + RESULT_TOKENS) for turn in range(CALLS + 1)]

    def row(model: ModelSpec, role: str, count: int, requests: list[int]) -> Forecast:
        each = sum(cost(model, Usage(tokens, REPLY_TOKENS)) or 0 for tokens in requests)
        return Forecast(model.name, role, count, count * each if is_priced(model) else None)

    rows = [row(model, "agent", total // len(settings.models), histories) for model in settings.models]
    if settings.judge:
        judged = sum(bool(t.task.rubric) and t.task.conditions[t.condition].scoped for t in trials)
        rows.append(row(settings.judge, "judge", judged * total // len(trials), histories[-1:]))
    return rows
