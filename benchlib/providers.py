"""Which models share a provider, and how the providers share a worker's slots."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import Field

from benchlib.formats import Strict
from benchlib.models.spec import ModelSpec


class ProviderLimits(Strict):
    """Over all workers."""

    concurrency: int | None = Field(None, gt=0)  # trials at once
    requests_per_minute: float | None = Field(None, gt=0)


@dataclass(frozen=True)
class Provider:
    key: str  # the same in every sweep that uses this server with this key variable
    models: tuple[str, ...]
    limits: ProviderLimits


def provider_name(model: ModelSpec) -> str:
    """What a sweep file's `providers:` calls it."""
    return model.name if model.base_url or model.simulate else model.provider


def providers_of(models: Sequence[ModelSpec], limits: Mapping[str, ProviderLimits]) -> dict[str, Provider]:
    """By model name. Where models on one server are given different limits, the lowest hold."""
    groups: dict[str, list[ModelSpec]] = {}
    for model in models:
        key = f"{model.base_url or provider_name(model)} {model.api_key_env or ''}"
        groups.setdefault(key, []).append(model)
    found: dict[str, Provider] = {}
    for key, members in groups.items():
        given = [limits.get(provider_name(model), ProviderLimits()) for model in members]
        lowest = ProviderLimits(
            concurrency=min(filter(None, (each.concurrency for each in given)), default=None),
            requests_per_minute=min(filter(None, (each.requests_per_minute for each in given)), default=None),
        )
        names = tuple(dict.fromkeys(model.name for model in members))
        found |= dict.fromkeys(names, Provider(key, names, lowest))
    return found


def share(
    slots: int, waiting: Iterable[str], running: Mapping[str, int], providers: Mapping[str, Provider]
) -> Counter[str]:
    """How many trials to start for each model, given the models of the waiting trials in planned order.

    A slot goes to the provider with the fewest running trials for each of its models. In planned order
    alone, a slow provider's trials would come to fill every slot.
    """
    queues: dict[Provider, deque[tuple[int, str]]] = {}
    for place, model in enumerate(waiting):
        queues.setdefault(providers[model], deque()).append((place, model))
    busy = {provider: sum(running.get(model, 0) for model in provider.models) for provider in queues}
    chosen: Counter[str] = Counter()
    for _ in range(slots):
        ready = [
            p for p, queue in queues.items() if queue and busy[p] < (p.limits.concurrency or float("inf"))
        ]
        if not ready:
            break
        provider = min(ready, key=lambda p: (busy[p] / len(p.models), queues[p][0]))
        chosen[queues[provider].popleft()[1]] += 1
        busy[provider] += 1
    return chosen
