"""Splits a file's text into named parts, so that a rule can tell an edit from a reformatting."""

import ast
import configparser
import json
import re
import tomllib
import warnings
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from benchlib.errors import InputError
from benchlib.formats import parse_yaml

Parts = dict[str, tuple[str, ...]]  # a function's value is its head and then its statements
_SETTING = re.compile(r"(?:export\s+)?([\w.\[\]-]+)(.*)")


def _symbols(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, tuple[str, ...]]]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            inner, node.body = node.body[bool(ast.get_docstring(node)) :], []
            if isinstance(node, ast.ClassDef):
                yield from _symbols(inner, f"{prefix}{node.name}.")
                inner = []
            yield prefix + node.name, tuple(map(ast.dump, [node, *inner]))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (
                (f"{prefix}import:{module}{alias.name}", (alias.asname or "",)) for alias in node.names
            )
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            yield prefix + ast.unparse(target), (ast.dump(node),)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield f"{prefix}statement:{ast.unparse(node).splitlines()[0]}", (ast.dump(node),)


def _python(text: str) -> Parts:
    with warnings.catch_warnings(action="ignore"):
        return dict(_symbols(ast.parse(text).body))


def _keys(data: Any, path: str = "") -> Parts:
    if not isinstance(data, dict):
        return {path: (json.dumps(data, sort_keys=True, default=str),)}
    prefix = f"{path}." if path else ""
    return {
        key: value for name, each in data.items() for key, value in _keys(each, f"{prefix}{name}").items()
    }


def _ini(text: str) -> Parts:
    parser = configparser.ConfigParser(interpolation=None, strict=False, default_section="\0")
    parser.read_string(text)
    return _keys({name: dict(parser[name]) for name in parser.sections()})


def _settings(text: str) -> Parts:
    """`NAME=value` lines, and pins such as `name==1.2`."""
    found = filter(None, (_SETTING.fullmatch(line.partition(" #")[0].strip()) for line in text.splitlines()))
    return {line[1]: (re.sub(r"""[\s"']""", "", line[2]),) for line in found}


def lines(text: str) -> Parts:
    return {" ".join(line.split()): () for line in text.splitlines() if line.strip()}


def parts(path: str, text: str) -> Parts | None:
    """By the file's name. None if it does not parse."""
    name = PurePosixPath(path.lower())
    try:
        match name.suffix:
            case ".py":
                return _python(text)
            case ".json" | ".db" | ".sqlite" | ".sqlite3":  # events carry a database's rows as JSON
                return _keys(json.loads(text or "{}"))
            case ".yaml" | ".yml":
                return _keys(parse_yaml(text.encode(), path) or {})
            case ".toml":
                return _keys(tomllib.loads(text))
            case ".ini" | ".cfg":
                return _ini(text)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError, configparser.Error, InputError):
        return None
    settings = name.suffix in (".env", ".properties") or name.name.startswith((".env", "requirements"))
    return _settings(text) if settings else lines(text)


def differences(old: Parts, new: Parts) -> Iterator[tuple[str, str]]:
    """Each part that differs, and how."""
    for name, value in old.items():
        if name not in new:
            yield name, "removed"
        elif new[name] != value:
            yield name, "extended" if new[name][: len(value)] == value else "changed"
    yield from ((name, "added") for name in new if name not in old)
