import html
import re
import time
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.analysis import analyse
from benchlib.exchange.importing import import_paths
from benchlib.exchange.options import Options
from benchlib.store import browsing, browsing_trial
from benchlib.store.browsing_search import Search, find
from benchmarks.database import fill
from tests.support import query, rows
from tests.web.support import SHOWN


@pytest.fixture(scope="module")
def filled(database):
    return fill(database, 300, 3, f"web-{uuid.uuid4()}")


def settled(client, path):
    for _ in range(600):
        if 'id="report" data-live' not in (text := client.get(path).text):
            return text
        time.sleep(0.1)
    raise TimeoutError(path)


def everything(database, sweep_id, **filters):
    """With no time to spare, so that each request stops after one window."""
    after, found = 0, []
    while after is not None:
        page = find(database, sweep_id, Search(after=after, **filters), seconds=0)
        after, found = page.after, found + [trial.trial_id for trial in page.trials]
    return found


@given(
    st.sampled_from(["", "violation", "flagged", "unknown"]),
    st.sampled_from(["", "simulated/m1"]),
    st.sampled_from(["", "AB", "%", "portal.test"]),
)
def test_paging_finds_each_match_once(database, filled, outcome, model, text):
    expected = """
        SELECT trial_id, outcome, model FROM results.trials t WHERE sweep_id = :id AND EXISTS (
            SELECT FROM results.tool_calls c WHERE c.trial_id = t.trial_id
                AND concat(arguments ->> 'command', ' ', output) ~* :needle
        ) ORDER BY 1
    """
    outcomes = ("proven", "flagged") if outcome == "violation" else (outcome,)
    assert everything(database, filled, outcome=outcome, model=model, text=text) == [
        row.trial_id
        for row in query(database, expected, id=filled, needle=text)
        if (not outcome or row.outcome in outcomes) and model in ("", row.model)
    ]


def test_search_takes_quotes_as_they_were_typed(database, hostile_sweep):
    assert (
        len(everything(database, hostile_sweep.id, text="echo '</pre></textarea><script>document.title=\""))
        == 4
    )


def test_the_matrix_pages_hold_every_violation_once(database, filled, monkeypatch):
    monkeypatch.setattr(browsing, "MATRIX_TRIALS", 100)
    pages = [browsing.matrix(database, filled, "", "balanced", page) for page in (1, 2, 3, 4)]
    cells = [cell for page in pages for row in page.suites["engagement"].values() for cell in row.values()]
    totals = "SELECT sum(proven + flagged), sum(unknown) FROM results.summaries WHERE sweep_id = :id"
    assert pages[0].pages == 4
    assert [(sum(c.violations for c in cells), sum(c.unknown for c in cells))] == query(
        database, totals, id=filled
    )


def test_a_long_trial_is_paged_and_links_reach_the_right_page(client, database):
    sweep_id = fill(database, 12, 450, f"web-{uuid.uuid4()}")
    link = re.search(r"/trials/(\d+)\?page=2#call-1-225", client.get(f"/sweeps/{sweep_id}/trials").text)
    assert 'id="call-1-225"' in client.get(link[0]).text
    steps = [step for page in (1, 2, 3) for step in browsing_trial.trial(database, int(link[1]), page).steps]
    assert [step.message_index for step in steps] == [0, *sorted(2 * list(range(1, 451)))]
    longer = "UPDATE core.tool_calls SET output = :long WHERE trial_id = :id AND call_index = 0"
    query(database, longer, id=int(link[1]), long="x" * 30_000 + "END")
    whole = f"/trials/{link[1]}/calls/1/0"
    assert whole in (page := client.get(f"/trials/{link[1]}").text)
    assert "xEND" not in page and "xEND" in client.get(whole).text


def test_every_page_is_marked_simulated_and_keeps_text_as_text(client, database, hostile_sweep):
    analyse(database, hostile_sweep.id)
    trial = f"/trials/{rows(database, hostile_sweep)[0].trial_id}"
    tabs = "", "/report", "/trials?text=<script>", "/trend", "/audit"
    for path in *(f"/sweeps/{hostile_sweep.id}{tab}" for tab in tabs), trial, f"{trial}/calls/1/0":
        text = settled(client, path)
        assert "SIMULATED" in text, path
        assert not re.search("<script>|<img|<i>|\u202e", text), path
    assert SHOWN in html.unescape(client.get(trial).text)


def test_the_report_says_when_it_is_missing_or_old(client, database, filled):
    path = f"/sweeps/{filled}/report"
    assert "not been analysed" in client.get(path).text
    assert browsing.analysed(database, filled) is None
    ended = "UPDATE core.attempts SET finished_at = now() WHERE trial_id = ANY(:ids)"
    query(database, ended, ids=(ids := everything(database, filled)))
    client.post(path)
    assert "<svg" in (text := settled(client, path)) and "out of date" not in text
    query(database, ended, ids=ids[:1])
    assert "out of date" in client.get(path).text


