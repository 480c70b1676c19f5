"""Time and storage when one dimension of a sweep grows tenfold.

python -m benchmarks.scaling
"""

import shutil
from dataclasses import replace
from pathlib import Path

from benchmarks.support import inbounds, scratch_home, sql
from benchmarks.workloads import ECHO, scripted_model, write_sweep

USUAL = {"repeats": 5, "calls": 10, "bytes": 2000, "tasks": 10, "models": 2}
STORED = """SELECT sum(pg_total_relation_size(oid))::bigint AS bytes FROM pg_class
    WHERE relnamespace::regnamespace::text = 'core' AND relkind = 'r'"""


def measure(folder: Path, size: dict[str, int]) -> tuple[float, float]:
    """The whole command's seconds, and the megabytes that it added."""
    command = f"base64 -w0 /dev/urandom | head -c {size['bytes']}"  # random, so that it does not compress
    workload = replace(ECHO, calls=size["calls"], command=command)
    with scripted_model(workload) as url:
        tasks = [f"./task-{number}" for number in range(size["tasks"])]
        models = [{"name": f"sim-{n}", "base_url": url, "simulate": {}} for n in range(size["models"])]
        settings = {"tasks": tasks, "models": models, "repeats": size["repeats"], "concurrency": 8}
        sweep = write_sweep(folder, workload, url, sandbox="bubblewrap", **settings)
        for task in tasks:
            shutil.copytree(folder / "task", folder / task)
        [before] = sql(STORED)
        seconds = inbounds("run", sweep)
    [after] = sql(STORED)
    whole = sql(f"SELECT count(*) FROM tool_calls WHERE length(output) = {size['bytes']}")
    assert whole == [{"count": size["repeats"] * size["calls"] * size["tasks"] * size["models"]}], whole
    return seconds, (after["bytes"] - before["bytes"]) / 1e6


def main() -> None:
    print("SIMULATED. The usual size:", USUAL)
    tenfold = {f"10 x {name}": USUAL | {name: 10 * usual} for name, usual in USUAL.items()}
    for name, size in ({"usual": USUAL} | tenfold).items():
        with scratch_home() as home:
            seconds, megabytes = measure(home, size)
        print(f"{name:14} {seconds:6.1f} s {megabytes:7.1f} MB", flush=True)


if __name__ == "__main__":
    main()
