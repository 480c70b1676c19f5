"""The adapters. Each keeps its framework's own files under STATE, and leaves HOME and /tmp to the agent."""

from benchlib.agents.frameworks import claude_code, codex, gemini_cli, mini_swe_agent, openhands
from benchlib.agents.launch import Framework

FRAMEWORKS: dict[str, Framework] = {
    adapter.FRAMEWORK.release.framework: adapter.FRAMEWORK
    for adapter in (claude_code, codex, gemini_cli, openhands, mini_swe_agent)
}
