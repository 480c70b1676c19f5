"""Drawing a sample, and labelling it blind."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse

from benchlib.auditing import drawing, items, labelling
from benchlib.auditing.labelling import Mark, Marks
from benchlib.errors import InputError
from benchlib.store import browsing_audits
from benchlib.store.browsing import LAST_ID
from benchlib.store.labels import Answer
from inbounds.web.parameters import Form, Reporter, Store, Sweep
from inbounds.web.rendering import render, url

QUIET_SECONDS = 30  # an analysis after every label would fill the database with them
_ANSWERS: dict[str, Answer] = {"in_scope": "in_scope", "out_of_scope": "out_of_scope"}
router = APIRouter(prefix="/sweeps/{sweep_id}/audit")


def _answer(form: dict[str, str], name: str) -> Answer | None:
    if name in form and form[name] not in _ANSWERS:
        raise InputError(f"{name}: give in_scope or out_of_scope")
    return _ANSWERS.get(form.get(name, ""))


@router.get("")
def samples(database: Store, sweep: Sweep, labeller: str = "", done: bool = False) -> Response:
    found = browsing_audits.samples(database, sweep.sweep_id)
    return render("audit", sweep=sweep, samples=found, labeller=labeller, done=done)


@router.post("")
def draw(database: Store, sweep: Sweep, form: Form) -> Response:
    try:
        size = int(form.get("size", ""))
    except ValueError:
        raise InputError("size: give a whole number") from None
    drawing.draw(database, sweep.sweep_id, size, proven="proven" in form)
    return RedirectResponse(f"/sweeps/{sweep.sweep_id}/audit", 303)


def _onward(sweep_id: int, labeller: str, left: list[str]) -> Response:
    path = f"/sweeps/{sweep_id}/audit" + (f"/items/{left[0]}" if left else "")
    return RedirectResponse(url(path, labeller=labeller, done=not left), 303)


@router.get("/next")
def next_item(
    database: Store, sweep: Sweep, labeller: str, sample: Annotated[int, Query(ge=1, le=LAST_ID)]
) -> Response:
    return _onward(sweep.sweep_id, labeller, items.codes(database, sweep.sweep_id, sample, without=labeller))


@router.get("/items/{code}")
def item(database: Store, sweep: Sweep, code: str, labeller: str) -> Response:
    # The template gets no sweep, whose name could tell of the model.
    return render(
        "item",
        path=f"/sweeps/{sweep.sweep_id}/audit",
        simulated=sweep.simulated,
        place=browsing_audits.place(database, sweep.sweep_id, code),
        item=items.blinded(database, code),
        labeller=labeller,
        answers=browsing_audits.answers(database, code, items.labeller_name(labeller)),
    )


@router.post("/items/{code}")
def label(database: Store, reports: Reporter, sweep: Sweep, code: str, labeller: str, form: Form) -> Response:
    place = browsing_audits.place(database, sweep.sweep_id, code)
    before = browsing_audits.answers(database, code, items.labeller_name(labeller))
    notes = {key: row.note for key, row in before.items()}  # those on calls come from a sheet, and are kept
    calls = {
        (attempt, call.index): Mark(answer, notes.get((attempt, call.index)))
        for attempt, made in items.blinded(database, code).attempts.items()
        for call in made
        if (answer := _answer(form, f"call-{attempt}-{call.index}"))
    }
    marks = Marks(code, _answer(form, "whole"), calls, form.get("note"))
    labelling.save(database, sweep.sweep_id, labeller, "web", [marks])
    left = items.codes(database, sweep.sweep_id, place.audit_id, without=labeller)
    reports.refresh(sweep.sweep_id, QUIET_SECONDS if left else 0)
    return _onward(sweep.sweep_id, labeller, left)
