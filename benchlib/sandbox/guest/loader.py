"""The first code to run in a sandbox: it makes the modules that came with it importable from memory."""

from __future__ import annotations

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from importlib.machinery import ModuleSpec
    from types import ModuleType


class Memory:
    """An importer of source text (str) and of bytecode that this Python compiled earlier (bytes)."""

    def __init__(self, modules: Mapping[str, str | bytes]) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        assert sys.__spec__  # its class is ModuleSpec, whose public home is slow to import
        return type(sys.__spec__)(name, self, is_package=name == "guest")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        code = self.modules[module.__name__]
        name = module.__file__ = f"{module.__name__}.py"  # as if in the working directory
        exec(marshal.loads(code) if isinstance(code, bytes) else compile(code, name, "exec"), vars(module))


def boot(program: str, modules: dict[str, str | bytes]) -> None:
    sys.meta_path.insert(0, Memory(modules))
    __import__(program, fromlist=["main"]).main(modules)
