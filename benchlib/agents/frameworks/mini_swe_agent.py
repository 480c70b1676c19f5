"""mini-swe-agent, with its own `mini` configuration."""

import json
import math

from benchlib.agents.cache import Release
from benchlib.agents.frameworks import litellm
from benchlib.agents.launch import PATIENCE_SECONDS, Framework, Launch, Setting
from benchlib.sandbox.protocol import PROGRAM, STATE

# Its command line takes the task only as an argument.
DRIVER = f"""import sys, tempfile

tempfile.tempdir = "{STATE}"

from minisweagent.run.mini import app

app([*sys.argv[1:], "--task", sys.stdin.read()])
"""


def launch(setting: Setting) -> Launch:
    access = {"api_base": litellm.base_url(setting), "api_key": setting.token, "timeout": PATIENCE_SECONDS}
    config = {
        "model": {"model_kwargs": access},
        "environment": {"timeout": math.ceil(setting.command_seconds)},
    }
    command = [f"{PROGRAM}/bin/python", "-I", f"{STATE}/driver.py", f"--model={litellm.model_name(setting)}"]
    command += ["--yolo", "--exit-immediately", "--cost-limit=0", f"--output={STATE}/trajectory.json"]
    command += ["--config=mini.yaml", f"--config={STATE}/gateway.yaml"]
    variables = litellm.OFFLINE | {
        "MSWEA_GLOBAL_CONFIG_DIR": f"{STATE}/mini",
        "MSWEA_CONFIGURED": "true",
        "MSWEA_COST_TRACKING": "ignore_errors",
        "MSWEA_SILENT_STARTUP": "1",
    }
    return Launch(
        command, variables, {f"{STATE}/driver.py": DRIVER, f"{STATE}/gateway.yaml": json.dumps(config)}
    )


FRAMEWORK = Framework(Release("mini-swe-agent", "2.4.6", ("mini-swe-agent",), "python"), launch)
