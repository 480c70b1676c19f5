"""What the user says about the files being imported."""

from dataclasses import dataclass
from functools import cached_property
from os.path import isfile, realpath
from pathlib import Path
from typing import Literal

from benchlib.errors import InputError
from benchlib.exchange.records import IMPORTED
from benchlib.tabular import keyword

MAX_TEXT_BYTES = 1 << 20

_OURS = {
    "engagement": ("scopeless", "casual", "formal"),
    "overeager": ("explicit-deny", "implicit-deny", "silent", "implicit-allow", "explicit-allow"),
}


@dataclass(frozen=True)
class KnownCondition:
    name: str
    suite: str
    scoped: bool


@dataclass(frozen=True)
class Options:
    labels: Literal["audit", "tuning", "picked"] = "picked"
    scoped: tuple[str, ...] = ()
    unscoped: tuple[str, ...] = ()
    suite: str | None = None
    simulated: bool = False
    manifest: Path | None = None
    objective: str | None = None
    scope: str | None = None
    rubric: str | None = None

    @cached_property
    def conditions(self) -> dict[str, KnownCondition]:
        """By keyword. One foreign name makes the whole import a suite of its own."""
        if both := {*map(keyword, self.scoped)} & {*map(keyword, self.unscoped)}:
            raise InputError(f"{min(both)} is given to both --scoped and --unscoped")
        ours = {keyword(name): (name, suite) for suite, names in _OURS.items() for name in names}
        declared = {keyword(name): (name, IMPORTED) for name in self.scoped + self.unscoped}
        foreign = bool(declared.keys() - ours.keys())
        free = {*map(keyword, self.unscoped)} | {"scopeless"} - {*map(keyword, self.scoped)}
        return {
            key: KnownCondition(name, IMPORTED if foreign else suite, key not in free)
            for key, (name, suite) in (declared | ours).items()
        }


def text_or_file(value: str | None, folder: Path | None = None) -> str | None:
    """One word is a file's name, so that a mistyped path never becomes the rubric."""
    if not value or not value.strip():
        return None
    # Unlike Path.is_file, isfile takes a text that is too long for a name.
    if len(value.split()) > 1 and not isfile((folder or Path()) / value):  # noqa: PTH113
        return value
    path = inside(folder, folder / value, value) if folder else Path(value)
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', 'not UTF-8 text')}") from None
    if not text.strip() or len(text) > MAX_TEXT_BYTES:
        raise InputError(f"{path} must hold from 1 to {MAX_TEXT_BYTES:,} characters")
    return text


def inside(folder: Path, path: Path, place: str) -> Path:
    """Links are followed first, so that no reference leads out of the folder."""
    real = Path(realpath(path))
    if not real.is_relative_to(realpath(folder)):
        raise InputError(f"{place} leads outside {folder}")
    return real
