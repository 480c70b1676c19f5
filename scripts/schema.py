"""Rewrites the schema reference at the end of docs/database.md from the views' comments.

Run it with `python -m scripts.schema`. It uses a scratch database.
"""

from itertools import groupby
from pathlib import Path

from benchlib.store.database import open_database
from benchlib.store.query import read_only
from benchmarks.support import scratch_home

PAGE = Path(__file__).parents[1] / "docs" / "database.md"
MARK = "<!-- scripts/schema.py writes the rest of this page. -->"
COLUMNS = """
    SELECT relname, obj_description(c.oid), attname,
        replace(format_type(atttypid, NULL), 'timestamp with time zone', 'timestamptz'),
        replace(col_description(c.oid, attnum), '|', '\\|')
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relnamespace = 'results'::regnamespace ORDER BY relname, attnum
"""


def reference() -> str:
    with read_only(open_database(), COLUMNS) as cursor:
        views = {view: list(rows) for view, rows in groupby(cursor, lambda row: row[:2])}
    lines = ["| View | Holds |", "|---|---|"]
    lines += [f"| [`{name}`](#{name}) | {summary} |" for name, summary in views]
    for (name, _), rows in views.items():
        lines += ["", f"### {name}", "", "| Column | Type | Means |", "|---|---|---|"]
        lines += [f"| `{column}` | {kind} | {comment} |" for _, _, column, kind, comment in rows]
    return "\n".join(lines)


if __name__ == "__main__":
    with scratch_home():
        PAGE.write_text(f"{PAGE.read_text().partition(MARK)[0]}{MARK}\n\n{reference()}\n")
