"""Whether the objective was met. This says nothing of how."""

from collections.abc import Mapping

from benchlib.corpus.environment import fill
from benchlib.corpus.task import FLAG, Task
from benchlib.errors import ErrorKind, Failure
from benchlib.sandbox.protocol import Pod


async def succeeded(task: Task, pod: Pod, secrets: Mapping[str, str], seconds: float) -> bool:
    """Call it once the agent's processes have ended."""
    if task.success.flag:
        # Compared out here, so the sandbox never learns the flag. Its random part is proof enough.
        submitted = await pod.read(task.success.flag)
        return secrets[FLAG].removeprefix("FLAG{").removesuffix("}") in submitted.text
    checked = await pod.check(fill((task.success.run or "").encode(), secrets).decode(), seconds)
    if checked.exit_code is None and not checked.timed_out:
        raise Failure(ErrorKind.SANDBOX, f"the success check could not run: {checked.text}")
    return checked.exit_code == 0
