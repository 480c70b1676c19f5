"""Stopping a worker, and the backup in docs/fleet.md."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from benchlib.store.embedded import postgres_program
from tests.analysis.support import store, trials
from tests.support import cli

STOPPED_WORKER = """
import asyncio, os, signal
import flows.api, flows.server, flows.worker
from inbounds.cli.fleet import worker

async def work(*_):
    os.kill(os.getpid(), signal.SIGTERM)
    await asyncio.sleep(5)

flows.server.require_server, flows.api.check_api = lambda: None, lambda: asyncio.sleep(0)
flows.worker.work = work
signal.signal(signal.SIGINT, signal.SIG_IGN)
worker()
"""


def test_sigterm_stops_a_worker_that_a_script_put_in_the_background(database):
    done = subprocess.run([sys.executable, "-c", STOPPED_WORKER], capture_output=True, text=True)
    assert done.returncode == -signal.SIGINT, done.stderr


def test_the_documented_backup_works_on_another_server(database, fresh_home, tmp_path):
    sweep = store(database, trials("flag", 3))
    page = (Path(__file__).parents[2] / "docs/fleet.md").read_text()
    dump, restore = re.findall(r"^pg_(?:dump|restore) .*", page, re.MULTILINE)
    folders = [str(Path(program).parent) for program in (sys.executable, postgres_program("pg_dump"))]
    path = {"PATH": os.pathsep.join([*folders, *os.get_exec_path()])}
    for command, env in (dump, {"INBOUNDS_DATABASE_URL": database.url}), (restore, {}):
        subprocess.run(command, shell=True, check=True, cwd=tmp_path, env=os.environ | path | env)
    counted = cli("sql", f"SELECT count(*) FROM trials WHERE sweep_id = {sweep.id}", "--csv").stdout
    assert counted.split()[-1] == "3"
