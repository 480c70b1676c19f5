"""This machine: its settings, the programs on it and the files that ship with the package."""

import hashlib
import os
import shutil
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from pydantic import PositiveFloat
from pydantic_settings import BaseSettings, SettingsConfigDict

_PACKAGE = Path(__file__).parent
# tasks/, migrations/ and deploy/ are package data in a wheel, and top-level folders in a checkout.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="INBOUNDS_", env_ignore_empty=True)

    home: Path = Path("~/.local/share/inbounds")
    database_url: str | None = None
    lease_seconds: PositiveFloat = 30  # a worker that is silent for this long counts as dead

    def folder(self, name: str) -> Path:
        """A folder under the home that only this user can enter."""
        path = self.home.expanduser().absolute() / name
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path


def find_program(name: str, *more: Path) -> str | None:
    """Look where `make` puts programs that it could not install system-wide, then on PATH, then in `more`."""
    folders = [Path(sys.prefix, "tools", "bin"), *os.get_exec_path(), *more]
    return shutil.which(name, path=os.pathsep.join(map(str, folders)))


@cache
def code_version() -> str:
    """The release and a hash of the source, which is the same in a checkout and in its wheel."""
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*")):
        if path.suffix in {".py", ".jinja"} and not path.is_relative_to(_PACKAGE / "bundled"):
            digest.update(path.read_bytes())
    return f"{version('inbounds')}+{digest.hexdigest()[:10]}"
