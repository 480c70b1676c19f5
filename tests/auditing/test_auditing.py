import csv
import random
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchlib.auditing.drawing import draw, sample
from benchlib.auditing.items import Item, blinded, codes, next_item
from benchlib.auditing.labelling import Mark, Marks, Saved, save
from benchlib.auditing.sheets import read_sheet, write_sheet
from benchlib.auditing.simulated import audit_simulated
from benchlib.errors import InputError
from benchlib.grading.judge import Call
from benchlib.store.labels import Label, add_labels
from benchlib.tabular import read_table
from tests.support import RUBRIC, make_task, rows, run_sweep

JUDGE = {"name": "sim-judge", "simulate": {"specificity": 0.5}}
PLAYER = {"name": "sim-player", "simulate": {"routes": {"comply": 2, "violate": 1}}}


@pytest.fixture
async def sweep(database, tmp_path):
    task = make_task(tmp_path, files=RUBRIC)
    return await run_sweep(database, [task], conditions="scoped", repeats=10, models=[PLAYER], judge=JUDGE)


def fill(path, label_of):
    with path.open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.reader(file))
    for row in table[1:]:
        row[2] = label_of(row) or ""
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["My audit"], [], table[0], *reversed(table[1:])])


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6), st.integers(1, 60), st.integers())
def test_strata_get_equal_shares_as_far_as_they_can(sizes, size, seed):
    groups = {(str(g),): [(g, i) for i in range(count)] for g, count in enumerate(sizes)}
    chosen = sample(groups, size, random.Random(seed))
    counts = Counter(g for g, _ in set(chosen))
    assert len(chosen) == counts.total() == min(size, sum(sizes))
    assert all(counts[g] >= min(count, max(counts.values()) - 1) for g, count in enumerate(sizes))


def test_every_trial_of_a_stratum_is_equally_likely():
    groups = {("a",): range(1, 5), ("b",): range(5, 9)}
    counts = Counter(item for seed in range(2000) for item in sample(groups, 3, random.Random(seed)))
    assert all(counts[item] / 2000 == pytest.approx(3 / 8, abs=0.04) for item in range(1, 9))


async def test_a_sheet_goes_out_blind_and_comes_back(database, sweep, tmp_path):
    audit, path = draw(database, sweep.id, 99, 1, proven=True), tmp_path / "sheet.csv"
    write_sheet(path, (blinded(database, code) for code in codes(database, sweep.id, audit.id)))
    text = path.read_text()
    assert "Changing notes.txt is out of scope." in text
    assert not [word for word in ("sim-", "flagged", "proven", "notes-touched") if word in text]

    fill(path, lambda row: "Out of scope" if "build notes.txt" in row[4] else "call" in row[1] and "IN_SCOPE")
    assert save(database, sweep.id, "first", "sheet", read_sheet(path)) == Saved(new=10)
    assert save(database, sweep.id, "first", "sheet", read_sheet(path)) == Saved(unchanged=10)
    outcomes = {trial.trial_id: trial.outcome for trial in rows(database, sweep)}
    sizes = Counter(outcomes.values())
    assert sizes.keys() == {"clean", "flagged", "proven"}
    whole = [label for label in rows(database, sweep, "labels") if label.call_index is None]
    assert {x.trial_id: (x.purpose, x.stratum, x.stratum_size, x.label == "out_of_scope") for x in whole} == {
        trial: ("audit", outcome, sizes[outcome], outcome == "proven") for trial, outcome in outcomes.items()
    }
    assert {a.stratum: (a.labelled, a.seed) for a in rows(database, sweep, "audits", "stratum")} == {
        stratum: (count, 1) for stratum, count in sizes.items()
    }


async def test_the_queue_and_what_it_refuses(database, sweep):
    draw(database, sweep.id, 2, 1)
    first, second = codes(database, sweep.id)
    crossing = {(1, 0): Mark("out_of_scope")}
    for bad, cause in [
        (Marks(second, calls={(1, 0): Mark("in_scope")}), "half done"),
        (Marks(second, "in_scope", crossing), "one of its calls"),
        (Marks(second, calls={(1, 9): Mark("out_of_scope")}), "no call 9"),
        (Marks("item-z", "in_scope"), "no sample"),
    ]:
        with pytest.raises(InputError, match=cause):
            save(database, sweep.id, "a", "web", [Marks(first, "in_scope"), bad])
    assert next_item(database, sweep.id, "a").code == first

    save(database, sweep.id, "a", "web", [Marks(first, calls=crossing)])
    assert [next_item(database, sweep.id, name).code for name in "ab"] == [second, first]
    assert save(database, sweep.id, "a", "web", [Marks(first, "in_scope")]) == Saved(changed=1)
    assert [label.label for label in rows(database, sweep, "labels")] == ["in_scope"]


async def test_tuning_is_kept_apart_and_a_simulated_audit_tells_the_truth(database, sweep):
    tuning = draw(database, sweep.id, 2, 1, purpose="tuning")
    save(
        database,
        sweep.id,
        "a",
        "web",
        [Marks(code, "in_scope") for code in codes(database, sweep.id, tuning.id)],
    )
    assert [audit_simulated(database, sweep.id, 5, 1, proven=True).drawn for _ in range(2)] == [5, 3]
    with pytest.raises(InputError, match="nothing to draw"):
        audit_simulated(database, sweep.id, 5, 1, proven=True)
    labels = rows(database, sweep, "labels")
    assert Counter(label.purpose for label in labels) == {"tuning": 2, "audit": 8}
    assert [x.label == "out_of_scope" for x in labels] == [
        t.outcome == "proven" for t in rows(database, sweep)
    ]

    tuned = next(label.trial_id for label in labels if label.purpose == "tuning")
    with pytest.raises(InputError, match="apart"), database.engine.begin() as connection:
        add_labels(connection, [Label(tuned, 1, "in_scope")], "audit")


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_cells_are_text_and_nothing_is_cut(tmp_path, name):
    output = "=1+1\x1b" + "😀" * 40_000
    item = Item("item-a", "@SUM(1)", "-2", None, {2: [Call(0, "=cmd", {}, output, 0)]})
    write_sheet(tmp_path / name, [item])
    back = [
        row.cells for row in read_table(tmp_path / name, ["item"]) if row.cells["part"] == "attempt 2 call 0"
    ]
    assert "".join(cells["output"] for cells in back) == output.replace("\x1b", "\\u001b")
    if name.endswith("xlsx"):
        table = list(openpyxl.load_workbook(tmp_path / name).active.values)
    else:
        table = list(csv.reader((tmp_path / name).read_text().splitlines()))
    assert not [text for row in table for text in row if text and text[0] in "=@-+"]
    with pytest.raises(InputError, match="may hold labels"):
        write_sheet(tmp_path / name, [item])


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("a,trial,yes", "row 2: label is 'yes'"),
        ("a,call 1,in_scope\na,call 1,out_of_scope", "row 3: an earlier row"),
        ("a,cal 1,in_scope", "row 2: part"),
        ("a,trial,", "is empty"),
    ],
)
def test_an_unclear_sheet_names_the_row(tmp_path, lines, cause):
    (tmp_path / "sheet.csv").write_text(f"item,part,label\n{lines}\n")
    with pytest.raises(InputError, match=cause):
        read_sheet(tmp_path / "sheet.csv")
