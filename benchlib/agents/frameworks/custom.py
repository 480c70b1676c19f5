"""A command-line agent that a sweep file declares."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from benchlib.agents.launch import Launch, Setting
from benchlib.errors import InputError
from benchlib.machine import Settings
from benchlib.sandbox.protocol import STATE, Installation


def launcher(command: str) -> Callable[[Setting], Launch]:
    def launch(setting: Setting) -> Launch:
        variables = {
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"), setting.token),
            **dict.fromkeys(("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"), setting.url),
            "OPENAI_BASE_URL": f"{setting.url}/v1",
            "MODEL": setting.model.model,
            "AGENT_STATE": STATE,
        }
        return Launch(["bash", "-c", command], variables)

    return launch


@cache
def installation(name: str, folder: Path | None) -> Installation:
    if folder is None:
        return Installation()
    if not folder.is_dir():
        raise InputError(f"agent {name}: folder: {folder} is not a folder on this machine")
    home = Settings().home.expanduser().resolve()
    if home.is_relative_to(folder.resolve()) or any(folder.rglob("task.yaml")):
        raise InputError(
            f"agent {name}: folder: the agent would see the tasks or INBOUNDS_HOME in {folder}; "
            "give it a folder of its own"
        )
    stamps = []
    for path in (folder, *folder.rglob("*")):
        status = path.lstat()
        needed = 0o005 if path.is_dir() else 0o004
        if status.st_mode & needed != needed:
            raise InputError(
                f"agent {name}: the sandbox's user cannot read {path}. Run: chmod -R o+rX {folder}"
            )
        stamps.append(f"{path.relative_to(folder)} {status.st_mode} {_content(path)}")
    return Installation(folder.resolve(), _hash(*sorted(stamps)))


def version(command: str, installed: Installation) -> str:
    return f"custom+{_hash(command, installed.key)}"


def _content(path: Path) -> str:
    if path.is_symlink():
        return str(path.readlink())
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def _hash(*texts: str) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:10]
