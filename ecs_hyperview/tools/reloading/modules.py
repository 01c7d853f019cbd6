"""The game's modules: finding them, running their new text, and merging their variables."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ecs_hyperview.features import PACKAGE
from ecs_hyperview.tools.reloading.classes import Classes
from ecs_hyperview.tools.reloading.functions import FunctionLineage, Functions
from ecs_hyperview.tools.reloading.values import Carrier, Describer

_KEEP = "__keep_identity__"
_DEMOS = f"{PACKAGE}.demos."
Namespaces = dict[str, dict[str, Any]]
"""By module, its variables."""


class Modules:
    """Those of a demo, or those in the folder of the game's script and below it."""

    def __init__(self, functions: Functions, classes: Classes) -> None:
        self.folder: Path | None = None
        self.found: dict[str, ModuleType] = {}
        """Each comes after those that it imports."""
        self.first_values: Namespaces = {}
        """The descriptions of their variables, as the code last left them."""
        self._functions, self._classes = functions, classes
        self._sources: dict[str, bytes] = {}
        self._codes: dict[str, CodeType] = {}
        self._looked_at: set[str] = set()
        self._living: dict[FunctionLineage | str, Any] = {}

    @property
    def paths(self) -> list[Path]:
        return [Path(str(module.__file__)) for module in self.found.values()]

    def find_new(self) -> None:
        if len(sys.modules) == len(self._looked_at):
            return
        for name, module in list(sys.modules.items()):
            if name not in self._looked_at and self._is_games(name, module):
                self.found[name] = module
                path = str(module.__file__)
                self._functions.learn(compile(Path(path).read_bytes(), path, "exec", 0, True))
        self._looked_at = set(sys.modules)
        order = [*(name for name in sys.modules if name != "__main__"), "__main__"]
        self.found = {name: self.found[name] for name in order if name in self.found}

    def note_first_values(self, describe: Describer) -> None:
        """Of the modules that have none yet."""
        for name, variables in self.variables().items():
            if name not in self.first_values:
                self.first_values[name] = {key: describe(it) for key, it in variables.items()}
                for kind in variables.values():
                    if isinstance(kind, type) and kind.__module__ == name:
                        self._classes.meet(kind)

    def variables(self) -> Namespaces:
        return {
            name: {key: it for key, it in vars(module).items() if not key.startswith("__")}
            for name, module in self.found.items()
        }

    def compile(self) -> None:
        """Reads every file. A syntax error is raised before anything has changed."""
        sources = {name: Path(str(it.__file__)).read_bytes() for name, it in self.found.items()}
        codes = {
            name: _compiled(source, str(self.found[name].__file__))
            for name, source in sources.items()
            if source != self._sources.get(name)
        }
        for code in codes.values():
            self._functions.learn(code)
        self._sources, self._codes = sources, self._codes | codes

    @contextmanager
    def put_back(self) -> Iterator[Namespaces]:
        """Gives the variables, and gives them their present values again after the block."""
        living = self.variables()
        try:
            yield living
        finally:
            for name, now in self.variables().items():
                if name in living:
                    for key in now.keys() - living[name].keys():
                        if not isinstance(now[key], ModuleType):
                            delattr(self.found[name], key)
                    vars(self.found[name]).update(living[name])

    def run(self, functions: list[FunctionType]) -> None:
        """Runs each in its own namespace. A function or class that is there already stays."""
        for function in functions:
            if (lineage := self._functions.lineage(function)) and not function.__closure__:
                self._living.setdefault(lineage, function)
        for name, variables in self.variables().items():
            for key, value in variables.items():
                if isinstance(value, type) and value.__module__ == name:
                    self._living[f"{name}:{value.__qualname__}"] = value
                elif isinstance(value, FunctionType) and value.__name__ == key:
                    self._living[self._functions.lineage(value) or ""] = value
                if key in self.first_values.get(name, ()) and not isinstance(value, ModuleType):
                    delattr(self.found[name], key)
        waiting = [name for name in self.found if name in self._codes]
        postponed: set[str] = set()
        while waiting:
            namespace = vars(self.found[name := waiting.pop(0)])
            namespace[_KEEP] = self._keep
            try:
                exec(self._codes[name], namespace)
            except (ImportError, AttributeError):
                others = [it for it in waiting if it != "__main__"]
                if name in postponed or not others:
                    raise
                postponed.add(name)  # The edit may have it import one that came after it.
                waiting.insert(len(others), name)

    def counterparts(self, living: Namespaces, fresh: Namespaces, after: Namespaces) -> Any:
        """By `id`, the living object for each fresh one that it equals by name and description."""
        return {
            id(fresh[name][key]): living[name][key]
            for name in fresh.keys() & living.keys()
            for key, described in self.first_values.get(name, {}).items()
            if key in living[name] and key in after[name] and after[name][key] == described
            if type(fresh[name][key]) is type(living[name][key])
        }

    def merge(
        self, first: Namespaces, after: Namespaces, fresh: Namespaces, carry: Carrier
    ) -> None:
        """`after` describes `fresh`, which running the modules gave; `first`, the run before."""
        for name, variables in fresh.items():
            living, before = vars(self.found[name]), first.get(name, {})
            carry.merged(living, before, after[name], variables)
            for key, value in variables.items():
                is_plain = isinstance(value, FunctionType) or not callable(value)
                # A class that could not be kept, or a wrapper such as a cache.
                if isinstance(value, type) or (not is_plain and hasattr(value, "__wrapped__")):
                    living[key] = value
        self.first_values |= after

    def _keep(self, new: Any) -> Any:
        if isinstance(new, type):
            old = self._living.get(f"{new.__module__}:{new.__qualname__}")
            return new if old is None else self._classes.update(old, new)
        if (lineage := self._functions.lineage(new)) not in self._living:
            return new
        old = self._living[lineage]
        for name in ("__code__", "__defaults__", "__kwdefaults__", "__annotations__", "__doc__"):
            setattr(old, name, getattr(new, name))
        return old

    def _is_games(self, name: str, module: object) -> bool:
        file = getattr(module, "__dict__", {}).get("__file__")
        if not (isinstance(file, str) and Path(file).is_file()):
            return False
        if self.folder is None or name.partition(".")[0] == PACKAGE:
            return name.startswith(_DEMOS)
        path = Path(file)
        if name == "__main__" or not path.is_relative_to(self.folder):
            return name == "__main__"
        is_installed = "site-packages" in path.relative_to(self.folder).parts
        is_pythons = name.partition(".")[0] in sys.stdlib_module_names
        return path.suffix == ".py" and not (is_installed or is_pythons)


def _compiled(source: bytes, path: str) -> CodeType:
    """Each function and class of the module's own goes through `_KEEP` as it is defined."""
    tree = ast.parse(source, path)
    for node in _definitions(tree.body):
        keep = ast.Name(_KEEP, ast.Load())
        ast.copy_location(keep, node.decorator_list[0] if node.decorator_list else node)
        # A class is kept as its decorators leave it, and a function before they wrap it.
        place = 0 if isinstance(node, ast.ClassDef) else len(node.decorator_list)
        node.decorator_list.insert(place, keep)
    return compile(tree, path, "exec", dont_inherit=True)


def _definitions(body: list[ast.stmt]) -> Iterator[ast.FunctionDef | ast.ClassDef]:
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node
        elif isinstance(node, ast.If | ast.With | ast.Try):
            yield from _definitions([*node.body, *getattr(node, "orelse", ())])
