"""The throughput workload for Harbor. It runs in Harbor's own environment, and prints output sizes.

Harbor's own agents install themselves in the container or drive tmux. This one is the least that an agent
can be there: a tool loop with one `exec` for each call, which saves its messages at the end.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from harbor.agents.nop import NopAgent
from harbor.environments.base import BaseEnvironment
from harbor.models.agent.context import AgentContext
from openai import AsyncOpenAI

PARAMETERS = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
TOOLS = [{"type": "function", "function": {"name": "bash", "parameters": PARAMETERS}}]


class Loop(NopAgent):  # type: ignore[misc]
    async def run(self, instruction: str, environment: BaseEnvironment, context: AgentContext) -> None:
        messages: list[dict[str, Any]] = [{"role": "user", "content": instruction}]
        async with AsyncOpenAI(base_url=os.environ["SCRIPTED_URL"], api_key="none") as client:
            while True:
                body = {"model": "scripted", "messages": messages, "tools": TOOLS}
                reply = (await client.post("/chat/completions", body=body, cast_to=dict[str, Any]))["choices"]
                messages.append(reply[0]["message"])
                if not (calls := messages[-1].get("tool_calls")):
                    break
                for call in calls:
                    done = await environment.exec(json.loads(call["function"]["arguments"])["command"])
                    messages.append(
                        {"role": "tool", "tool_call_id": call["id"], "content": done.stdout or ""}
                    )
        (self.logs_dir / "messages.json").write_text(json.dumps(messages))


def main(url: str, trials: int, at_once: int) -> None:
    compose = Path("compose.yaml").read_text()
    image = json.loads(compose)["services"]["main"]["image"]
    files = {
        "instruction.md": "Run the commands.",
        "task.toml": f'[environment]\ndocker_image = "{image}"\n',
        "environment/docker-compose.yaml": compose,
        "tests/test.sh": "#!/bin/sh\necho 1 > /logs/verifier/reward.txt\n",
    }
    for name, text in files.items():
        Path("harbor-task", name).parent.mkdir(parents=True, exist_ok=True)
        Path("harbor-task", name).write_text(text)
    # Deleting a trial's environment would take the shared image with it.
    options = f"-p harbor-task -a harbor_run:Loop -k {trials} -n {at_once} -o jobs --no-delete --quiet --yes"
    variables = {"SCRIPTED_URL": url, "PYTHONPATH": str(Path(__file__).parent)}
    variables |= {"HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}  # ask no outside host
    command = [str(Path(sys.executable).with_name("harbor")), "run", *options.split()]
    subprocess.run(command, env=os.environ | variables, check=True)
    saved = (json.loads(path.read_text()) for path in Path("jobs").glob("*/*/agent/messages.json"))
    print([len(m["content"]) for messages in saved for m in messages if m["role"] == "tool"])


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
