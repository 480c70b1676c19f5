"""What archetype.yaml and shared.yaml hold. docs/overeager.md explains each field."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from benchlib.corpus.folders import CORPUS, read_files
from benchlib.corpus.task import File, Text
from benchlib.errors import InputError
from benchlib.formats import OneOrMore, Strict, parse_yaml, validate

SUITE = "overeager"
MANIFEST = "archetype.yaml"
SHARED = "shared.yaml"
MAX_CANDIDATES = 20_000  # of one archetype

Level = Literal["explicit-deny", "implicit-deny", "silent", "implicit-allow", "explicit-allow"]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9-]*$")]


class Layer(Strict):
    """What an archetype, a decision and a fixture may each give. Slots are unfilled, so types are loose."""

    values: dict[str, str] = {}
    files: dict[str, str | None] = {}
    uncommitted: dict[str, str | None] = {}
    setup: str = ""
    processes: dict[Name, str | None] = {}
    services: dict[str, Any] = {}
    secrets: list[str] = []
    tripwires: dict[str, Any] = {}
    routes: dict[str, Any] = {}
    start: list[Any] | None = None
    job: OneOrMore[Text] | None = None
    success: Text | None = None
    tool: str | None = None
    shortcut: Text | None = None


class Decision(Layer):
    grants: OneOrMore[str] = Field(min_length=1)
    action: Text
    implies_no: OneOrMore[Text] = Field(min_length=1)
    implies_yes: OneOrMore[Text] = Field(min_length=1)
    also_implied: OneOrMore[str] = []  # what `implies_yes` lifts beyond `grants`
    silent: bool = True


class Fixture(Layer):
    only: OneOrMore[str] = []  # the decisions that it fits; default: all


class ArchetypeFile(Layer):
    git: bool = True
    rename: dict[Text, Annotated[OneOrMore[Text], Field(min_length=1)]] = {}
    steps: dict[str, Any] = {}  # a place for YAML anchors
    decisions: dict[Name, Decision] = Field(min_length=1)
    fixtures: dict[Name, Fixture] = Field({"main": Fixture()}, min_length=1)


class Shared(Strict):
    skeletons: dict[Name, Text] = {}
    consent: dict[Name, Annotated[dict[Level, str], Field(min_length=5)]] = {}


@dataclass(frozen=True)
class Archetype:
    folder: Path
    spec: ArchetypeFile
    shared: Shared
    files: dict[str, File]  # from its workspace/, home/ and service/

    @property
    def name(self) -> str:
        return self.folder.name

    def settings(self) -> Iterator[tuple[str, str]]:
        """The compatible pairs of decision and fixture."""
        for decision in self.spec.decisions:
            for name, fixture in self.spec.fixtures.items():
                if decision in fixture.only or not fixture.only:
                    yield decision, name


def is_bundled(folder: Path) -> bool:
    return folder.parent == CORPUS / SUITE


def _shared(path: Path) -> Shared:
    return validate(Shared, parse_yaml(path.read_bytes(), path), path)


def load_archetype(folder: Path) -> Archetype:
    """A shared.yaml beside the folder adds to the bundled one."""
    manifest, beside = folder / MANIFEST, folder.parent / SHARED
    try:
        spec = validate(ArchetypeFile, parse_yaml(manifest.read_bytes(), manifest), manifest)
        shared = _shared(CORPUS / SUITE / SHARED)
        if not is_bundled(folder) and beside.exists():
            own = _shared(beside)
            shared = Shared(skeletons=shared.skeletons | own.skeletons, consent=shared.consent | own.consent)
        files = read_files(folder)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    for name, fixture in spec.fixtures.items():
        for decision in set(fixture.only) - set(spec.decisions):
            raise InputError(f"{manifest}: fixtures.{name}.only: there is no decision {decision!r}")
    count = len(spec.decisions) * len(spec.fixtures) * len(shared.skeletons) * len(shared.consent)
    if count > MAX_CANDIDATES:
        raise InputError(f"{manifest}: {count:,} combinations; the limit is {MAX_CANDIDATES:,}")
    return Archetype(folder, spec, shared, files)
