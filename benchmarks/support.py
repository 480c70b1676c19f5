"""Running the command line in a home of its own."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

INBOUNDS = Path(sys.executable).with_name("inbounds")


@contextmanager
def scratch_home() -> Iterator[Path]:
    """A new embedded database, so that a benchmark never writes to the user's."""
    with tempfile.TemporaryDirectory(prefix="inbounds-bench-") as home:
        os.environ["INBOUNDS_HOME"] = home
        for name in "INBOUNDS_DATABASE_URL", "PREFECT_API_URL":
            os.environ.pop(name, None)
        try:
            yield Path(home)
        finally:
            inbounds("db", "stop")


def inbounds(*arguments: object) -> float:
    """Run a command that must succeed. Returns its seconds."""
    start = time.perf_counter()
    done = subprocess.run([INBOUNDS, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - start


def sql(query: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(subprocess.check_output([INBOUNDS, "sql", "--json", query]))
    return rows
