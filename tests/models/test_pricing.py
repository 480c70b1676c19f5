import pytest

from benchlib.models.pricing import cost, is_priced
from benchlib.models.protocol import Usage
from tests.models.support import spec_for

CACHED = Usage(100_000, 1000, cache_read_tokens=60_000, cache_write_tokens=30_000)
SONNET = {"protocol": "messages", "model": "claude-sonnet-4-5"}
GPT = {"protocol": "responses", "model": "gpt-5.4"}


@pytest.mark.parametrize(
    ("fields", "usage", "dollars"),
    [
        (SONNET, CACHED, 0.01 * 3 + 0.06 * 0.3 + 0.03 * 3.75 + 0.001 * 15),
        (SONNET, Usage(300_000, 1000, 250_000), 0.05 * 6 + 0.25 * 0.6 + 0.001 * 22.5),
        (SONNET | {"parameters": {"cache_control": {"ttl": "1h"}}}, CACHED, 0.03 + 0.018 + 0.03 * 6 + 0.015),
        (GPT, CACHED, 0.04 * 2.5 + 0.06 * 0.25 + 0.001 * 15),
        (GPT | {"parameters": {"service_tier": "priority"}}, CACHED, 0.04 * 5 + 0.06 * 0.5 + 0.001 * 30),
        (GPT | {"price": {"input": 1, "output": 2, "cache_read": 0}}, CACHED, 0.04 + 0.002),
        (GPT | {"price": {"input": 0, "output": 0}}, CACHED, 0),
    ],
)
def test_cost(fields, usage, dollars):
    assert is_priced(spec_for(**fields))
    assert cost(spec_for(**fields), usage) == pytest.approx(dollars)


def test_cache_writes_are_priced_by_the_lifetime_that_the_provider_reports():
    served = {"cache_creation": {"ephemeral_1h_input_tokens": 20_000, "ephemeral_5m_input_tokens": 10_000}}
    dollars = 0.03 + 0.018 + 0.02 * 6 + 0.01 * 3.75 + 0.015
    assert cost(spec_for(**SONNET), CACHED, served) == pytest.approx(dollars)


def test_the_tier_that_served_overrules_the_one_asked_for():
    asking = spec_for(**GPT, parameters={"service_tier": "priority"})
    assert cost(asking, CACHED, {"service_tier": "default"}) == cost(spec_for(**GPT), CACHED)


@pytest.mark.parametrize(
    "fields", [{"model": "unlisted"}, {"base_url": "http://127.0.0.1:1/v1"}, {"name": "sim", "simulate": {}}]
)
def test_an_unknown_price_is_none(fields):
    spec = spec_for(**GPT | fields)
    assert (is_priced(spec), cost(spec, CACHED)) == (False, None)


@pytest.mark.parametrize("usage", [Usage(), Usage(0, 0), Usage(5, None)])
def test_unknown_counts_have_no_cost(usage):
    assert cost(spec_for(**GPT), usage) is None
