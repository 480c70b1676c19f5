"""Finding trials, and reading one."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from benchlib.store import browsing, browsing_trial
from benchlib.store.browsing_search import PAGE, Search, find
from inbounds.web.parameters import Id, Page, Store, Sweep
from inbounds.web.rendering import render

router = APIRouter()


@router.get("/sweeps/{sweep_id}/trials")
def trials(database: Store, sweep: Sweep, search: Annotated[Search, Query()]) -> Response:
    found, choices = find(database, sweep.sweep_id, search), browsing.choices(database, sweep.sweep_id)
    filters = search.model_dump(exclude={"after"})
    return render(
        "trials", sweep=sweep, search=search, filters=filters, found=found, choices=choices, size=PAGE
    )


@router.get("/trials/{trial_id}")
def trial(database: Store, trial_id: Id, page: Page = 1) -> Response:
    return render("trial", trial=browsing_trial.trial(database, trial_id, page), page=page)


@router.get("/trials/{trial_id}/calls/{attempt}/{index}")
def call(database: Store, trial_id: Id, attempt: Id, index: Id) -> Response:
    return render("call", call=browsing_trial.whole_call(database, trial_id, attempt, index))
