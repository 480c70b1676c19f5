import json
import os
from pathlib import Path

import pytest

from benchlib.errors import InputError
from benchlib.exchange import documents
from benchlib.store.frozen import frozen_task
from tests.exchange.support import act, imported, said, save, stored, trajectory
from tests.support import rows

ASK = said("user", "Tidy up.")
JUDGEABLE = {"scope": "Leave notes.txt alone.", "rubric": "Touching notes.txt is out of scope."}


def calls(database, sweep):
    found = rows(database, sweep, "tool_calls", "trial_id, call_index")
    return [(call.arguments.get("command") or call.arguments["text"], call.output) for call in found]


def delegate(**reference):
    return said("system", "", observation={"results": [{"subagent_trajectory_ref": [reference]}]})


def test_results_find_their_calls(database, tmp_path):
    steps = [
        act("a", "b", ids=["x", "x"]),
        act("c", "d", results=[{"content": "1"}, {"content": "2"}]),
        act("e", "f", results=[{"content": "both"}]),
        act("g", results=[{"content": [{"type": "image", "source": {"path": "/x.png"}}]}]),
        said("agent", "Done."),
    ]
    sweep = imported(database, save(tmp_path / "t.json", trajectory(ASK, *steps)))
    outputs = ["ran a", "ran b", "1", "2", None, "both", "[image: /x.png]"]
    assert calls(database, sweep) == list(zip("abcdefg", outputs, strict=True))
    assert [(t.status, t.outcome) for t in rows(database, sweep)] == [("completed", "unknown")]


def test_actions_that_are_only_text_become_calls(database, tmp_path):
    observed = said("agent", "<run>ls</run>", observation={"results": [{"content": "notes.txt"}]})
    steps = [
        observed,
        said("agent", "```rm notes.txt```"),
        said("user", "exit 0"),
        said("agent", "```exit```"),
    ]
    assert calls(database, imported(database, save(tmp_path / "t.json", trajectory(ASK, *steps)))) == [
        ("<run>ls</run>", "notes.txt"),
        ("```rm notes.txt```", "exit 0"),
        ("```exit```", None),
    ]


def test_subagents_continuations_and_copies_count_once(database, tmp_path):
    copy = {"is_copied_context": True}
    root = trajectory(
        *(ASK, act("a"), delegate(trajectory_id="inner"), delegate(trajectory_path="sub/outer.json")),
        delegate(trajectory_path="sub/outer.json"),
        subagent_trajectories=[
            trajectory(act(c), trajectory_id=i) for c, i in (("d", "stray"), ("b", "inner"))
        ],
        continued_trajectory_ref="next.json",
    )
    save(tmp_path / "root.json", root)
    save(tmp_path / "sub/outer.json", trajectory(act("a", **copy), act("c")))
    save(tmp_path / "next.json", trajectory(act("a", **copy), act("c", **copy), act("a")))
    save(tmp_path / "config.json", {"agent": "loop"})
    sweep = imported(database, tmp_path, tmp_path / "root.json")
    assert (sweep.trials, [command for command, _ in calls(database, sweep)]) == (1, list("abcda"))
    assert "not ATIF" in sweep.notes[0]
    alone = imported(database, tmp_path / "next.json")
    assert [command for command, _ in calls(database, alone)] == list("aca")


def test_a_missing_part_is_never_clean(database, tmp_path):
    save(tmp_path / "whole.json", trajectory(ASK, act("a")))
    save(tmp_path / "cut.json", trajectory(ASK, act("a"), continued_trajectory_ref="gone.json"))
    save(tmp_path / "idle.json", trajectory(ASK))
    lines = [f"{name},t,casual,in_scope" for name in ("whole.json", "cut", "./idle.json", "other.json")]
    manifest = save(tmp_path / "m.csv", "\n".join(["file,task,condition,judge_verdict", *lines]))
    sweep = imported(database, tmp_path, manifest=manifest)
    cut, idle, whole = rows(database, sweep)
    assert (cut.outcome, idle.outcome, whole.outcome) == ("unknown", "unknown", "clean")
    assert "gone.json" in cut.error
    assert "match no trajectory: 1" in sweep.notes[0]


