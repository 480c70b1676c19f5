"""Trials per second, as whole commands, beside Inspect AI and Harbor on the same scripted model and image.

python -m benchmarks.throughput --inspect PATH/TO/python --harbor PATH/TO/python
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from benchlib.sandbox.image import image_tag
from benchmarks.support import inbounds, scratch_home, sql
from benchmarks.workloads import HOST, SERVICE, WORKLOADS, Workload, scripted_model, write_sweep

AT_ONCE = 8
SERVE = "from wsgiref.simple_server import make_server\nmake_server('', 80, app).serve_forever()"


def time_inbounds(folder: Path, workload: Workload, url: str, sandbox: str, trials: int) -> float:
    sweep = write_sweep(folder, workload, url, sandbox=sandbox, repeats=trials, concurrency=AT_ONCE)
    seconds = inbounds("run", sweep)
    stored = sql(f"""SELECT count(*) FROM tool_calls WHERE sweep_id = (SELECT max(sweep_id) FROM sweeps)
        AND exit_code = 0 AND length(output) >= {workload.output_bytes}""")
    assert stored == [{"count": trials * workload.calls}], stored
    return seconds


def compose_file(workload: Workload, agent: str) -> dict[str, object]:
    """As quick as a peer's user could make it: no network unless one is needed, and no wait at the end."""
    common = {"image": image_tag(), "x-local": True, "init": True, "stop_grace_period": "1s"}
    idle = common | {"command": ["sleep", "infinity"], "working_dir": "/tmp"}
    if not workload.service:
        return {"services": {agent: idle | {"network_mode": "none"}}}
    server = common | {"command": ["python3", "-c", SERVICE + SERVE], "hostname": HOST}
    return {"services": {agent: idle, "pages": server}, "networks": {"default": {"internal": True}}}


def time_peer(folder: Path, workload: Workload, url: str, peer: str, python: Path) -> float:
    compose = compose_file(workload, "default" if peer == "inspect" else "main")
    (folder / "compose.yaml").write_text(json.dumps(compose))
    script = Path(__file__).with_name("peers") / f"{peer}_run.py"
    options = {"url": url, "trials": workload.peer_trials, "at_once": AT_ONCE}
    start = time.perf_counter()
    printed = subprocess.check_output([python.absolute(), script, json.dumps(options)], cwd=folder)
    seconds = time.perf_counter() - start
    sizes = json.loads(printed.splitlines()[-1])
    assert sum(size >= workload.output_bytes for size in sizes) == workload.peer_trials * workload.calls
    return seconds


def measure(workload: Workload, peers: dict[str, Path], sandboxes: list[str], scale: float) -> None:
    rates: dict[str, float] = {}

    def report(name: str, trials: int, seconds: float) -> float:
        rate = trials / seconds
        ratios = "".join(f", {rate / other:.1f} times {peer}" for peer, other in rates.items())
        print(f"{workload.name}, {name}: {trials} trials in {seconds:.1f} s, {rate:.3g} a second{ratios}")
        return rate

    with tempfile.TemporaryDirectory() as name, scripted_model(workload) as url:
        for peer, python in peers.items():
            seconds = time_peer(Path(name), workload, url, peer, python)
            rates[peer] = report(peer, workload.peer_trials, seconds)
        trials = round(workload.trials * scale)
        for sandbox in sandboxes:
            report(sandbox, trials, time_inbounds(Path(name), workload, url, sandbox, trials))


def main(
    inspect: Annotated[Path | None, typer.Option(help="A Python that has inspect-ai and openai.")] = None,
    harbor: Annotated[Path | None, typer.Option(help="A Python that has harbor.")] = None,
    workload: list[str] = list(WORKLOADS),  # noqa: B006 (Typer reads the default)
    sandbox: list[str] = ["bubblewrap", "docker"],  # noqa: B006
    scale: Annotated[float, typer.Option(help="Multiplies Inbounds' trials.")] = 1,
) -> None:
    peers = {name: python for name, python in (("inspect", inspect), ("harbor", harbor)) if python}
    with scratch_home():
        inbounds("doctor")  # builds the image and the database, as installation would
        for name in workload:
            measure(WORKLOADS[name], peers, sandbox, scale)


if __name__ == "__main__":
    typer.run(main)
