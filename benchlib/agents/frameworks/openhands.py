"""OpenHands: its SDK's agent, with the terminal, the file editor and the task tracker."""

import json

from benchlib.agents.cache import Release
from benchlib.agents.frameworks import litellm
from benchlib.agents.launch import PATIENCE_SECONDS, Framework, Launch, Setting
from benchlib.sandbox.protocol import PROGRAM, STATE, WORKSPACE

# The packages have no command line.
DRIVER = f"""import json, sys, tempfile

tempfile.tempdir = "{STATE}"

from openhands.sdk import LLM, Agent, Conversation, Tool
from openhands.tools.file_editor import FileEditorTool
from openhands.tools.task_tracker import TaskTrackerTool
from openhands.tools.terminal import TerminalTool

terminal = Tool(name=TerminalTool.name, params={{"terminal_type": "subprocess"}})
tools = [terminal, Tool(name=FileEditorTool.name), Tool(name=TaskTrackerTool.name)]
with open("{STATE}/llm.json") as settings:
    agent = Agent(llm=LLM(**json.load(settings)), tools=tools)
conversation = Conversation(agent, workspace="{WORKSPACE}", visualizer=None, max_iteration_per_run=10**6)
conversation.send_message(sys.stdin.read())
conversation.run()
status = conversation.state.execution_status.value
sys.exit(0 if status in ("finished", "stuck") else f"The conversation ended as {{status}}.")
"""


def launch(setting: Setting) -> Launch:
    llm = {"model": litellm.model_name(setting), "base_url": litellm.base_url(setting)}
    settings = llm | {"api_key": setting.token, "timeout": PATIENCE_SECONDS}
    variables = litellm.OFFLINE | {
        "OPENHANDS_SUPPRESS_BANNER": "1",
        "OH_PERSISTENCE_DIR": f"{STATE}/openhands",
        "HISTFILE": f"{STATE}/history",
    }
    files = {f"{STATE}/driver.py": DRIVER, f"{STATE}/llm.json": json.dumps(settings)}
    return Launch([f"{PROGRAM}/bin/python", "-I", f"{STATE}/driver.py"], variables, files)


FRAMEWORK = Framework(
    Release("openhands", "1.58.2", ("openhands-sdk", "openhands-tools"), "python"),
    launch,
    drafts=r"(^|/)\.[^/]+\.\w{8}\.tmp$",
)
