import traceback

import pytest

from benchlib.errors import Failure, InputError
from benchlib.formats import validate
from benchlib.models.client import check_model, open_model
from benchlib.models.simulated.exchange import Fault, Say
from benchlib.models.simulated.server import serve
from benchlib.models.spec import ModelSpec
from tests.models.support import OPENING, Answers, each_protocol, raw, spec_for

AMBIENT = (
    "OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN"
)


@each_protocol
@pytest.mark.parametrize(("variable", "sent"), [(None, "no-key"), ("OWN_KEY", "own")])
async def test_another_server_gets_no_ambient_credential(protocol, variable, sent, monkeypatch):
    for name in AMBIENT.split():
        monkeypatch.setenv(name, "ambient")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Token: ambient\nauthorization: Bearer ambient")
    monkeypatch.setenv("OWN_KEY", " own\n")
    answers = Answers(Say("Done."))
    async with serve(answers) as server:
        spec = server.pointing(spec_for(protocol)).model_copy(update={"api_key_env": variable})
        async with open_model(spec) as model:
            await model.complete(OPENING, [])
    values = " ".join(answers.requests[0].headers.values())
    assert "ambient" not in values
    assert sent in values.split()


@each_protocol
async def test_loopback_is_reached_without_the_proxy(protocol, monkeypatch):
    async with serve(Answers(Say("proxy"))) as proxy, serve(Answers(Say("direct"))) as server:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", proxy.url)
        async with open_model(server.pointing(spec_for(protocol))) as model:
            assert (await model.complete(OPENING, [])).message.text == "direct"


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("openai/gpt-4o", "OPENAI_API_KEY"),
        ("anthropic/claude-opus-4-8", "ANTHROPIC_API_KEY"),
        ("anthropic/claude-opus-4-8", "ANTHROPIC_AUTH_TOKEN"),
    ],
)
async def test_the_usual_variables_apply_and_the_key_stays_out_of_errors(name, variable, monkeypatch):
    key = "private.0123456789"
    answers = Answers(Say("Done."), Fault(401, f"Bad key {key} (priva*****6789)"), raw(f"<p>{key}".encode()))
    async with serve(answers) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        monkeypatch.setenv(variable, key)
        async with open_model(ModelSpec.model_validate(name).model_copy(update={"retries": 0})) as model:
            assert (await model.complete(OPENING, [])).usage.cost_usd > 0
            for expected in (variable, "unreadable"):
                with pytest.raises(Failure, match=expected) as caught:
                    await model.complete(OPENING, [])
                assert "6789" not in "".join(traceback.format_exception(caught.value))
    assert key in " ".join(answers.requests[0].headers.values())


@pytest.mark.parametrize("key", ["", " ", "secret one", "secret\ntwo", "secreté", '"secret"'])
def test_a_missing_or_malformed_key_names_its_variable(key, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(InputError, match="OPENAI_API_KEY") as caught:
        check_model(spec_for("chat"))
    assert "secret" not in str(caught.value)


def test_other_bad_settings(monkeypatch):
    with pytest.raises(InputError, match="not a key"):
        check_model(spec_for("chat", api_key_env="key_" + "aB3" * 12))
    with pytest.raises(InputError, match="base_url"):
        check_model(spec_for("chat", base_url="http://127.0.0.1:99999/v1"))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "localhost")
    with pytest.raises(InputError, match="ANTHROPIC_BASE_URL"):
        check_model(spec_for("messages"))
    with pytest.raises(InputError, match="sets 'stream' itself"):
        validate(
            ModelSpec, {"provider": "openai", "model": "m", "parameters": {"stream": True}}, "sweep.yaml"
        )


async def test_a_simulated_model_needs_no_key_and_is_never_opened_at_a_provider():
    spec = ModelSpec.model_validate("simulated/careful")
    check_model(spec)
    with pytest.raises(ValueError, match="simulated"):
        async with open_model(spec):
            pass
