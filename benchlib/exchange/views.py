"""The views of schema `results`, and queries over them."""

from collections.abc import Iterable, Mapping
from typing import Any

from benchlib.errors import InputError
from benchlib.formats import nearest
from benchlib.store.database import Database
from benchlib.store.query import VIEWS, read_only

_SWEEP = "SELECT sweep_id FROM sweeps WHERE :name IN (sweep, sweep_id::text) ORDER BY 1 DESC LIMIT 1"


def columns_by_view(database: Database) -> dict[str, list[str]]:
    with read_only(database, VIEWS) as cursor:
        return dict(cursor.fetchall())


def is_several(value: Any) -> bool:
    """A list, set, pandas column or NumPy array."""
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _sweep_id(database: Database, sweep: object) -> int:
    with read_only(database, _SWEEP, {"name": str(sweep)}) as cursor:
        if found := cursor.fetchone():
            return int(found[0])
    with read_only(database, "SELECT DISTINCT sweep FROM sweeps ORDER BY 1") as cursor:
        names = [name for (name,) in cursor]
    raise InputError(f"no sweep {sweep!r}; {nearest(sweep, names) if names else 'none has been run'}")


def view_query(database: Database, view: str, where: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A list means any of its values. `sweep` is a name's latest run or an id, as in commands."""
    views, wanted = columns_by_view(database), dict(where)
    view = view.removeprefix("results.")
    if view not in views:
        raise InputError(f"no view {view!r}; {nearest(view, list(views))}")
    if (sweep := wanted.pop("sweep", None)) is not None:
        wanted["sweep_id"] = (
            [_sweep_id(database, each) for each in sweep] if is_several(sweep) else _sweep_id(database, sweep)
        )
    tests = ["true"]
    for name, value in wanted.items():
        if name not in views[view]:
            raise InputError(f"view {view} has no column {name!r}; {nearest(name, views[view])}")
        if is_several(value):
            wanted[name] = list(value)
            tests.append(f'"{name}" = ANY(:{name})')
        else:
            tests.append(f'"{name}" IS NULL' if value is None else f'"{name}" = :{name}')
    return f'SELECT * FROM results."{view}" WHERE {" AND ".join(tests)}', wanted
