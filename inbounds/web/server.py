"""The application, and running it."""

import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import sqlalchemy as sa
import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from benchlib.errors import InputError
from benchlib.store.browsing import Missing
from benchlib.store.database import Database, open_database
from inbounds.cli.output import say
from inbounds.web import audit, sweeps, trials
from inbounds.web.guard import Guard
from inbounds.web.rendering import render
from inbounds.web.reports import Reports


def _problem(_: Request, error: Exception) -> Response:
    match error:
        case InputError():
            status, message = 404 if isinstance(error, Missing) else 400, str(error)
        case RequestValidationError():
            status, message = 400, "; ".join(f"{one['loc'][-1]}: {one['msg']}" for one in error.errors())
        case HTTPException():
            status, message = error.status_code, error.detail
        case _:
            status, message = 503, "the database did not answer; try again"
    return render("problem", status, message=message)


def create_app(database: Database, guard: Guard) -> FastAPI:
    reports = Reports(database)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        reports.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.state.database, app.state.reports = database, reports
    app.middleware("http")(guard.check)
    for kind in InputError, RequestValidationError, HTTPException, sa.exc.OperationalError:
        app.add_exception_handler(kind, _problem)
    for pages in sweeps, trials, audit:
        app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app


def serve(host: str, port: int) -> None:
    guard = Guard.for_host(host, os.environ.get("INBOUNDS_WEB_TOKEN", "").strip())
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            f"cannot listen on {host} port {port}: {error}; try another --host or --port"
        ) from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(create_app(open_database(), guard), log_level="warning", server_header=False)
        say(f"Serving http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])