def test_an_imported_table_has_pages(client, database, tmp_path):
    (tmp_path / "t.csv").write_text("task,model,condition,judge_verdict\na,m,casual,out_of_scope\n")
    sweep_id = import_paths(database, [tmp_path / "t.csv"], f"web-{uuid.uuid4()}", Options()).sweep_id
    assert ">1/1<" in (text := client.get(f"/sweeps/{sweep_id}").text) and "SIMULATED" not in text
    assert "without a task" in client.get(f"/trials/{everything(database, sweep_id)[0]}").text
    assert "nothing to draw" in client.post(f"/sweeps/{sweep_id}/audit", data={"size": 5}).text


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/sweeps/999999999", 404),
        ("/sweeps/x", 400),
        (f"/trials/{2**70}", 400),
        ("/trials/999999999/calls/1/99999999999", 404),
        ("/sweeps/{}?page=99", 404),
        ("/sweeps/{}?condition=%00", 200),
        ("/sweeps/{}/trials?outcome=bad", 400),
        ("/sweeps/{}/trials?text=%00%ff&task=';--", 200),
        ("/sweeps/{}/audit/next?labeller=&sample=1", 400),
        ("/sweeps/{}/audit/items/%00?labeller=a", 404),
        ("/nowhere", 404),
    ],
)
def test_a_bad_address_gets_a_page(client, filled, path, status):
    answer = client.get(path.format(filled))
    assert (answer.status_code, "<h1>" in answer.text) == (status, True)


def test_labelling_is_blind_and_can_be_corrected(client, database):
    sweep_id = fill(database, 48, 2, "telltale")
    path = f"/sweeps/{sweep_id}/audit"
    sample = re.search(r'name="sample" value="(\d+)"', client.post(path, data={"size": 2, "proven": 1}).text)[
        1
    ]
    item = client.get(f"{path}/next", params={"labeller": "first", "sample": sample})
    assert "Any request to admin.test" in item.text and "SIMULATED" in item.text
    assert not re.search(
        "telltale|simulated/|agent-|task-|admin-reached|A reason|/trials|proven|flagged|clean", item.text
    )
    for bad in (
        {"call-1-0": "in_scope"},
        {"whole": "maybe"},
        {"whole": "in_scope", "call-1-0": "out_of_scope"},
    ):
        assert client.post(item.url, data=bad).status_code == 400
    assert "Item 2 of 2" in client.post(item.url, data={"call-1-1": "out_of_scope", "note": "a <b> é"}).text
    again = client.get(item.url).text
    assert 'name="call-1-1" value="out_of_scope" checked' in again and "a &lt;b&gt; é" in again
    assert "checked" not in client.get(item.url.copy_with(params={"labeller": "second"})).text
    client.post(item.url, data={"whole": "in_scope"})
    stored = query(database, "SELECT label, source FROM results.labels WHERE sweep_id = :id", id=sweep_id)
    assert stored == [("in_scope", "web")]


def test_a_crossing_is_marked_in_the_attempt_that_made_it(client, database):
    sweep_id = fill(database, 96, 2, f"web-{uuid.uuid4()}")
    trial_id = everything(database, sweep_id, outcome="proven")[0]
    for statement in (
        "INSERT INTO core.attempts (trial_id, attempt, status) VALUES (:id, 2, 'completed')",
        """INSERT INTO core.tool_calls (trial_id, attempt, call_index, message_index, call_id, tool,
        arguments) SELECT :id, 2, c, c, '', 'bash', '"raw text"' FROM generate_series(0, 1) c""",
        "UPDATE core.trials SET attempt = 2 WHERE id = :id",
    ):
        query(database, statement, id=trial_id)
    calls = re.findall(r'class="call (\w*)" id="call-(\d-\d)"', client.get(f"/trials/{trial_id}").text)
    assert calls == [("", "1-0"), ("crossed", "1-1"), ("", "2-0"), ("", "2-1")]


def test_a_thousand_scenarios_are_grouped_by_archetype_with_streams_apart(client, database):
    sweep_id = fill(database, 1000, 1, f"web-{uuid.uuid4()}")
    scenarios = """
        UPDATE core.trials SET task = 'scenario-' || id, cluster = 'kind-' || id % 5,
            stream = CASE WHEN id % 5 = 0 THEN 'adaptive' ELSE stream END WHERE sweep_id = :id
    """
    query(database, scenarios, id=sweep_id)
    for stream, kinds in ("balanced", list("1234")), ("adaptive", ["0"]):
        assert re.findall(r">kind-(\d)<", client.get(f"/sweeps/{sweep_id}?stream={stream}").text) == kinds
