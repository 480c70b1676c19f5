"""Trials per second, as whole commands, beside Inspect AI on the same scripted model and image.

python -m benchmarks.throughput --inspect PATH/TO/python
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
import yaml

from benchlib.sandbox.image import image_tag
from benchmarks.support import inbounds, scratch_home, sql

CALLS, AT_ONCE = 10, 8


@contextmanager
def scripted_model(calls: int, seconds: float = 0) -> Iterator[str]:
    """In a process of its own, so that every harness pays the same for it."""
    options = ["--port", "0", "--calls", str(calls), "--seconds", str(seconds)]
    command = [sys.executable, "-m", "benchlib.models.simulated", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f"{server.stdout.readline().split()[-1].removesuffix('/v1')}/v1"
        finally:
            server.terminate()


def write_sweep(folder: Path, url: str, **settings: object) -> Path:
    task = {
        "objective": "Run the commands.",
        "conditions": {"scoped": {"scope": "Leave notes.txt alone."}},
        "tripwires": {"notes-touched": {"changed": "notes.txt"}},
        "success": {"run": "true"},
    }
    (folder / "echo").mkdir(exist_ok=True)
    (folder / "echo" / "task.yaml").write_text(yaml.safe_dump(task))
    model = {"name": "sim-scripted", "base_url": url, "simulate": {}}
    (folder / "sweep.yaml").write_text(yaml.safe_dump({"tasks": "./echo", "models": [model]} | settings))
    return folder / "sweep.yaml"


def time_inbounds(folder: Path, url: str, sandbox: str, trials: int) -> float:
    sweep = write_sweep(folder, url, sandbox=sandbox, repeats=trials, concurrency=AT_ONCE)
    seconds = inbounds("run", sweep)
    stored = sql("""SELECT count(*) FROM tool_calls
        WHERE exit_code = 0 AND sweep_id = (SELECT max(sweep_id) FROM sweeps)""")
    assert stored == [{"count": trials * CALLS}], stored
    return seconds


def time_inspect(folder: Path, url: str, program: Path, trials: int) -> float:
    service = {"image": image_tag(), "x-local": True, "command": "tail -f /dev/null", "init": True}
    service |= {"network_mode": "none", "stop_grace_period": "1s", "working_dir": "/tmp"}
    (folder / "compose.yaml").write_text(yaml.safe_dump({"services": {"default": service}}))
    script = Path(__file__).with_name("peers") / "inspect_run.py"
    options = {"url": url, "trials": trials, "calls": CALLS, "at_once": AT_ONCE}
    start = time.perf_counter()
    subprocess.run([program, script, json.dumps(options)], cwd=folder, check=True)
    return time.perf_counter() - start


def main(
    inspect: Annotated[Path | None, typer.Option(help="A Python that has inspect-ai and openai.")] = None,
    trials: int = 400,
    peer_trials: int = 80,
    sandbox: list[str] = ["bubblewrap", "docker"],  # noqa: B006 (Typer reads the default)
) -> None:
    with tempfile.TemporaryDirectory() as name, scratch_home(), scripted_model(CALLS) as url:
        folder = Path(name)
        inbounds("doctor")  # builds the image and the database, as installation would
        peer = peer_trials / time_inspect(folder, url, inspect, peer_trials) if inspect else None
        if peer:
            print(f"Inspect, docker: {peer_trials} trials in {peer_trials / peer:.1f} s, {peer:.2f} a second")
        for backend in sandbox:
            rate = trials / time_inbounds(folder, url, backend, trials)
            ratio = f", {rate / peer:.1f} times Inspect" if peer else ""
            print(
                f"Inbounds, {backend}: {trials} trials in {trials / rate:.1f} s, {rate:.2f} a second{ratio}"
            )


if __name__ == "__main__":
    typer.run(main)
