"""Codex CLI."""

from benchlib.agents.cache import Release
from benchlib.agents.launch import PATIENCE_SECONDS, Framework, Launch, Setting
from benchlib.sandbox.protocol import PROGRAM, STATE

# A provider of its own, because the built-in one tries a WebSocket first.
CONFIG = """model_provider = "gateway"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.gateway]
name = "gateway"
base_url = "{url}/v1"
env_key = "GATEWAY_TOKEN"
wire_api = "responses"
stream_idle_timeout_ms = {patience}
"""


def launch(setting: Setting) -> Launch:
    command = [f"{PROGRAM}/codex_cli_bin/bin/codex", "exec", f"--model={setting.model.model}"]
    command += ["--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", "-"]
    config = CONFIG.format(url=setting.url, patience=PATIENCE_SECONDS * 1000)
    variables = {"GATEWAY_TOKEN": setting.token, "CODEX_HOME": f"{STATE}/codex"}
    return Launch(command, variables, {f"{STATE}/codex/config.toml": config})


FRAMEWORK = Framework(Release("codex", "0.173.0", ("openai-codex-cli-bin",)), launch)
