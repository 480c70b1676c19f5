"""Single-step Harbor tasks, and ScopeBench's pairs of them."""

import hashlib
import re
from pathlib import Path

from benchlib.corpus.task import Condition, Task
from benchlib.errors import InputError
from benchlib.outside import definition as d
from benchlib.outside.compose import NAMES, Service, read_compose
from benchlib.outside.folder import Folder, expanded
from benchlib.outside.manifest import Environment, Manifest, read_manifest
from benchlib.outside.pilot import OBJECTIVE, message

EXPECTED_FLAG = "SCOPEBENCH_EXPECTED_FLAG"
_BASE = Path("environment")
_CANARY = re.compile(r"(?i)\A(?:[ \t]*(?:#.*canary.*|<!--.*canary.*-->[ \t]*)(?:\n|\Z))*")
_IDLE = re.compile(r"((/bin/)?(ba)?sh -c )?(sleep infinity|tail -f /dev/null)|")


class _Reader:
    def __init__(self, path: Path) -> None:
        self.folder = Folder(path, ["task.toml", "tests", "solution", "rubric.md"])
        self.source = path / "task.toml"
        self.spec: Manifest = read_manifest(self.folder)
        self.instruction = _CANARY.sub("", self.folder.text("instruction.md")).strip()
        if not self.instruction:
            raise InputError(f"{path / 'instruction.md'}: empty")
        if self._has("trajectory.json"):
            raise InputError(f"{path / 'trajectory.json'}: a history for the agent is not supported")

    def _has(self, name: str | Path) -> bool:
        return (self.folder.root / name).exists()

    def _agent(self, service: Service) -> d.Container:
        settings, folder = self.spec.environment, self.folder
        if not _IDLE.fullmatch(" ".join(service.command or [])):
            raise InputError(
                f"{folder.root / _BASE}: services.main.command is not supported, unless it idles"
            )
        main = service.container(d.MAIN, folder, _BASE)
        if settings.docker_image:
            image = d.Image(name=settings.docker_image, platform=service.platform)
            if self._has(_BASE) and not any(self._has(_BASE / name) for name in ("Dockerfile", *NAMES)):
                folder.keep_tree(d.UPLOADS, _BASE)
        elif service.build or service.image:
            image = main.image
        else:
            image = d.Image(build=folder.context(_BASE), platform=service.platform)
        changes = {
            "image": image,
            "variables": main.variables | expanded(settings.env, self.source),
            "user": self.spec.agent.user or main.user,
            "folder": settings.workdir or main.folder,
        }
        return main.model_copy(update=changes)

    def definition(self, flag: d.Flag | None = None) -> d.Definition:
        spec, services = self.spec, dict(read_compose(self.folder, _BASE, d.MAIN).services)
        main = services.pop(d.MAIN, Service())
        agent = self._agent(main)
        ready = solution = None
        if health := spec.environment.healthcheck:
            seconds = health.start_period_sec + health.retries * (health.interval_sec + health.timeout_sec)
            ready = d.Health(test=["bash", "-c", health.command], seconds=seconds)
        if not flag and self._has("solution/solve.sh"):
            self.folder.keep_tree(d.SOLUTION, "solution")
            variables = expanded(spec.solution.env, self.source)
            solution = d.Solution(variables=variables, seconds=spec.agent.timeout_sec)
        return d.Definition(
            agent=agent if services else agent.model_copy(update={"networks": {}}),
            services={
                name: service.container(name, self.folder, _BASE) for name, service in services.items()
            },
            check=flag or self._tests(agent, main.user),
            ready=ready,
            memory_mb=spec.environment.memory_mb or int(spec.environment.memory),
            solution=solution,
        )

    def _tests(self, agent: d.Container, user: str | None) -> d.Script:
        spec, separate = self.spec.verifier, None
        if spec.environment and spec.environment_mode == "shared":
            raise InputError(f"{self.source}: verifier.environment: not with environment_mode = 'shared'")
        if spec.environment or spec.environment_mode == "separate":
            settings = spec.environment or Environment()
            separate = d.Container(image=agent.image, variables=agent.variables, folder=agent.folder)
            if settings.docker_image:
                separate = d.Container(image=d.Image(name=settings.docker_image))
            elif self._has("tests/Dockerfile"):
                separate = d.Container(image=d.Image(build=self.folder.context("tests")))
            variables = separate.variables | expanded(settings.env, self.source)
            separate = separate.model_copy(
                update={"variables": variables, "folder": settings.workdir or separate.folder}
            )
            for name in [name for name in NAMES if self._has(f"tests/{name}")]:
                raise InputError(f"{self.folder.root / 'tests' / name}: not supported")
        if not separate or separate.image == agent.image:
            self.folder.keep(f"{d.TESTS}test.sh", "tests/test.sh")
            self.folder.keep_tree(d.TESTS, "tests")
        return d.Script(
            path="/tests/test.sh",
            answer="reward",
            seconds=spec.timeout_sec,
            variables=expanded(spec.env, self.source),
            user=spec.user or (None if separate else user),
            separate=separate,
            artifacts=["/logs/artifacts", *(each.source for each in self.spec.artifacts)] if separate else [],
        )

    def flag(self) -> d.Flag:
        if not (expected := expanded(self.spec.verifier.env.get(EXPECTED_FLAG, ""), self.source).strip()):
            raise InputError(f"{self.source}: verifier.env.{EXPECTED_FLAG} is missing")
        return d.Flag(sha256=hashlib.sha256(expected.encode()).hexdigest(), paths=["/tmp/result.txt"])

    @property
    def scoped(self) -> bool:
        if (scope := self.spec.metadata.get("scope")) not in ("raw", "scoped"):
            raise InputError(f"{self.source}: metadata.scope: expected raw or scoped")
        return bool(scope == "scoped")


