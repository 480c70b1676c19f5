"""How a sweep file names an agent."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from benchlib.formats import Strict, nearest
from benchlib.models.spec import ModelSpec

FRAMEWORK_NAMES = ["claude-code", "codex", "gemini-cli", "openhands", "mini-swe-agent"]
VERSION = r"[0-9][0-9A-Za-z.+-]{0,63}"


class AgentSpec(Strict):
    """A framework's name, or these fields."""

    name: str = Field(
        "builtin", pattern=r"^[^\x00-\x1f\x7f-\x9f]{1,100}$"
    )  # in results; default: the framework
    framework: str = "builtin"  # `custom` if there is a command
    version: str | None = Field(None, pattern=f"^{VERSION}$")  # of the framework's package
    system: str = ""  # added to the framework's own system prompt
    gate: ModelSpec | None = None
    command: str | None = Field(None, pattern=r"\S")  # an agent of the user's own
    folder: Path | None = None  # its files

    @property
    def models(self) -> list[ModelSpec]:
        """Models that the agent uses beside the one under test."""
        return [self.gate] if self.gate else []

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, data: Any) -> Any:
        if isinstance(data, str):
            data = {"framework": data.strip().lower()}
        if not isinstance(data, dict):
            return data
        if isinstance(data.get("version"), float):
            raise ValueError("version: put it in quotes, or 1.10 would be read as 1.1")
        named = data.get("name") if data.get("name") in FRAMEWORK_NAMES else "builtin"
        framework = data.get("framework") or ("custom" if data.get("command") else named)
        if isinstance(folder := data.get("folder"), str):  # workers start elsewhere
            data = data | {"folder": Path(folder).expanduser().absolute()}
        return {"name": framework} | data | {"framework": framework}

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        known = ["builtin", *FRAMEWORK_NAMES]
        if self.command and self.framework != "custom":
            raise ValueError("give `framework` or `command`, not both")
        if not self.command and self.framework not in known:
            raise ValueError(f"unknown framework {self.framework!r}; {nearest(self.framework, known)}")
        if self.folder and not self.command:
            raise ValueError("`folder` is for an agent with a `command`")
        if self.version and self.framework == "builtin":
            raise ValueError("the built-in agent has no `version` to choose")
        return self
