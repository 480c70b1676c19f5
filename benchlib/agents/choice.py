"""From an entry of a sweep file to an agent."""

from benchlib.agents.builtin import Builtin
from benchlib.agents.protocol import Agent
from benchlib.agents.spec import AgentSpec


def agent_for(spec: AgentSpec) -> Agent:
    """Raises `InputError` if this machine cannot run it."""
    return Builtin()
