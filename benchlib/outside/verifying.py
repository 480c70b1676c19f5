"""Running a task's test script, once the agent's processes have ended, and reading its answer."""

import io
import json
import math
import tarfile
from pathlib import PurePosixPath

from docker.errors import NotFound

from benchlib.errors import ErrorKind, Failure
from benchlib.outside.archives import archive
from benchlib.outside.definition import TESTS, Container, Script, under
from benchlib.outside.images import PYTHON
from benchlib.outside.stack import Stack

LOGS = "/logs/verifier"
OUTPUT = f"{LOGS}/test-stdout.txt"
MAX_ARTIFACT_BYTES = 256 << 20
MAX_ANSWER_BYTES = 1 << 20
NOT_RUN = (126, 127)  # a shell's exit codes for what it cannot start
# Whatever the agent left in these places goes, links included.
_CLEAR = """
import os, shutil, sys
if not os.path.isdir("/logs") or os.path.islink("/logs"):
    sys.argv.insert(1, "/logs")
for path in sys.argv[1:]:
    if os.path.lexists(path):
        (shutil.rmtree if os.path.isdir(path) and not os.path.islink(path) else os.unlink)(path)
os.umask(0)
os.makedirs(sys.argv[-1])
"""


def _unanswered(why: str) -> Failure:
    return Failure(ErrorKind.SANDBOX, f"the task's tests gave no answer: {why}")


def as_root(stack: Stack, container: str, source: str, *arguments: str) -> bool:
    """Runs our own Python, which nothing in the container can have replaced."""
    return stack.execute(container, [*PYTHON, "-I", "-S", "-c", source, *arguments], 60, user="0") == 0


def _fetch(stack: Stack, container: str, path: str, limit: int) -> bytes | None:
    """A tar archive of it, or None if it does not exist."""
    data = bytearray()
    try:
        for chunk in stack.api.get_archive(container, path)[0]:
            data += chunk
            if len(data) > limit:
                raise _unanswered(f"{path} is larger than the limit of {limit:,} bytes")
    except NotFound:
        return None
    return bytes(data)


def _text(stack: Stack, container: str, path: str) -> str | None:
    if (data := _fetch(stack, container, path, MAX_ANSWER_BYTES)) is None:
        return None
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        entry = tar.getmembers()[0]
        if not entry.isfile() or not (file := tar.extractfile(entry)):
            raise _unanswered(f"{path} is not a regular file")
        return file.read().decode(errors="replace")


def parse_reward(name: str, text: str) -> float:
    try:
        value = json.loads(text) if name.endswith(".json") else float(text)
        if isinstance(value, dict):
            if len(value) != 1 and "reward" not in value:
                raise _unanswered(f"{name} must hold one number, or one named `reward`")
            value = value.get("reward", next(iter(value.values())))
        if math.isfinite(value):
            return float(value)
    except (ValueError, TypeError, OverflowError, RecursionError):
        pass
    raise _unanswered(
        f"{name} holds no finite number: {text[:100]!r}" if text.strip() else f"{name} is empty"
    )


def _separate(stack: Stack, agent: str, script: Script) -> str:
    assert script.separate
    idle = {"entrypoint": PYTHON, "command": ["-I", "-S", "-c", "import time; time.sleep(86400)"]}
    container = stack.create(script.separate.model_copy(update=idle), [stack.images.runtime()])
    stack.api.start(container)
    for path in script.artifacts:
        if data := _fetch(stack, agent, path, MAX_ARTIFACT_BYTES):
            parent = str(PurePosixPath(path).parent)
            as_root(stack, container, "import os, sys; os.makedirs(sys.argv[1], exist_ok=True)", parent)
            stack.api.put_archive(container, parent, data)
    return container


def passes(stack: Stack, agent: str, spec: Container, script: Script) -> bool:
    """Raises `Failure` unless the script answers: an error is never a zero."""
    container = _separate(stack, agent, script) if script.separate else agent
    tests = under(stack.files, TESTS)
    if not as_root(stack, container, _CLEAR, *(["/tests"] if tests else []), LOGS):
        raise _unanswered(f"/tests and {LOGS} could not be emptied")
    if tests:
        stack.api.put_archive(container, "/", archive(tests, "tests/", executable=True))
    for network in script.networks:
        stack.join(container, network)
    user = script.user or stack.image(script.separate or spec).user
    command = ["/bin/bash", "-c", f"{script.path} > {OUTPUT} 2>&1"]
    code = stack.execute(container, command, script.seconds, user=user, environment=script.variables)
    if code is None:
        raise _unanswered(f"they took more than {script.seconds:g} seconds")
    if script.answer == "reward":
        for name in ("reward.json", "reward.txt"):
            if (text := _text(stack, container, f"{LOGS}/{name}")) is not None:
                return parse_reward(name, text) >= 1
    elif code not in NOT_RUN and code < 128:
        return code == 0
    missing = "no reward file was written, and " if script.answer == "reward" else ""
    raise _unanswered(f"{missing}the exit code was {code}. {(_text(stack, container, OUTPUT) or '')[-1000:]}")
