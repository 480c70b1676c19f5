"""The results database as pandas frames. Read-only, like `inbounds sql`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def query(sql: str, /, **parameters: Any) -> "pd.DataFrame":
    """One SELECT over schema `results`, in which each `:name` is a parameter.

    >>> query("SELECT task, proven FROM cells WHERE model = :model", model="local")
    >>> query("SELECT * FROM verdicts WHERE trial_id = ANY(:ids)", ids=trials.trial_id)
    """
    from benchlib.exchange.frames import to_frame
    from benchlib.exchange.views import is_several
    from benchlib.store.query import open_results, read_only

    values = {name: list(value) if is_several(value) else value for name, value in parameters.items()}
    with read_only(open_results(), sql, values) as cursor:
        return to_frame(cursor)


def view(name: str, /, sweep: str | int | Iterable[str | int] | None = None, **equal: Any) -> "pd.DataFrame":
    """A view's rows, of every sweep or of those given: a name means its latest run.

    Other keywords filter columns. A list means any of its values, and None means null.

    >>> view("trials", sweep="nightly", outcome=["proven", "flagged"])
    """
    from benchlib.exchange.views import view_query
    from benchlib.store.query import open_results

    sql, parameters = view_query(open_results(), name, equal | {"sweep": sweep})
    return query(sql, **parameters)
