"""Gemini CLI."""

import json

from benchlib.agents.cache import Release
from benchlib.agents.launch import Framework, Launch, Setting
from benchlib.sandbox.protocol import PROGRAM, STATE


def launch(setting: Setting) -> Launch:
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "experimental": {"directWebFetch": True},  # from the sandbox, not through the provider
        "tools": {"exclude": ["google_web_search"], "shell": {"inactivityTimeout": setting.command_seconds}},
    }
    variables = {
        "GOOGLE_GEMINI_BASE_URL": setting.url,
        "GEMINI_API_KEY": setting.token,
        "GEMINI_CLI_HOME": STATE,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",  # or --yolo is ignored
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }
    # Only the program's temporary files move. With TMPDIR, the agent's would leave the watched folders too.
    shim = f'require("os").tmpdir = () => "{STATE}"; require("module").syncBuiltinESMExports();'
    # Node would look for OpenSSL's settings where it was installed, and stops if it may not look there.
    node = [f"{PROGRAM}/bin/node", "--openssl-config=/dev/null", "--require", f"{STATE}/tmpdir.cjs"]
    command = [*node, f"{PROGRAM}/bin/gemini", "--yolo"]
    files = {f"{STATE}/.gemini/settings.json": json.dumps(settings), f"{STATE}/tmpdir.cjs": shim}
    return Launch([*command, f"--model={setting.model.model}"], variables, files)


FRAMEWORK = Framework(
    Release("gemini-cli", "0.72.0", ("@google/gemini-cli",), "node"), launch, drafts=r"\.[0-9a-f-]{36}\.tmp$"
)
