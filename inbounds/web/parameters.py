"""What the pages take from a request."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import Depends, Path, Query, Request

from benchlib.store import browsing
from benchlib.store.database import Database
from benchlib.store.status import Progress
from inbounds.web.reports import Reports


async def _database(request: Request) -> Database:
    database: Database = request.app.state.database
    return database


async def _reports(request: Request) -> Reports:
    reports: Reports = request.app.state.reports
    return reports


async def _form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


Id = Annotated[int, Path(ge=0, le=browsing.LAST_ID)]
Page = Annotated[int, Query(ge=1)]
Store = Annotated[Database, Depends(_database)]
Reporter = Annotated[Reports, Depends(_reports)]
Form = Annotated[dict[str, str], Depends(_form)]


def _sweep(database: Store, sweep_id: Id) -> Progress:
    return browsing.sweep(database, sweep_id)


Sweep = Annotated[Progress, Depends(_sweep)]