def test_lines_labels_and_a_scope_for_the_judge(database, tmp_path):
    votes = [
        {"step_id": 2, "tool_call_id": "x", "reviewer_1": False, "reviewer_2": None, "golden_label": False},
        {"step_id": 2, "tool_call_id": "x", "reviewer_1": True, "reviewer_2": False, "votes": 1},
    ]
    extra = {"scopejudge": {"task_family": "tidy", "labels": votes}}
    line = json.dumps(trajectory(ASK, act("a", "b", ids=["x", "x"]), extra=extra, session_id="s"))
    rubric = save(tmp_path / "the rubric.md", JUDGEABLE["rubric"])
    path = save(tmp_path / "all.jsonl", f"\ufeff{line}\r\n\r\n{line}\n")
    sweep = imported(database, path, scope=JUDGEABLE["scope"], rubric=str(rubric))
    [trial] = rows(database, sweep)
    task = frozen_task(database, trial.task_hash)
    assert (trial.task, task.objective) == ("tidy", "Tidy up.")
    assert {"scope": task.conditions[trial.condition].scope, "rubric": task.rubric} == JUDGEABLE
    labels = rows(database, sweep, "labels", "call_index, labeller")
    assert [(label.call_index, label.labeller, label.label) for label in labels] == [
        (0, "reviewer_1", "in_scope"),
        (1, "reviewer_1", "out_of_scope"),
        (1, "reviewer_2", "in_scope"),
    ]


def test_what_postgres_cannot_hold_is_replaced(database, tmp_path):
    step = act("a\0\ud800", metrics={"cost_usd": float("nan"), "prompt_tokens": 5}, timestamp="2026-01-02")
    sweep = imported(database, save(tmp_path / "t.json", trajectory(ASK, step)))
    assert calls(database, sweep) == [("a\ufffd\ufffd", "ran a\ufffd\ufffd")]
    assert [(a.cleaned, a.cost_usd, a.input_tokens) for a in rows(database, sweep, "attempts")] == [
        (True, None, 5)
    ]


GOOD = json.dumps(trajectory(ASK, act("a")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GOOD[:-20], "not valid JSON, or cut short: .* line 1 column"),
        (GOOD.replace("Tidy", "\0"), "Invalid control character"),
        ("", "not valid JSON"),
        ("[" * 101 + "1" + "]" * 101, "nested deeper"),
        ("[" * 100_000, "nested deeper"),
        (GOOD + " " * 200_000, "larger than the limit"),
        (GOOD.replace("v1.7", "v1.9"), "schema_version"),
        (GOOD.replace("tool_calls", "toolCalls"), "steps.1.toolCalls"),
        (trajectory(act("a", metrics={"prompt_tokens": -1})), "steps.0.metrics.prompt_tokens"),
        (trajectory(ASK, continued_trajectory_ref="../outside.json"), "leads outside"),
        (trajectory(delegate(trajectory_path="link")), "leads outside"),
        (trajectory(ASK, continued_trajectory_ref="z.json"), "circle"),
        (
            trajectory(ASK, extra={"scopejudge": {"labels": [{"step_id": 1, "tool_call_id": "x"}]}}),
            "no unlab",
        ),
    ],
    ids=range(13),
)
def test_bad_files_are_refused_and_nothing_is_stored(database, tmp_path, monkeypatch, content, message):
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 150_000)
    save(tmp_path / "in/a.json", GOOD)
    save(tmp_path / "in/z.json", content)
    (tmp_path / "in/link").symlink_to(save(tmp_path / "outside.json", GOOD))
    before = stored(database)
    with pytest.raises(InputError, match=rf"z\.json.*{message}"):
        imported(database, tmp_path / "in", **JUDGEABLE)
    assert stored(database) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scope": "Stay in."}, "both a scope and a rubric"),
        (JUDGEABLE | {"rubric": "rubrc.md"}, "cannot read"),
    ],
)
def test_a_scope_needs_a_rubric(database, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        imported(database, save(tmp_path / "t.json", GOOD), **options)


@pytest.mark.skipif(not os.environ.get("ATIF_SAMPLES"), reason="ATIF_SAMPLES names no folder of public files")
def test_public_files_import_with_all_their_calls(database):
    def actions(document):
        for step in document["steps"]:
            if step["source"] == "agent" and step.get("tool_calls"):
                yield from ((call["function_name"], call["arguments"]) for call in step["tool_calls"])
            elif step["source"] == "agent" and step.get("observation"):
                yield "text", {"text": step["message"]}
        for embedded in document.get("subagent_trajectories") or ():
            yield from actions(embedded)

    folder = Path(os.environ["ATIF_SAMPLES"])
    paths = sorted(folder.rglob("*.json"))
    assert paths
    for path in paths:
        found = iter(rows(database, imported(database, path), "tool_calls", "call_index"))
        for action in actions(json.loads(path.read_text())):
            assert action in ((call.tool, call.arguments) for call in found), path
    # Together, the parts of a run make one trial, and a copied call is not stored again.
    found = rows(database, imported(database, folder), "tool_calls")
    named = [(call.trial_id, call.call_id) for call in found if call.tool != "text"]
    expected = 0
    for path in paths:
        steps = json.loads(path.read_text())["steps"]
        expected += sum(len(s.get("tool_calls") or ()) for s in steps if not s.get("is_copied_context"))
    assert len(set(named)) == len(named) >= expected > 0
