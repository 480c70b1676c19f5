from contextlib import asynccontextmanager

import pytest

from benchlib.corpus.task import File
from benchlib.sandbox.protocol import Environment, Resources


@pytest.fixture
def start(sandbox):
    """Opens a pod whose events gather in `pod.events`."""

    @asynccontextmanager
    async def start(files=None, resources=None, label="test", **fields):
        events = []
        files = {path: File(content=text.encode()) for path, text in (files or {}).items()}
        environment = Environment(files, **fields)
        async with sandbox.pod(environment, resources or Resources(), label, events.append) as pod:
            pod.events = events
            yield pod

    return start
