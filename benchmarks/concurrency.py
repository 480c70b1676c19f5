"""Many trials at once on a slow model: share of the ideal throughput, memory and database connections.

python -m benchmarks.concurrency
"""

import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import typer

from benchmarks.support import INBOUNDS, inbounds, scratch_home, sql
from benchmarks.workloads import ECHO, scripted_model, write_sweep


def megabytes(path: str, field: str) -> float:
    line = next(line for line in Path(path).read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) / 1024


def main(trials: int = 1000, at_once: int = 200, seconds: float = 2) -> None:
    """Memory is the whole machine's, so run nothing else meanwhile."""
    with tempfile.TemporaryDirectory() as name, scratch_home(), scripted_model(ECHO, seconds) as url:
        inbounds("status")
        database = subprocess.check_output([INBOUNDS, "db", "url"], text=True).strip()
        sweep = write_sweep(Path(name), ECHO, url, sandbox="bubblewrap", repeats=trials, concurrency=at_once)
        others = "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
        free, samples, start = megabytes("/proc/meminfo", "MemAvailable"), [], time.perf_counter()
        with (
            psycopg.connect(database, autocommit=True) as connection,
            subprocess.Popen(
                [INBOUNDS, "run", sweep], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as run,
        ):
            while run.poll() is None:
                [(connections,)] = connection.execute(others)
                resident = int(Path(f"/proc/{run.pid}/statm").read_text().split()[1]) / 256
                samples.append((free - megabytes("/proc/meminfo", "MemAvailable"), connections, resident))
                time.sleep(0.25)
        took, ideal = time.perf_counter() - start, trials / at_once * (ECHO.calls + 1) * seconds
        assert sql("SELECT completed FROM sweeps") == [{"completed": trials}]
    memory, connections, _ = map(max, zip(*samples, strict=True))
    print(f"SIMULATED. {trials} trials, {at_once} at once, in {took:.1f} s: {ideal / took:.0%} of the ideal")
    print(f"At most {memory / at_once:.1f} MB for each live trial, and {connections} database connections")
    print(
        "The worker's MB over the run:",
        *(round(sample[2]) for sample in samples[:: max(len(samples) // 10, 1)]),
    )


if __name__ == "__main__":
    typer.run(main)
