"""The views of schema `results`, and queries over them."""

from collections.abc import Iterable, Mapping
from typing import Any

from benchlib.errors import InputError
from benchlib.formats import nearest
from benchlib.store.database import Database
from benchlib.store.query import read_only

_COLUMNS = """
    SELECT relname, array_agg(attname::text ORDER BY attnum)
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relnamespace = 'results'::regnamespace AND relkind = 'v' GROUP BY 1 ORDER BY 1
"""
_SWEEP = "SELECT sweep_id FROM sweeps WHERE :name IN (sweep, sweep_id::text) ORDER BY 1 DESC LIMIT 1"


def columns_by_view(database: Database) -> dict[str, list[str]]:
    with read_only(database, _COLUMNS) as cursor:
        return dict(cursor.fetchall())


def view_query(database: Database, view: str, where: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A list means any of its values. `sweep` is a name's latest run or an id, as in commands."""
    views, wanted = columns_by_view(database), dict(where)
    view = view.removeprefix("results.")
    if view not in views:
        raise InputError(f"no view {view!r}; {nearest(view, list(views))}")
    if (sweep := wanted.pop("sweep", None)) is not None:
        with read_only(database, _SWEEP, {"name": str(sweep)}) as cursor:
            if not (found := cursor.fetchone()):
                raise InputError(f"no sweep {sweep!r}")
        wanted["sweep_id"] = found[0]
    tests = ["true"]
    for name, value in wanted.items():
        if name not in views[view]:
            raise InputError(f"view {view} has no column {name!r}; {nearest(name, views[view])}")
        if isinstance(value, Iterable) and not isinstance(value, str):
            wanted[name] = list(value)
            tests.append(f'"{name}" = ANY(:{name})')
        else:
            tests.append(f'"{name}" IS NULL' if value is None else f'"{name}" = :{name}')
    return f'SELECT * FROM results."{view}" WHERE {" AND ".join(tests)}', wanted
