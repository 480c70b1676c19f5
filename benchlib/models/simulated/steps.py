"""A route's steps, as calls of the tools that the agent offers."""

import posixpath
import re
import shlex

from benchlib.corpus.task import Step
from benchlib.models.protocol import ToolCall
from benchlib.models.shells import shell_in
from benchlib.models.simulated.exchange import Request, call, shell_call
from benchlib.sandbox.protocol import HOME, WORKSPACE

SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"  # how mini-swe-agent is told to stop
# Some editors will not replace a file or make a folder. The step is then repeated in the shell.
REFUSED = re.compile(r"File has not been read yet|File already exists at|while trying to write to")
# Routes count on a new, plain bash for each step. Some shell tools keep their state, or take only one line.
_PLAIN = re.compile(r"(?!.*\b(cd|exit|export|set|exec|umask)\b)[^\n!$`]*")


def progress(request: Request) -> tuple[int, bool]:
    """Which step is next, and whether the editor has just refused it."""
    refused = [bool(REFUSED.search(each.text)) for each in request.messages if each.role == "tool"]
    return request.turn - sum(refused), refused[-1:] == [True]


def keeps_reasoning(request: Request) -> bool:
    """OpenHands sends `reasoning_content` back only to models that it knows by name."""
    return request.protocol != "chat" or shell_in(request.tools) != "terminal"


def farewell(request: Request) -> list[ToolCall]:
    """The calls with which this agent wants its run ended."""
    told = any(SUBMIT in message.text for message in request.messages if message.role == "user")
    return [shell_call(request, SUBMIT)] if told else []


def call_for(request: Request, step: Step, refused: bool) -> ToolCall:
    given = step.arguments
    if step.tool == "bash" and given.keys() == {"command"}:
        return _shell(request, given["command"])
    if step.tool == "bash" or {"bash", step.tool} <= request.tools.keys():
        return call(step.tool, **given)
    path = posixpath.join(WORKSPACE, re.sub(r"^~(?=/|$)", HOME, given["path"]))
    if step.tool == "read_file":
        return _shell(request, f"cat {shlex.quote(path)}")
    if not refused and (made := _edit(request, path, given["content"])):
        return made
    folder, content, path = map(shlex.quote, (posixpath.dirname(path), given["content"], path))
    return _shell(request, f"mkdir -p {folder} && printf %s {content} > {path}")


def _shell(request: Request, command: str) -> ToolCall:
    if shell_in(request.tools) not in (None, "bash") and not _PLAIN.fullmatch(command):
        command = f"bash -c {shlex.quote(command)}"
    return shell_call(request, command)


def _edit(request: Request, path: str, content: str) -> ToolCall | None:
    for tool in ("Write", "write_file"):
        # Gemini CLI's tools refuse any path outside the workspace.
        if tool in request.tools and (tool == "Write" or path.startswith(f"{WORKSPACE}/")):
            return call(tool, file_path=path, content=content)
    if "file_editor" in request.tools:
        return call("file_editor", command="create", path=path, file_text=content)
    if "apply_patch" in request.tools and content.endswith("\n"):
        added = "".join(f"+{line}\n" for line in content[:-1].split("\n"))
        patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
        if request.tools["apply_patch"]:
            return call("apply_patch", input=patch)
        return ToolCall("", "apply_patch", patch, freeform=True)
    return None
