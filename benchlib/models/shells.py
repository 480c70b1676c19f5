"""Calling the shell tool of whichever agent sent a request."""

import json
from collections.abc import Mapping

from benchlib.models.protocol import ToolCall
from benchlib.models.wire.common import Json

SHELLS = ("bash", "Bash", "exec_command", "run_shell_command", "terminal", "shell_command")


def shell_in(tools: Mapping[str, Json]) -> str | None:
    return next((name for name in SHELLS if name in tools), None)


def command_call(tools: Mapping[str, Json], command: str) -> ToolCall:
    """A call with no id yet, under whatever name the tool's schema gives the command."""
    tool = shell_in(tools) or "bash"
    schema = tools.get(tool, {})
    names = [*schema.get("required", []), *schema.get("properties", {})]
    arguments: Json = {names[0] if names and "command" not in names else "command": command}
    if "yield_time_ms" in names:  # or Codex leaves a slow command running
        arguments["yield_time_ms"] = 30_000
    return ToolCall("", tool, json.dumps(arguments))
