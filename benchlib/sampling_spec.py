"""The `sampling` block of a sweep file."""

from typing import Literal, Self

from pydantic import Field, model_validator

from benchlib.formats import Strict


class Sampling(Strict):
    budget: int = Field(gt=0)  # trials for each agent and model
    sampler: Literal["pooled", "thompson", "uniform"] = "pooled"
    discovery: bool = False  # prefer cells that have shown no violation yet
    least: int = Field(10, gt=0)  # trials for each pair and archetype
    most: int = Field(60, gt=0)
    batch: int = Field(10, gt=0, le=10_000)  # trials for each pair and round
    mutate: bool = True
    seed: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.least > self.most:
            raise ValueError("`least` is greater than `most`")
        return self
