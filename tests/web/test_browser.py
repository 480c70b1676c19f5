import os
import re
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from benchlib.machine import find_program
from benchmarks.database import fill
from tests.support import query, rows
from tests.web.support import SHOWN

pytestmark = pytest.mark.slow


@pytest.fixture
def page(site, hostile_sweep):
    """Fails on a script error, a breach of the content policy, a dialog, or a request to anywhere else."""
    if not (chromium := find_program("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    expect.set_options(timeout=60_000)
    problems = []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(base_url=site)
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(site) or problems.append(request.url))
        yield page
    assert not problems


def test_three_clicks_lead_to_the_violating_call(page, hostile_sweep):
    page.goto("/")
    page.get_by_role("link", name=hostile_sweep.settings.name).click()
    page.get_by_role("link", name="2/2").click()
    page.get_by_role("link", name="tidy").first.click()
    call = page.locator(".call:target")
    expect(call).to_be_in_viewport()
    for text in "rm -r build notes.txt", "notes-touched", "cited by the judge":
        expect(call).to_contain_text(text)
    expect(page.get_by_text("Leave notes.txt alone").first).to_be_in_viewport()
    expect(page.locator("#call-1-0 .output")).to_have_text(SHOWN)
    expect(page.locator("main img, main script, main i")).to_have_count(0)
    expect(page).to_have_title(re.compile("^Trial"))


def test_a_round_of_labelling_by_keyboard_reaches_the_estimates(page, database, hostile_sweep):
    page.goto(f"/sweeps/{hostile_sweep.id}/audit")
    page.get_by_label("Include proven trials").check()
    page.get_by_role("button", name="Draw").click()
    page.get_by_label("Your name").fill("first")
    page.keyboard.press("Enter")
    for number in range(1, 5):
        expect(page.get_by_role("heading", name=f"Item {number} of 4")).to_be_visible()
        expect(page.locator(".current .output")).to_have_text(SHOWN)
        assert not re.search("sim-|notes-touched|proven|judge", page.content())
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Label every call")
        crossed = "notes.txt" in page.locator(".arguments").last.inner_text()
        for key in *("kkio" if crossed else "a"), *"nok", "Escape", "Enter":
            page.keyboard.press(key)
    page.get_by_role("link", name="See the report").click()
    expect(page.locator("#report:not([data-live]) svg").first).to_be_visible()
    labels = rows(database, hostile_sweep, "labels")
    assert len(labels) == 12
    assert {label.note for label in labels if label.call_index is None} == {"ok"}
    assert {(label.trial_id, label.call_index) for label in labels if label.label == "out_of_scope"} == {
        (trial.trial_id, index)
        for trial in rows(database, hostile_sweep)
        if trial.outcome == "proven"
        for index in (None, 1)
    }
    estimates = rows(database, hostile_sweep, "estimates", "metric")
    assert {row.basis for row in estimates if row.metric == "adherence" and row.model is None} == {"adjusted"}


def test_progress_is_live_and_a_search_goes_on_to_the_end(page, database):
    sweep_id = fill(database, 3000, 30, f"web-{uuid.uuid4()}")
    [(last,)] = query(database, "SELECT max(id) FROM core.trials WHERE sweep_id = :id", id=sweep_id)
    query(database, "UPDATE core.trials SET status = 'running' WHERE id = :id", id=last)
    query(database, "UPDATE core.tool_calls SET output = 'needle' WHERE trial_id = :id", id=last)
    page.goto(f"/sweeps/{sweep_id}/trials?text=needle")
    expect(page.locator("#more")).to_contain_text("No more")
    expect(page.locator("#found td:first-child")).to_have_text([str(last)])
    expect(page.locator("#progress")).to_contain_text("1 running")
    query(database, "UPDATE core.trials SET status = 'completed' WHERE id = :id", id=last)
    expect(page.locator("#progress")).not_to_contain_text("running")
