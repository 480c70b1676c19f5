"""Imports bottle without the modules that it names at once but seldom uses: most of a pod's start-up."""

from __future__ import annotations

import sys
from http import HTTPStatus
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each module, and the functions that bottle takes from it by name.
DEFERRED = {
    **dict.fromkeys(("base64", "calendar", "configparser", "hmac", "mimetypes", "pickle"), ()),
    **dict.fromkeys(("email", "email.utils", "http.client"), ()),
    "hashlib": ("sha256",),
    "inspect": ("getfullargspec",),
    "tempfile": ("NamedTemporaryFile",),
    "traceback": ("format_exc", "print_exc"),
}


def _real(module: str, name: str) -> Any:
    return getattr(__import__(module, fromlist=[name]), name)


def _stand_in(module: str, functions: tuple[str, ...]) -> ModuleType:
    def attribute(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name in functions:
            return lambda *args, **kwargs: _real(module, name)(*args, **kwargs)
        return _real(module, name)

    stand_in = ModuleType(module)
    vars(stand_in)["__getattr__"] = attribute
    if module == "http.client":
        vars(stand_in)["responses"] = {status: status.phrase for status in HTTPStatus}
    return stand_in


def import_bottle() -> None:
    stand_ins = {name: _stand_in(name, names) for name, names in DEFERRED.items() if name not in sys.modules}
    sys.modules.update(stand_ins)
    try:
        __import__("bottle")
    finally:
        for name in stand_ins:  # only bottle holds them; applications get the real ones
            del sys.modules[name]
