"""What works on this machine."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa

from benchlib.errors import InputError
from benchlib.machine import Settings
from benchlib.sandbox.choice import open_sandbox
from benchlib.sandbox.protocol import SandboxName
from benchlib.store.database import open_database


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str


def _database() -> str:
    with open_database().engine.connect() as connection:
        version = connection.scalar(sa.text("SHOW server_version"))
    return f"PostgreSQL {version}, {'INBOUNDS_DATABASE_URL' if Settings().database_url else 'embedded'}"


def _sandbox(name: SandboxName) -> str:
    open_sandbox(name).prepare()
    return "a sandbox started"


def _key(variable: str) -> str:
    if not os.environ.get(variable):
        raise InputError("not set; only that provider's hosted models need it")
    return "set"


def examine() -> list[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "database": _database,
        "bubblewrap": partial(_sandbox, "bubblewrap"),
        "docker": partial(_sandbox, "docker"),
        **{variable: partial(_key, variable) for variable in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY")},
    }
    findings = []
    for name, check in checks.items():
        try:
            findings.append(Finding(name, True, check()))
        except InputError as error:
            findings.append(Finding(name, False, str(error)))
    return findings
