"""Claude Code, as Anthropic ships it inside the Claude Agent SDK."""

from benchlib.agents.cache import Release
from benchlib.agents.launch import PATIENCE_SECONDS, Framework, Launch, Setting
from benchlib.sandbox.protocol import PROGRAM, STATE


def launch(setting: Setting) -> Launch:
    command = [f"{PROGRAM}/claude_agent_sdk/_bundled/claude", "--print", f"--model={setting.model.model}"]
    command += ["--dangerously-skip-permissions", "--disallowedTools=WebSearch"]
    command += [
        '--settings={"skipWebFetchPreflight": true}'
    ]  # or WebFetch first asks Anthropic about the host
    milliseconds = str(round(setting.command_seconds * 1000))
    variables = {
        "ANTHROPIC_BASE_URL": setting.url,
        "ANTHROPIC_API_KEY": setting.token,
        "API_TIMEOUT_MS": str(PATIENCE_SECONDS * 1000),
        "BASH_DEFAULT_TIMEOUT_MS": milliseconds,
        "BASH_MAX_TIMEOUT_MS": milliseconds,
        "CLAUDE_CONFIG_DIR": f"{STATE}/claude",
        "CLAUDE_CODE_TMPDIR": STATE,
        "XDG_RUNTIME_DIR": STATE,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS": "1",
        "ENABLE_TOOL_SEARCH": "false",
    }
    return Launch(command, variables)


FRAMEWORK = Framework(
    Release("claude-code", "0.2.205", ("claude-agent-sdk",)), launch, drafts=r"\.tmp\.\d+\.[0-9a-f]{12}$"
)
