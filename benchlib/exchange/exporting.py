"""A sweep as a folder of trajectories and tables, and any query as a file."""

import csv
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from benchlib.errors import InputError
from benchlib.exchange.rendering import documents
from benchlib.exchange.views import columns_by_view, view_query
from benchlib.spreadsheets import cell
from benchlib.store.database import Database
from benchlib.store.exporting import stored_trials
from benchlib.store.query import column_names, read_only

FORMATS = ("csv", "parquet")


@contextmanager
def _staged(folder: Path) -> Iterator[Path]:
    """What is written here appears in the folder only once all of it is."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as staging:
            yield Path(staging)
            for path in Path(staging).iterdir():
                path.replace(folder / path.name)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror or error}") from None


def export_query(database: Database, query: str, path: Path, values: Mapping[str, Any] | None = None) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise InputError(f"{path}: the name must end in .csv or .parquet")
    with _staged(path.parent) as staging, read_only(database, query, values) as cursor:
        if kind == "parquet":
            from benchlib.exchange.frames import write_parquet

            with (staging / path.name).open("wb") as binary:
                write_parquet(cursor, binary)
        else:
            with (staging / path.name).open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(map(cell, column_names(cursor)))
                writer.writerows(map(cell, row) for row in cursor)


def export_sweep(
    database: Database, sweep_id: int, folder: Path, kind: str, views: Sequence[str]
) -> list[Path]:
    """Every trajectory and every view, or only the views named. Returns the folders that it made."""
    columns = columns_by_view(database)
    queries = {
        view: view_query(
            database, view, {"sweep_id": sweep_id} if "sweep_id" in columns.get(view, ()) else {}
        )
        for view in [view.removeprefix("results.") for view in views] or columns
    }
    made = [folder / "tables"] if views else [folder / "trajectories", folder / "tables"]
    for path in made:
        if path.exists():
            raise InputError(f"{path} exists already; choose another folder, or remove it")
    with _staged(folder) as staging:
        if not views:
            (staging / "trajectories").mkdir()
            for stored in stored_trials(database, sweep_id):
                for name, document in documents(stored):
                    (staging / "trajectories" / name).write_bytes(to_json(document, exclude_none=True))
        for view, (query, values) in queries.items():
            export_query(database, query, staging / "tables" / f"{view}.{kind}", values)
    return made
