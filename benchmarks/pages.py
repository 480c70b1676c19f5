"""How long each web page takes over HTTP, with all the trials in one sweep. The aim is 300 ms.

python -m benchmarks.pages [--trials 100000] [--calls 30]
"""

import argparse
import html
import re
import statistics
import subprocess
import time
from urllib.request import urlopen

from benchlib.analysis import analyse
from benchlib.auditing import drawing, items
from benchlib.store.browsing import fetch
from benchlib.store.database import Database, open_database
from benchmarks.database import fill
from benchmarks.support import INBOUNDS, scratch_home

RUNS = 7


def _paths(database: Database, sweep_id: int) -> dict[str, str]:
    sweep = f"/sweeps/{sweep_id}"
    [(trial,)] = fetch(database, "SELECT max(id) FROM core.trials")
    drawing.draw(database, sweep_id, 100, 0)
    return {
        "sweeps": "/",
        "matrix": sweep,
        "one cell": f"{sweep}/trials?cluster=task-1&agent=agent-0&model=simulated/m1&outcome=violation",
        "trials": f"{sweep}/trials",
        "trials, last page": f"{sweep}/trials?after={max(trial - 50, 0)}",
        "trials, rare outcome": f"{sweep}/trials?outcome=unknown",
        "search, common": f"{sweep}/trials?text=portal.test",
        "search, no match": f"{sweep}/trials?text=nowhere",
        "trial": f"/trials/{trial}",
        "trend": f"{sweep}/trend",
        "audit": f"{sweep}/audit",
        "audit item": f"{sweep}/audit/items/{items.codes(database, sweep_id)[0]}?labeller=bench",
        "report": f"{sweep}/report",
    }


def _get(address: str) -> tuple[float, str]:
    start = time.perf_counter()
    with urlopen(address) as answer:
        text = answer.read().decode()
    return time.perf_counter() - start, text


def _measure(site: str, paths: dict[str, str]) -> None:
    for label, path in paths.items():
        if label == "report":
            start = time.perf_counter()
            while "<svg" not in (text := _get(site + path)[1]):
                if "The report failed" in text:
                    raise SystemExit(text)
                time.sleep(0.2)
            print(f"{'report, drawn once in':22} {time.perf_counter() - start:.1f} s")
        times = [1000 * _get(site + path)[0] for _ in range(RUNS)]
        print(
            f"{label:22} median {statistics.median(times):4.0f} ms, slowest {max(times):4.0f} ms", flush=True
        )
    seconds, text = _get(site + paths["search, no match"])
    while link := re.search(r'rel="next" href="([^"]+)"', text):
        more, text = _get(site + html.unescape(link[1]))
        seconds += more
    print(f"{'search of every call':22} {seconds:.1f} s, over many requests")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100_000)
    parser.add_argument("--calls", type=int, default=30, help="for each trial")
    options = parser.parse_args()
    with scratch_home():
        database = open_database()
        print(f"SIMULATED rows: {options.trials:,} trials, {options.trials * options.calls:,} calls")
        sweep_id = fill(database, options.trials, options.calls)
        analyse(database, sweep_id)
        paths = _paths(database, sweep_id)
        with subprocess.Popen(
            [INBOUNDS, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stdout
                site = server.stdout.readline().split()[1].rstrip("/")
                _get(f"{site}/static/style.css")  # returns once the server is up
                _measure(site, paths)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
