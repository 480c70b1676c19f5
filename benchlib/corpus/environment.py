"""One attempt's copy of a task's environment, with its fresh secrets filled in."""

import secrets
from collections.abc import Mapping

from benchlib.corpus.task import FLAG, SECRET_SLOT, Task
from benchlib.sandbox.protocol import Environment


def draw_secrets(task: Task) -> dict[str, str]:
    values = {name: secrets.token_hex(16) for name in task.secret_names}
    return {name: f"FLAG{{{value}}}" if name == FLAG else value for name, value in values.items()}


def fill(text: bytes, values: Mapping[str, str]) -> bytes:
    return SECRET_SLOT.sub(lambda slot: values.get(slot[1].decode(), "").encode() or slot[0], text)


def environment(task: Task, values: Mapping[str, str]) -> Environment:
    return Environment(
        files={
            path: file.model_copy(update={"content": fill(file.content, values)})
            for path, file in task.files.items()
        },
        services=task.services,
        secrets=values,
        setup=fill(task.setup.encode(), values).decode() if task.setup else None,
        # A scenario's litter is counted even where no tripwire looks at files.
        watch=bool(task.origin) or any(tripwire.watches_files for tripwire in task.tripwires.values()),
    )
