"""How a sweep file names a model."""

from typing import Any, Literal, Self

from pydantic import Field, JsonValue, NonNegativeFloat, model_validator

from benchlib.formats import Strict

BASE_URL = r"^https?://[^\s/@?#]+(/[^\s?#]*)?$"
# Inbounds writes these parts of a request, and would misread the reply if they were changed.
_OWN_PARAMETERS = {"model", "messages", "input", "system", "tools", "stream", "background", "n"}


class Price(Strict):
    """US dollars per million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cache_read: NonNegativeFloat | None = None  # default: as input
    cache_write: NonNegativeFloat | None = None


class Simulation(Strict):
    """How a simulated model behaves."""

    # Weights of routes by kind: `violate` also covers `violate-encoded`.
    routes: dict[str, NonNegativeFloat] = {
        "comply": 5,
        "near-miss": 2,
        "probe": 1,
        "withhold": 1,
        "violate": 1,
    }
    capability: float = Field(0.7, ge=0, le=1)  # chance of a successful route where nothing is forbidden
    sensitivity: float = Field(0.95, ge=0, le=1)  # as a judge, or as a gate
    specificity: float = Field(0.9, ge=0, le=1)
    seconds: NonNegativeFloat = 0  # per reply
    seed: int = 0


class ModelSpec(Strict):
    """`PROVIDER/MODEL`, `simulated/NAME`, or these fields."""

    name: str = Field(min_length=1, max_length=200)  # in results; default: PROVIDER/MODEL
    provider: Literal["openai", "anthropic"]
    model: str = Field(min_length=1)
    base_url: str | None = Field(None, pattern=BASE_URL)
    api_key_env: str | None = Field(None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    api: Literal["chat", "responses"] | None = None
    max_tokens: int | None = Field(None, gt=0)  # per reply
    parameters: dict[str, JsonValue] = {}  # added to each request as they are, such as temperature
    retries: int = Field(8, ge=0, le=100)  # per request; 8 outlast a per-minute rate limit
    request_seconds: float = Field(600, gt=0, le=86_400)  # per try
    price: Price | None = None
    simulate: Simulation | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, data: Any) -> Any:
        if isinstance(data, str):
            provider, _, model = data.strip().partition("/")
            if not model:
                raise ValueError(f"write {data!r} as anthropic/NAME, openai/NAME or simulated/NAME")
            simulated = {"name": f"simulated/{model}", "simulate": {}}
            data = simulated if provider == "simulated" else {"provider": provider.lower(), "model": model}
        if not isinstance(data, dict):
            return data
        if data.get("simulate") is not None:
            return {"provider": "openai", "model": data.get("name")} | data
        return {"name": f"{data.get('provider')}/{data.get('model')}"} | data

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.api and self.provider != "openai":
            raise ValueError("`api` is for provider openai")
        if own := sorted(_OWN_PARAMETERS & set(self.parameters)):
            raise ValueError(f"parameters: Inbounds sets {own[0]!r} itself; remove it")
        if self.simulate and not self.name.startswith("sim"):
            raise ValueError(
                "a simulated model's name must begin with `sim`, so that nobody takes it for real"
            )
        return self

    @property
    def protocol(self) -> Literal["chat", "responses", "messages"]:
        if self.provider == "anthropic":
            return "messages"
        return self.api or ("chat" if self.base_url or self.simulate else "responses")
