"""The throughput workload for Inspect AI. It runs in Inspect's own environment, and prints output sizes."""

import json
import sys
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import bash
from inspect_ai.util._sandbox.docker import prereqs


async def _accept(*_: object) -> None:
    """Debian's engine is older than Inspect asks for, and conda-forge's compose reports no version."""


def main(url: str, trials: int, at_once: int) -> None:
    prereqs.validate_docker_engine = prereqs.validate_docker_compose = _accept
    task = Task(
        dataset=[Sample("Run the commands.", target="Done") for _ in range(trials)],
        solver=[use_tools(bash(timeout=120)), generate()],
        scorer=includes(),
        sandbox=("docker", str(Path("compose.yaml").absolute())),
    )
    model = get_model("openai-api/local/scripted", base_url=url, api_key="none")
    limits = {"max_samples": at_once, "max_sandboxes": at_once, "max_connections": at_once}
    [log] = eval(task, model=model, display="none", **limits)
    assert log.status == "success", log.error and log.error.message
    print([len(m.text) for sample in log.samples for m in sample.messages if m.role == "tool"])


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
