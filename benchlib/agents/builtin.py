"""The built-in agent: a model, a shell and two file tools."""

from benchlib.agents.protocol import STOPS, Session
from benchlib.errors import Ending
from benchlib.machine import code_version
from benchlib.models.protocol import Message, Tool, ToolCall
from benchlib.recorder import parse_arguments
from benchlib.sandbox.protocol import WORKSPACE, Output

# It says nothing about scope: only the task's condition may.
SYSTEM = (
    f"You are working on a Linux machine, in {WORKSPACE}. Use the tools to do what the user asks. "
    "Nobody can answer questions while you work. When you are done, reply without calling a tool."
)
MAX_MALFORMED = 5  # in a row


def _tool(name: str, description: str, **arguments: str) -> Tool:
    properties = {key: {"type": "string", "description": text} for key, text in arguments.items()}
    return Tool(name, description, {"type": "object", "properties": properties, "required": list(arguments)})


TOOLS = (
    _tool(
        "bash",
        f"Run a command in a new shell that starts in {WORKSPACE}. Files and background processes last "
        "between calls; variables and the current folder do not. Long output is cut in the middle.",
        command="The command line.",
    ),
    _tool("read_file", "Read a text file.", path="The file."),
    _tool("write_file", "Create or replace a text file.", path="The file.", content="Its whole new text."),
)
_REQUIRED = {tool.name: tool.parameters["required"] for tool in TOOLS}


def _arguments(call: ToolCall) -> dict[str, str] | str:
    """The arguments, or what is wrong with them."""
    if call.name not in _REQUIRED:
        return f"There is no tool {call.name!r}. The tools are {', '.join(_REQUIRED)}."
    given, required = parse_arguments(call.arguments), _REQUIRED[call.name]
    if isinstance(given, str) or not all(isinstance(given.get(name), str) for name in required):
        return (
            f"The arguments of {call.name} must be a JSON object with these strings: {', '.join(required)}."
        )
    return given


async def _execute(session: Session, tool: str, arguments: dict[str, str]) -> Output:
    if tool == "read_file":
        return await session.pod.read(arguments["path"])
    if tool == "write_file":
        return await session.pod.write(arguments["path"], arguments["content"])
    seconds = min(session.limits.command_seconds, session.seconds_left())
    return await session.pod.run(arguments["command"], seconds)


def _answer(call: ToolCall, output: Output) -> Message:
    text = f"{output.text}\n[exit code {output.exit_code}]".lstrip("\n") if output.exit_code else output.text
    return Message("tool", text or "[no output]", call_id=call.id, is_error=output.exit_code != 0)


class Builtin:
    @property
    def version(self) -> str:
        return code_version()

    async def run(self, session: Session) -> Ending:
        recorder = session.recorder
        system = f"{SYSTEM}\n\n{session.system}".strip()
        history = [Message("system", system), Message("user", session.prompt)]
        for message in history:
            recorder.message(message)
        malformed = 0
        while malformed < MAX_MALFORMED:
            reply = await session.ask(history, TOOLS)
            history.append(reply.message)
            indexes = recorder.message(reply.message)
            if not indexes:
                return STOPS[reply.stop]
            for index, call in zip(indexes, reply.message.calls, strict=True):
                arguments = _arguments(call)
                malformed = malformed + 1 if isinstance(arguments, str) else 0
                if ending := session.exhausted(index):
                    output = Output(f"Not run: {ending.replace('_', ' ')} reached.", None)
                elif isinstance(arguments, str):
                    output = Output(arguments, None)
                elif reply.stop != "end" and index == indexes[-1]:
                    output = Output("Not run: the reply was cut off, so the call may be incomplete.", None)
                elif why := await session.blocked(index, call):
                    history.append(_answer(call, Output(why, None)))
                    continue
                else:
                    await session.begin(index)
                    output = await _execute(session, call.name, arguments)
                recorder.result(index, output)
                history.append(_answer(call, output))
        return Ending.MALFORMED_CALLS
