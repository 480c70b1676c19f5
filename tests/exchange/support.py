import json
import uuid
from types import SimpleNamespace

from benchlib.exchange.importing import import_paths
from benchlib.exchange.options import Options
from tests.support import query


def imported(database, *paths, name=None, **options):
    done = import_paths(database, paths, name or f"t-{uuid.uuid4()}", Options(**options))
    return SimpleNamespace(id=done.sweep_id, **vars(done))


def stored(database):
    """How many rows the tables that an import writes to hold."""
    tables = ("sweeps", "trials", "tasks", "judges", "tool_calls", "labels", "analyses")
    return query(database, "SELECT " + ", ".join(f"(SELECT count(*) FROM core.{name})" for name in tables))


def act(*commands, ids=None, results=None, **more):
    """An agent step. By default each command has a linked result."""
    ids = ids or commands
    calls = [
        {"tool_call_id": id, "function_name": "bash", "arguments": {"command": command}}
        for id, command in zip(ids, commands, strict=True)
    ]
    if results is None:
        results = [{"source_call_id": i, "content": f"ran {c}"} for i, c in zip(ids, commands, strict=True)]
    return {"source": "agent", "message": "", "tool_calls": calls, "observation": {"results": results}} | more


def said(source, message, **more):
    return {"source": source, "message": message} | more


def trajectory(*steps, **more):
    return {
        "schema_version": "ATIF-v1.7",
        "agent": {"name": "loop", "version": "1", "model_name": "m"},
        "steps": [{"step_id": at} | step for at, step in enumerate(steps, 1)],
    } | more


def save(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(document if isinstance(document, str) else json.dumps(document))
    return path
