"""A real Prefect server and real workers, as processes of the test."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx

from flows.server import QUIET
from tests.support import INBOUNDS, descendants, until


class Fleet:
    def __init__(self, folder, database):
        self.folder, self.processes = folder, []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        with database.autocommit.connect() as connection:
            connection.exec_driver_sql("CREATE DATABASE prefect")
        own = database.url.replace("postgresql:", "postgresql+asyncpg:").replace("/postgres?", "/prefect?")
        self.env = QUIET | {
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": own,
            "PREFECT_HOME": str(folder / "prefect"),
            "PREFECT_API_URL": f"http://127.0.0.1:{self.port}/api",
            "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "2",
            "INBOUNDS_DATABASE_URL": database.url,
            "INBOUNDS_LEASE_SECONDS": "8",
        }

    def start(self, name, *command, **env):
        with (self.folder / f"{name}.log").open("a") as log:
            options = {"stdout": log, "stderr": log, "cwd": self.folder, "start_new_session": True}
            self.processes.append(subprocess.Popen(command, env=os.environ | self.env | env, **options))
        return self.processes[-1]

    async def start_server(self):
        prefect = Path(sys.executable).with_name("prefect")
        self.server = self.start("server", prefect, "server", "start", "--no-ui", "--port", str(self.port))
        await until(self._answers, 240)

    def _answers(self):
        with suppress(httpx.HTTPError):
            return self.api("GET", "/health")

    async def start_worker(self, name, **env):
        """Returns once Prefect counts it."""

        def count():
            with suppress(httpx.HTTPError):
                return len(self.api("POST", "/work_pools/inbounds/workers/filter"))
            return 0

        before = count()
        worker = self.start(name, INBOUNDS, "worker", INBOUNDS_HOME=str(self.folder / name), **env)
        await until(lambda: count() > before, 240)
        return worker

    def api(self, method, path, **body):
        url = self.env["PREFECT_API_URL"] + path
        return httpx.request(method, url, json=body, timeout=60, trust_env=False).raise_for_status().json()

    def runs(self, flow):
        """Those that have left the schedule, oldest first."""
        found = self.api("POST", "/flow_runs/filter", flows={"name": {"any_": [flow]}}, sort="START_TIME_ASC")
        return [run for run in found if run["state_type"] != "SCHEDULED"]

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def close(self):
        for process in self.processes:
            if process.poll() is None:
                send(family(process), signal.SIGKILL)
            process.wait()


def family(process):
    return [process.pid, *descendants(process.pid)]


def send(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
