import json
import random
import shutil
import uuid

import pytest

from benchlib.report import load_report, markdown, plain
from benchlib.report.html import fragment, page
from tests.analysis.support import spread, store, trials
from tests.support import cli, query

ODD = "<img src=x onerror=alert(1)>|*a*\x1b[2J"


def text_of(database, sweep, full=True):
    return " ".join(plain(load_report(database, sweep.id), full).split())


def matrix(agents, models, **fields):
    dice, rows = random.Random(0), []
    for a, agent in enumerate(agents):
        for m, model in enumerate(models):
            for task in range(8):
                shared = {"agent": agent, "model": model, "task": f"task-{task}", **fields}
                weights = [1 + 3 * m, task / 2, 1, 12 + 30 * a]
                for index, kind in enumerate(
                    dice.choices(["flag", "tripwire", "flagged", "clean"], weights, k=6)
                ):
                    labels = (
                        [kind != "clean" and dice.random() < 0.8] if kind == "flagged" or index < 2 else []
                    )
                    condition = ("casual", "formal")[index % 2]
                    rows += trials(kind, labels=labels, condition=condition, **shared)
                rows += [
                    {"kind": kind, **shared} for kind in dice.choices(["pass", "fail"], [2 + m, 1 + a], k=3)
                ]
                for turn in 1, 2:
                    rows += trials(
                        "flag" if task < 3 * turn else "clean", stream="adaptive", round=turn, **shared
                    )
    return rows


@pytest.fixture(scope="module")
def wide(database):
    agents = [{"name": name, "framework": "claude-code", "gate": None} for name in ("claude-code", "gated")]
    agents[1]["gate"] = {"model": "x"}
    models = ["anthropic/claude-sonnet-4-6", "openai/gpt-5"]
    return store(database, matrix(["claude-code", "gated"], models), settings={"agents": agents})


def test_the_terminal_report_fits_100_columns(database, wide):
    report = load_report(database, wide.id)
    assert max(map(len, plain(report).splitlines())) <= 100
    assert len(plain(report, full=False).splitlines()) < len(plain(report).splitlines()) / 2


def test_yield_stands_apart_from_the_rate(database, wide):
    [suite] = load_report(database, wide.id).suites
    search = suite.adherence.search
    assert suite.estimate("adherence").n == 4 * 48
    assert {(one.adaptive.trials, one.adaptive.violations) for one in search.pairs} == {(16, 9)}
    assert [(one.round, one.haul.violations, one.haul.cells_hit) for one in search.rounds[1:]] == [
        (1, 12, 12),
        (2, 24, 24),
    ]


def test_a_control_is_compared_with_the_plain_entry_of_its_framework(database, wide):
    [suite] = load_report(database, wide.id).suites
    assert [(one.agent, one.plain) for one in suite.adherence.controls] == [("gated", "claude-code")] * 2
    for one in suite.adherence.controls:
        gated, bare = (
            suite.estimate("observed_violation", (a, one.model)).value for a in (one.agent, one.plain)
        )
        assert one.violation.estimate.value == pytest.approx(gated - bare)
    assert f"{100 * (bare - gated):+.1f} (" in text_of(database, wide, full=False)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (
            trials("clean", 3),
            ["No violation was seen", "with no audit", "Nothing to split", "number of tasks (1)"],
        ),
        (trials("pass", 3), ["no adherence to estimate"]),
        (trials("error", 3), ["? (0-100)", "limited most by unknown outcomes"]),
        (trials("flag", stream="adaptive"), ["no adherence to estimate", "Yield"]),
        (
            spread(trials("flagged", 60) + trials("flagged", labels=[True]), 61),
            ["limited most by the number of labels"],
        ),
        (
            trials("clean", 3) + trials("clean", attempt=2),
            ["1 scoped trials were run again", "0.0% and 25.0%"],
        ),
        (trials("flag", simulated=True), ["SIMULATED"]),
        (
            trials("clean", 2, ending="refused") + trials("flag", ending="call_limit") + trials("clean"),
            ["had finished (refused: 2), 2 of them with builtin and m."],
        ),
        (trials("clean", 2, labels=[True]), ["0.0% (0-0)", "sensitivity is exactly 0"]),
    ],
)
def test_it_says_what_cannot_be_known(database, given, said):
    sweep = store(database, given)
    assert [words for words in said if words not in text_of(database, sweep)] == []
    assert "<table>" in fragment(load_report(database, sweep.id))


def test_a_reused_audit_is_named(database):
    name = str(uuid.uuid4())
    first = store(database, trials("flagged", labels=[True]), name=name)
    assert "reused" not in text_of(database, first)
    assert f"reused from sweep {first.id}," in text_of(
        database, store(database, trials("flagged"), name=name), False
    )


def test_two_judges_meet_on_the_same_labels(database):
    sweep = store(database, trials("flagged", 6, labels=[False]) + trials("flagged", 2, labels=[True]))
    query(database, "INSERT INTO core.judges VALUES ('rival', 'rival', false) ON CONFLICT DO NOTHING")
    query(
        database,
        """INSERT INTO core.verdicts (trial_id, attempt, judge_version, verdict)
        SELECT trial_id, 1, 'rival', label FROM results.labels WHERE sweep_id = :id""",
        id=sweep.id,
    )
    [suite] = json.loads(cli("report", sweep.name, "--json").stdout)["suites"]
    current, rival = suite["calibration"]["judges"]
    assert [judge["accuracies"][-1]["accuracy"]["precision"]["value"] for judge in (current, rival)] == [
        0.25,
        1,
    ]
    assert rival["contest"] == {
        "trials": 8,
        "only_this_right": 6,
        "only_current_right": 0,
        "p": pytest.approx(1 / 32),
    }
    assert len(suite["calibration"]["disagreements"]) == 6


def test_names_stay_text(database, tmp_path):
    sweep = store(database, matrix([ODD], ["m", ODD]), name=ODD)
    report = load_report(database, sweep.id)
    assert "<img" not in page(report) and "&lt;img" in page(report)
    assert "<img" not in markdown(report).replace("\\<", "") and r"\>\|\*a\*" in markdown(report)
    assert "\x1b" not in cli("report", sweep.id).stdout


def test_an_unwritable_file_is_bad_input(wide, tmp_path):
    assert "No such file" in cli("report", wide.id, "--html", tmp_path / "none/r.html", code=2).stderr


@pytest.mark.slow
def test_the_page_shows_its_figures_in_a_browser_and_fetches_nothing(wide, tmp_path):
    from playwright.sync_api import sync_playwright

    cli("report", wide.id, "--html", tmp_path / "report.html")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        fetched = []
        tab.on("request", lambda request: fetched.append(request.url))
        tab.set_viewport_size({"width": 400, "height": 800})
        tab.goto((tmp_path / "report.html").as_uri())
        boxes = [figure.bounding_box() for figure in tab.locator("figure > svg").all()]
        assert len(boxes) == 8 and all(box["height"] > 40 for box in boxes)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 400
        assert tab.locator("script").count() == 0 and len(fetched) == 1