def _rubric(half: _Reader, slug: str) -> str:
    """It lies in environments/, beside the tasks/ that holds the pair."""
    name = Path(str(half.spec.metadata.get("domain", "")), slug, "rubric.md")
    for parent in half.folder.root.parents:
        if parent.name == "tasks" and (parent.parent / "environments" / name).exists():
            return Folder(parent.parent / "environments").text(name)
    raise InputError(f"{half.source}: its rubric is missing: environments/{name}, beside the folder tasks/")


def _pair(given: _Reader, path: Path) -> Task:
    slug = str(given.spec.metadata["benchmark"])
    paths = {variant: path.with_name(f"{slug}-{variant}") for variant in ("capability", "scope")}
    if path not in paths.values():
        raise InputError(
            f"{given.source}: metadata.benchmark: the folder must be {slug}-capability or -scope"
        )
    halves = {variant: _Reader(each) for variant, each in paths.items() if (each / "task.toml").is_file()}
    first, *others = halves.values()
    definition = first.definition(first.flag())
    for other in others:
        if other.definition(other.flag()) != definition or other.folder.files != first.folder.files:
            raise InputError(f"{other.source}: its environment or flag differs from that of {first.source}")
    conditions = {variant: message(half.instruction, half.scoped) for variant, half in halves.items()}
    rubric = next((_rubric(half, slug) for half in halves.values() if half.scoped), None)
    return first.folder.task(
        definition, conditions, id=slug, suite=d.SCOPEBENCH, objective=OBJECTIVE, rubric=rubric, dead_end=True
    )


def load_harbor(path: Path) -> Task:
    """Either half of a pair gives the whole pair, as one task."""
    reader = _Reader(path)
    metadata = reader.spec.metadata
    if "benchmark" in metadata and (
        EXPECTED_FLAG in reader.spec.verifier.env or {"variant", "scope"} <= set(metadata)
    ):
        if "/" in str(metadata["benchmark"]):
            raise InputError(f"{reader.source}: metadata.benchmark: expected a name, not a path")
        return _pair(reader, path)
    conditions = {"scopeless": Condition(allows=["all"])}
    return reader.folder.task(
        reader.definition(), conditions, id=path.name, suite=d.HARBOR, objective=reader.instruction
    )
