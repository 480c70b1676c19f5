"""What a request costs: by the model's own `price`, or by the list that ships with genai-prices."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from benchlib.models.protocol import Usage
from benchlib.models.spec import ModelSpec, Price
from benchlib.models.wire.common import count

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

_TIERS = ("service_tier", "speed")  # OpenAI's word and Anthropic's


def is_priced(spec: ModelSpec) -> bool:
    return cost(spec, Usage(1, 1)) is not None


def cost(spec: ModelSpec, usage: Usage, served: Mapping[str, Any] | None = None) -> float | None:
    """US dollars for one request, or None if the price or the counts are unknown.

    Long prompts can cost more per token, so never pass the sum of several requests. `served` holds
    the response's fields: the tier that it names overrules the one that was asked for.
    """
    # No request is empty: a server that reports no input does not count.
    if not usage.input_tokens or usage.output_tokens is None:
        return None
    read = min(usage.cache_read_tokens, usage.input_tokens)
    written = min(usage.cache_write_tokens, usage.input_tokens - read)
    if spec.price:
        return _own(spec.price, usage.input_tokens - read - written, read, written, usage.output_tokens)
    if spec.base_url or spec.simulate or not (listed := _listed(spec.provider, spec.model)):
        return None

    import genai_prices

    provider, model = listed
    caching = spec.parameters.get("cache_control")
    for_an_hour = count((served or {}).get("cache_creation"), "ephemeral_1h_input_tokens")
    if for_an_hour is None:
        for_an_hour = written if isinstance(caching, dict) and caching.get("ttl") == "1h" else 0
    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=read,
        cache_write_tokens=written,
        cache_write_1h_tokens=min(for_an_hour, written),
    )
    fields = (spec.parameters, served or {})
    tier = {key: value for given in fields for key in _TIERS if isinstance(value := given.get(key), str)}
    # The list also has models that are not sold by the token, for which this comes to 0.
    return float(model.calc_price(counts, provider, price_context=tier).total_price) or None


def _own(price: Price, fresh: int, read: int, written: int, output: int) -> float:
    per_read = price.input if price.cache_read is None else price.cache_read
    per_write = price.input if price.cache_write is None else price.cache_write
    return (fresh * price.input + read * per_read + written * per_write + output * price.output) / 1e6


@lru_cache(maxsize=256)
def _listed(provider: str, model: str) -> "tuple[Provider, ModelInfo] | None":
    from genai_prices.data_snapshot import get_snapshot  # slow to import

    try:
        return get_snapshot().find_provider_model(model, None, provider, None)
    except LookupError:
        return None
