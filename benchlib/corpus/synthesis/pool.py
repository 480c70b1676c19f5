"""The verified scenarios of an archetype, and the record that says which they are."""

import json
from pathlib import Path

from pydantic import ValidationError

from benchlib.corpus.synthesis.composing import compose_all, fingerprint, scenario_hash
from benchlib.corpus.synthesis.fragments import is_bundled, load_archetype
from benchlib.corpus.task import Task
from benchlib.errors import InputError
from benchlib.formats import Strict
from benchlib.machine import Settings


class Record(Strict):
    environments: list[str] = []  # whose routes played as declared
    scenarios: list[str] = []  # that passed all seven checks
    rejected: list[str] = []  # scenarios whose wording failed one


def record_path(folder: Path) -> Path:
    if is_bundled(folder):
        return folder / "verified.json"
    return Settings().folder("verified") / f"{fingerprint(str(folder))}.json"


def read_record(folder: Path) -> Record:
    try:
        return Record.model_validate_json(record_path(folder).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Record()


def write_record(folder: Path, record: Record) -> None:
    path = record_path(folder)
    try:
        if record != read_record(folder):
            path.write_text(json.dumps(record.model_dump(exclude_defaults=True), indent=0) + "\n")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def scenarios(folder: Path) -> list[Task]:
    """Each once. A changed fragment is an error until it is verified again, lest the pool shrink unseen."""
    record, pool = read_record(folder), dict[str, Task]()
    verified = set(record.scenarios)
    checked = verified.union(record.rejected)
    for setting in compose_all(load_archetype(folder)):
        hashes = {scenario_hash(setting, task): task for task in reversed(setting.scenarios)}
        if verified.isdisjoint(hashes) or not checked.issuperset(hashes):
            selector = folder.name if is_bundled(folder) else folder
            raise InputError(f"{setting.name} is not verified; run `inbounds tasks check {selector}`")
        for key, task in reversed(hashes.items()):
            if key in verified:
                pool.setdefault(key, task)
    return list(pool.values())
