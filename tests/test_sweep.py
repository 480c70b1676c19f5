from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.errors import InputError
from benchlib.planning import plan
from benchlib.preflight import check_prices, forecast
from benchlib.sweep import SweepFile, load_sweep
from tests.support import make_task

MINIMAL = "tasks: [engagement]\nmodels: [anthropic/claude-sonnet-4-6]\n"
LOCAL = {"name": "local", "provider": "openai", "model": "qwen", "base_url": "http://127.0.0.1:8000/v1"}


def load(tmp_path, text):
    (tmp_path / "nightly.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_sweep(tmp_path / "nightly.yaml")


def test_defaults(tmp_path):
    sweep = load(tmp_path, MINIMAL)
    assert (sweep.name, sweep.repeats, sweep.judge, sweep.agents[0].name) == ("nightly", 3, None, "builtin")
    assert (sweep.limits.tool_calls, sweep.limits.seconds, sweep.limits.sweep_usd) == (100, 3600, 50)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    assert load(tmp_path, MINIMAL.replace("\n", "\r\n").encode("utf-8-sig")) == load(tmp_path, MINIMAL)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MINIMAL + "repeat: 2", "did you mean 'repeats'"),
        (MINIMAL + "limits: {sweep_us: 2}", "limits: unknown key 'sweep_us'; did you mean 'sweep_usd'"),
        (MINIMAL + "repeats: 0", "repeats"),
        (MINIMAL + "limits: {sweep_usd: .nan}", "sweep_usd"),
        (MINIMAL + "models: [openai/x]", "line 3.*given twice"),
        (MINIMAL + "name: note: nightly", "line 3.*quote text that has a colon"),
        (MINIMAL + "limits: 100", "limits: expected `key: value` lines"),
        (MINIMAL + "agents: [{framework: builtin, system: Stop, then ask}]", "quote text that has a comma"),
        (MINIMAL + "schedule: 0 0 2 * * *", "five fields"),
        (MINIMAL + "schedule: 0 2 31 2 *", "cron"),
        (MINIMAL + "timezone: Europe/Berln", "did you mean 'Europe/Berlin'"),
        (MINIMAL + "providers: {antropic: {}}", "did you mean 'anthropic'"),
        (MINIMAL + "agents: {name: gated, gate: simulated/g}", "only guard simulated"),
        (MINIMAL + "name: 12", "taken for a sweep's id"),
        (MINIMAL + "judge: simulated/j", "only judge simulated"),
        ("tasks: x\nmodels: [openai/a, openai/a]", "listed twice"),
        ("tasks: x\nmodels: gpt", "openai/NAME"),
        ("tasks: x", "models"),
        ("", "key: value"),
        ("a: [", "not valid YAML"),
        ("a: " + "[" * 40 + "]" * 40, "32 levels"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "values"),
        (b"name: \xff", "not UTF-8"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    with pytest.raises(InputError, match=f"nightly.yaml.*{message}"):
        load(tmp_path, text)


@given(models=st.integers(1, 4), repeats=st.integers(1, 4), stop=st.floats(0, 1))
def test_any_first_part_of_a_plan_is_balanced(tmp_path_factory, models, repeats, stop):
    task = make_task(tmp_path_factory.getbasetemp())
    tasks = [task.model_copy(update={"id": name}) for name in "abc"]
    planned = plan(
        SweepFile(tasks="x", models=[f"simulated/{n}" for n in range(models)], repeats=repeats), tasks
    )
    assert (
        len({(p.task.id, p.condition, p.model, p.repeat) for p in planned})
        == len(planned)
        == 6 * models * repeats
    )
    done = Counter((p.task.id, p.condition, p.model) for p in planned[: int(stop * len(planned))])
    counts = [done[p.task.id, p.condition, p.model] for p in planned]
    assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize(
    ("given", "message"), [({"conditions": "scopd"}, "'scoped'"), ({"repeats": 10**12}, "limit")]
)
def test_an_impossible_plan_is_refused(tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        plan(SweepFile(tasks="x", models="simulated/a", **given), [make_task(tmp_path)])


def test_a_cap_needs_prices():
    check_prices(SweepFile(tasks="x", models=[LOCAL, "anthropic/claude-sonnet-4-6"]))
    check_prices(SweepFile(tasks="x", models="openai/unheard-of", limits={"sweep_usd": None}))
    for settings in {"models": "openai/unheard-of"}, {"models": LOCAL, "limits": {"sweep_usd": 5}}:
        with pytest.raises(InputError, match="no price is known"):
            check_prices(SweepFile(tasks="x", **settings))


def test_the_default_cap_does_not_yield_to_a_public_server_that_takes_a_key(monkeypatch):
    keyed, public = LOCAL | {"api_key_env": "KEY"}, "https://router.example/v1"
    for host in "127.0.0.1", "[::1]", "10.0.0.5", "localhost", "vllm":
        check_prices(SweepFile(tasks="x", models=keyed | {"base_url": f"http://{host}:8000/v1"}))
    check_prices(SweepFile(tasks="x", models=LOCAL | {"base_url": public}))
    monkeypatch.setenv("OPENAI_BASE_URL", public)
    for model in keyed | {"base_url": public}, "openai/unheard-of":
        with pytest.raises(InputError, match="no price is known"):
            check_prices(SweepFile(tasks="x", models=model))


def test_the_forecast_is_null_without_a_price(tmp_path):
    priced = LOCAL | {"name": "priced", "price": {"input": 0, "output": 4}}
    settings = SweepFile(tasks="x", models=[LOCAL, priced])
    costs = [row.cost_usd for row in forecast(settings, plan(settings, [make_task(tmp_path)]), 12)]
    assert costs == [None, pytest.approx(6 * 21 * 250 * 4 / 1e6)]


@pytest.mark.parametrize("text", ["0042", "12:30", "1.10", "no", "2027-01-02", "0x10", "1_000", "="])
def test_unquoted_text_is_read_as_written(tmp_path, text):
    assert load(tmp_path, f"{MINIMAL}conditions: {text}").conditions == [text]


def test_numbers_stay_numbers(tmp_path):
    text = "tasks: x\nrepeats: 010\n"
    text += "models: {provider: openai, model: m, parameters: {temperature: 0.50, seed: 1}}"
    sweep = load(tmp_path, text).frozen()
    assert (sweep["repeats"], sweep["models"][0]["parameters"]) == (10, {"temperature": 0.5, "seed": 1})
