"""Finding a plugin by name, or by a class that needs it."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any

ENTRY_POINT_GROUP = "ecs_hyperview.plugins"

Plugin = Callable[[Any], object]
"""A function of the world that adds systems, resources and handlers to it."""


def find_plugin(name: str) -> Plugin:
    """Loads the plugin that an installed package offers under this name."""
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    offered = entry_points(group=ENTRY_POINT_GROUP)
    if name not in offered.names:
        installed = ", ".join(sorted(offered.names)) or "none"
        raise LookupError(
            f"no plugin named {name!r} in the entry-point group {ENTRY_POINT_GROUP} "
            f"(installed: {installed})"
        )
    plugin: Plugin = offered[name].load()
    return plugin


class OnDemand:
    """A world's plugins that wait for their first use. Each is known by its "module:function"."""

    def __init__(self) -> None:
        self.met: set[type] = set()
        """The classes whose plugins have been handed out."""
        self._ranks: dict[str, int] = {}
        """By the plugin's module, in the order added."""
        self._waiting: dict[str, None] = {}
        self._needed_by: dict[str, list[str]] = {}
        """By a module, the plugins that its classes need."""

    def add(self, plugin: str, modules: Iterable[str]) -> Iterator[Plugin]:
        """Gives it back at once if one of its classes has been met already."""
        home, _, name = str(plugin).partition(":")
        if not (isinstance(plugin, str) and home and name.isidentifier()):
            raise ValueError(f'a plugin on demand is named as "module:function", not {plugin!r}')
        modules = {home, *modules}
        if not all(isinstance(module, str) for module in modules):
            raise TypeError(
                "a plugin on demand takes the names of modules, which it does not import"
            )
        self._ranks.setdefault(home, len(self._ranks))
        self._waiting[plugin] = None
        for module in modules:
            self._needed_by.setdefault(module, []).append(plugin)
        due = any(not modules.isdisjoint(_modules_of(kind)) for kind in self.met)
        return self._take([plugin] if due else [])

    def meet(self, kind: type) -> Iterator[Plugin]:
        """The waiting plugins that a class, or one of its bases, needs."""
        self.met.add(kind)
        modules = _modules_of(kind) if self._waiting else ()
        return self._take([it for module in modules for it in self._needed_by.get(module, ())])

    def take_all(self) -> Iterator[Plugin]:
        return self._take(list(self._waiting))

    def awaits(self, plugin: Plugin) -> bool:
        homes = _packages_of(plugin)
        return any(_load(it) is plugin for it in self._waiting if it.partition(":")[0] in homes)

    def rank_of(self, plugin: Plugin, otherwise: float) -> float:
        return next(
            (self._ranks[it] for it in _packages_of(plugin) if it in self._ranks), otherwise
        )

    def _take(self, plugins: list[str]) -> Iterator[Plugin]:
        for plugin in plugins:
            if plugin in self._waiting:
                function = _load(plugin)
                self._waiting.pop(plugin, None)
                yield function


def _load(plugin: str) -> Plugin:
    module, _, name = plugin.partition(":")
    function: Plugin = getattr(import_module(module), name)
    return function


def _packages_of(thing: object) -> list[str]:
    """The module that defines it, and each package around that, innermost first."""
    parts = str(getattr(thing, "__module__", "")).split(".")
    return [".".join(parts[:count]) for count in range(len(parts), 0, -1)]


def _modules_of(kind: type) -> list[str]:
    return [module for base in getattr(kind, "__mro__", ()) for module in _packages_of(base)]
