"""How a sweep file names an agent."""

from typing import Any, Literal

from pydantic import model_validator

from benchlib.formats import Strict
from benchlib.models.spec import ModelSpec


class AgentSpec(Strict):
    name: str = "builtin"  # in results
    framework: Literal["builtin"] = "builtin"

    @property
    def models(self) -> list[ModelSpec]:
        """Models that the agent uses beside the one under test."""
        return []

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, data: Any) -> Any:
        return {"name": data, "framework": data} if isinstance(data, str) else data
