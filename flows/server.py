"""The Prefect API that flows report to: the user's own, or a temporary one.

This module must not import Prefect, which reads its settings from the environment on import.
"""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from benchlib.errors import InputError
from benchlib.machine import Settings

QUIET = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
}
_MARK = "INBOUNDS_TEMPORARY_PREFECT"
# It lives for one command and nobody browses it, so it needs to orchestrate flow runs, and no more.
_TEMPORARY = {
    _MARK: "1",
    "PREFECT_SERVER_API_MAX_PARAMETER_SIZE": "0",  # the default holds the names of about 4,000 tasks
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_LOGGING_TO_API_ENABLED": "false",
    "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}


def is_temporary() -> bool:
    """Whether nobody will ever look at what is sent to Prefect."""
    return _MARK in os.environ


def require_server() -> None:
    """For what must outlast this command."""
    if not os.environ.get("PREFECT_API_URL"):
        raise InputError(
            "a work pool needs a Prefect server: start one with `prefect server start` "
            "and set PREFECT_API_URL=http://127.0.0.1:4200/api"
        )
    for name, value in QUIET.items():
        os.environ.setdefault(name, value)


@contextmanager
def prefect_api() -> Iterator[None]:
    """Returns at once. The socket already listens, so the first request waits for the server to start."""
    for name, value in (QUIET | {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL"}).items():
        os.environ.setdefault(name, value)
    if os.environ.get("PREFECT_API_URL"):
        yield
        return
    home = Settings().folder("prefect")
    with tempfile.TemporaryDirectory(dir=home) as folder, (home / "server.log").open("w") as log:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            password = f"inbounds:{secrets.token_urlsafe()}"  # other users of this machine can reach the port
            os.environ.update(
                _TEMPORARY,
                PREFECT_HOME=folder,
                PREFECT_API_URL=f"http://127.0.0.1:{listener.getsockname()[1]}/api",
                PREFECT_API_AUTH_STRING=password,
                PREFECT_SERVER_API_AUTH_STRING=password,
                PREFECT_SERVER_DATABASE_CONNECTION_URL=f"sqlite+aiosqlite:///{folder}/prefect.db",
                no_proxy=f"127.0.0.1,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}".rstrip(
                    ","
                ),
            )
            server = subprocess.Popen(
                [sys.executable, "-P", "-m", "flows.temporary_server", str(listener.fileno())],
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C must leave it up for the flows to report that they stopped
            )
        with server:
            try:
                yield
            finally:
                try:
                    _drain_events()
                finally:
                    server.kill()


def _drain_events() -> None:
    """Prefect would otherwise try to send them at exit, to a server that is gone."""
    if "prefect.events.worker" in sys.modules:
        from prefect.events.worker import EventsWorker

        EventsWorker.drain_all(timeout=10)
