"""Frameworks on disk: fetched once from their makers' packages, then only read."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from benchlib.errors import InputError
from benchlib.machine import Settings, find_program

# A sandbox may have no interpreter that fits, and conda-forge's run from any folder.
_RUNTIMES = {"python": ["python=3.12", "libstdcxx"], "node": ["nodejs=22"]}


@dataclass(frozen=True)
class Release:
    framework: str
    version: str
    packages: tuple[str, ...]  # all at that version; the first one names it
    runtime: Literal["python", "node"] | None = None  # without one, a wheel holds the whole program

    @property
    def folder(self) -> Path:
        given = os.environ.get("INBOUNDS_AGENTS_DIR")
        cache = Path(given).expanduser() if given else Settings().home.expanduser() / "agents"
        return cache.absolute() / f"{self.framework}-{self.version}"

    @property
    def installed(self) -> bool:
        return self.folder.is_dir()


def install(release: Release) -> None:
    """The folder appears whole or not at all. Raises `InputError` with the installer's own words."""
    cache = release.folder.parent
    try:
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (cache / f".{release.folder.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not release.installed:
                with tempfile.TemporaryDirectory(prefix=".partial-", dir=cache) as scratch:
                    _fetch(release, Path(scratch, "root"))
                    Path(scratch, "root").rename(release.folder)
    except OSError as error:
        raise InputError(f"Cannot install {release.framework} in {cache}: {error}") from None


def _fetch(release: Release, root: Path) -> None:
    path = os.pathsep.join([str(root / "bin"), *os.get_exec_path()])
    for command in _commands(release, root):
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=root.parent,
            env=os.environ | {"PATH": path},
            umask=0o022,  # the sandbox's user must be able to read it
        )
        if done.returncode:
            said = done.stdout[-1500:].decode(errors="replace").strip()
            raise InputError(f"Cannot install {release.framework} {release.version}:\n{said}")
    for unused in ("conda-meta", "include"):  # the first names this machine's folders and mirrors
        shutil.rmtree(root / unused, ignore_errors=True)


def _commands(release: Release, root: Path) -> Iterator[list[str | Path]]:
    if release.runtime:
        conda = [_program("micromamba", "see https://mamba.readthedocs.io"), "create", "--yes", "--quiet"]
        yield [*conda, "-p", root, "--override-channels", "-c", "conda-forge", *_RUNTIMES[release.runtime]]
    if release.runtime == "node":
        wanted = [f"{package}@{release.version}" for package in release.packages]
        yield [root / "bin/npm", "install", "--global", "--ignore-scripts", "--prefix", root, *wanted]
        return
    pip = [_program("uv", "pip install uv"), "pip", "install", "--quiet"]
    pip += [f"{package}=={release.version}" for package in release.packages]
    if release.runtime:
        yield [*pip, "--python", root / "bin/python", "--compile-bytecode"]
        yield [root / "bin/python", "-m", "compileall", "-q", "-x", "site-packages", root / "lib/python3.12"]
    else:
        yield [*pip, "--python", sys.executable, "--no-deps", "--target", root]


def _program(name: str, advice: str) -> str:
    if path := find_program(name, Path(sys.executable).parent):
        return path
    raise InputError(f"Installing this framework needs `{name}` on PATH ({advice}).")
