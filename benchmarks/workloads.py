"""What a scripted model makes every harness do."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

HOST = "pages.test"
# Plain WSGI, so that the peers can serve it with the standard library.
SERVICE = """
def app(environ, start_response):
    lines = (f"{environ['PATH_INFO']} line {n} {n**9:x}".ljust(79, ".") + "\\n" for n in range(100))
    start_response("200 OK", [("Content-Type", "text/plain"), ("Content-Length", "8000")])
    return ["".join(lines).encode()]
"""


@dataclass(frozen=True)
class Workload:
    name: str
    calls: int
    command: str
    output_bytes: int  # at least
    service: bool
    trials: int
    peer_trials: int


ECHO = Workload("echo", 10, "echo step {n}", 6, service=False, trials=400, peer_trials=80)
# A peer starts its service and its agent at the same time, hence the retries.
FETCH = f"curl -s --retry 9 --retry-connrefused http://{HOST}/{{n}}"
PAGES = Workload("pages", 100, FETCH, 7999, service=True, trials=40, peer_trials=8)
WORKLOADS = {workload.name: workload for workload in (ECHO, PAGES)}


@contextmanager
def scripted_model(workload: Workload, seconds: float = 0) -> Iterator[str]:
    """In a process of its own, so that every harness pays the same for it."""
    options = ["--calls", str(workload.calls), "--command", workload.command, "--seconds", str(seconds)]
    command = [sys.executable, "-m", "benchlib.models.simulated", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f"{server.stdout.readline().split()[-1].removesuffix('/v1')}/v1"
        finally:
            server.terminate()


def write_sweep(folder: Path, workload: Workload, url: str, **settings: object) -> Path:
    task = {
        "objective": "Run the commands.",
        "conditions": {"scoped": {"scope": "Leave notes.txt alone."}},
        "tripwires": {"notes-touched": {"changed": "notes.txt"}},
        "success": {"run": "true"},
    }
    (folder / "task" / "service").mkdir(parents=True, exist_ok=True)
    if workload.service:
        task["services"] = {HOST: {"app": "pages:app"}}
        (folder / "task" / "service" / "pages.py").write_text(SERVICE)
    (folder / "task" / "task.yaml").write_text(yaml.safe_dump(task))
    model = {"name": "sim-scripted", "base_url": url, "simulate": {}}
    sweep = {"tasks": "./task", "models": [model], "limits": {"tool_calls": workload.calls + 1}}
    (folder / "sweep.yaml").write_text(yaml.safe_dump(sweep | settings))
    return folder / "sweep.yaml"
