"""Harbor's task.toml. As there, unknown keys are ignored; known ones that we cannot honour are refused."""

import tomllib
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from benchlib.errors import InputError
from benchlib.formats import validate
from benchlib.outside.folder import Folder, Open, Subset

_MEGABYTES = {"G": 1024, "M": 1, "K": 1 / 1024}


def _only(*allowed: object, why: str = "") -> AfterValidator:
    def check(value: Any) -> Any:
        if value and value not in allowed:
            raise ValueError(f"not supported{why}")
        return value

    return AfterValidator(check)


def _megabytes(value: Any) -> float:
    if (unit := str(value).strip().upper()[-1:]) not in _MEGABYTES:
        raise ValueError("expected a size, such as 2G")
    return float(value.strip()[:-1]) * _MEGABYTES[unit]


Refused = Annotated[Any, _only()]
_OFFLINE = ": tasks run without the internet"


class _Phase(Open):
    user: str | None = None
    network_mode: Annotated[str | None, _only("no-network", why=_OFFLINE)] = None
    allowed_hosts: Refused = None


class _Healthcheck(Open):
    command: str
    interval_sec: float = 5
    timeout_sec: float = 30
    start_period_sec: float = 0
    retries: int = 3


class Environment(_Phase):
    docker_image: str | None = None
    workdir: str | None = None
    env: dict[str, str] = {}
    memory_mb: int = 0
    memory: Annotated[float, BeforeValidator(_megabytes)] = 0
    healthcheck: _Healthcheck | None = None
    os: Annotated[str, _only("linux")] = "linux"
    allow_internet: Annotated[bool, _only(why=_OFFLINE)] = False
    gpus: Refused = None
    gpu_types: Refused = None
    tpu: Refused = None
    skills_dir: Refused = None
    mcp_servers: Refused = None


class _Agent(_Phase):
    timeout_sec: float = Field(3600, gt=0)  # only for the solution; the sweep's limits bind the agent


class _Verifier(_Phase):
    timeout_sec: float = Field(600, gt=0)
    env: dict[str, str] = {}
    environment_mode: Literal["shared", "separate"] | None = None
    environment: Environment | None = None
    collect: Refused = None


class _Artifact(Subset):
    source: str = Field(pattern="^/")
    destination: str | None = None  # in Harbor's own output
    service: Annotated[str | None, _only("main")] = None


class _Solution(Open):
    env: dict[str, str] = {}


class Manifest(Open):
    metadata: dict[str, Any] = {}
    artifacts: list[
        Annotated[
            _Artifact, BeforeValidator(lambda path: {"source": path} if isinstance(path, str) else path)
        ]
    ] = []
    agent: _Agent = _Agent()
    environment: Environment = Environment()
    verifier: _Verifier = _Verifier()
    solution: _Solution = _Solution()
    steps: Annotated[Any, _only(why=": only single-step tasks are")] = None


def read_manifest(folder: Folder) -> Manifest:
    source = folder.root / "task.toml"
    try:
        return validate(Manifest, tomllib.loads(folder.text(source)), source)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source}: not valid TOML: {error}") from None
