"""The registry of types: what plugins declare about the classes and functions that they save."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.features import PACKAGE, import_features

_P = TypeVar("_P", bound=Plugin)


class OldSave:
    """A save as JSON values, for a migration to change in place."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        """The whole file."""

    def records(self, name: str) -> list[dict[str, Any]]:
        """The fields of each saved object of a class: components, resources and nested ones."""
        return [node for node in self.nodes("$type") if node["$type"] == name]

    def nodes(self, key: str) -> list[dict[str, Any]]:
        """Every JSON object in the file that has this key."""
        found = []
        pending: list[Any] = [self.document]
        for node in pending:
            if isinstance(node, dict) and key in node:
                found.append(node)
            items: Any = node.values() if isinstance(node, dict) else node
            pending += [item for item in items if isinstance(item, dict | list)]
        return found


Migration: TypeAlias = Callable[[OldSave], object]


@dataclass(slots=True, eq=False)
class Declaration:
    """What one call of `declare` said."""

    prefix: str
    values: dict[str, Any]
    """By their saved names, what a file may name and a load may make."""
    resources: dict[str, type]
    """By their saved names, the resources that are saved or that a component may refer to."""
    migrations: Mapping[int, Migration]
    plugin: Plugin | None = None

    def __call__(self, plugin: _P) -> _P:
        self.plugin = plugin
        return plugin


DECLARATIONS: dict[str, list[Declaration]] = {}
"""By saved name. A name has several if one plugin is written to stand in for another."""
VALUE_NAMES: dict[int, str] = {}
"""The saved name of each declared value, by its `id`."""
RESOURCE_NAMES: dict[int, str] = {}
"""The saved name of each declared resource, by the `id` of its class."""
PREFIXES = {"hv."}
_MIGRATING: list[Declaration] = []


def declare(
    *things: Any,
    resources: Iterable[type] = (),
    names: Mapping[Any, str] | None = None,
    migrations: Mapping[int, Migration] | None = None,
) -> Declaration:
    """Put above a plugin: names the classes, functions and `resources` that its saves hold.

    `names` keeps the saved name of what has been renamed. Each of `migrations` brings a save up
    to the version that is its key.
    """
    resources, migrations = tuple(resources), dict(migrations or {})
    prefixes = {prefix_of(thing) for thing in (*things, *resources)}
    if len(prefixes) != 1 or not (prefix := prefixes.pop()):
        raise ValueError(
            "declare takes classes and functions of one module or package, "
            'which begins with __save_prefix__ = "its_name"'
        )
    for version in migrations:
        require_version(version)

    def by_name(items: Iterable[Any]) -> dict[str, Any]:
        return {prefix + (names or {}).get(it, it.__name__): it for it in items}

    if prefix == "hv." and not (*things, *resources)[0].__module__.startswith(f"{PACKAGE}."):
        import_features()  # A stand-in for one of ours is declared after it.
    made = Declaration(prefix, by_name(things), by_name(resources), migrations)
    PREFIXES.add(prefix)
    if migrations:
        _MIGRATING.append(made)
    for table, declared in ((VALUE_NAMES, made.values), (RESOURCE_NAMES, made.resources)):
        for name, thing in declared.items():
            table[id(thing)] = name
            DECLARATIONS.setdefault(name, []).append(made)
    return made


def declared_name(thing: Any) -> str | None:
    """The saved name of a declared value."""
    if id(thing) not in VALUE_NAMES and prefix_of(thing) == "hv.":
        import_features()
    return VALUE_NAMES.get(id(thing))


def require_version(version: object) -> None:
    if not isinstance(version, int) or version < 2:
        raise ValueError(f"saves start at version 1, so migrate to 2 or more, not {version!r}")


def declaration_of(name: str, uses: Callable[[Plugin], bool]) -> Declaration | None:
    """Who answers for a saved name in a world: the newest plugin that it uses, or else the oldest.

    The result's `plugin` is the one to install for that name.
    """
    if name.startswith("hv."):
        import_features()
    if not (rivals := DECLARATIONS.get(name)):
        return None
    if len(rivals) == 1:
        return rivals[0]
    return next((it for it in reversed(rivals) if it.plugin and uses(it.plugin)), rivals[0])


def migrations_by_prefix(uses: Callable[[Plugin], bool]) -> dict[str, list[tuple[int, Migration]]]:
    """Each plugin's migrations with their versions, in the order in which a world runs them."""
    import_features()
    found: dict[str, list[tuple[int, Migration]]] = {prefix: [] for prefix in sorted(PREFIXES)}
    for it in _MIGRATING:
        if declaration_of(next(iter(it.values or it.resources)), uses) is it:
            found[it.prefix] += it.migrations.items()
    return {prefix: sorted(steps, key=itemgetter(0)) for prefix, steps in found.items()}


def prefix_of(thing: Any) -> str:
    """What starts the saved name of a plugin's class or function, as "hv.". A game's has none."""
    return _module_prefix(str(getattr(thing, "__module__", "")))


def prefix_in(name: str) -> str:
    """The plugin's prefix with which a saved name starts, if it has one."""
    prefix = "".join(name.partition(".")[:2])
    return prefix if prefix in PREFIXES else ""


@cache
def _module_prefix(module: str) -> str:
    prefix = getattr(sys.modules.get(module), "__dict__", {}).get("__save_prefix__")
    if prefix is None:
        return module and _module_prefix(module.rpartition(".")[0])
    if prefix and not str(prefix).isidentifier():
        raise ValueError(f"{module}.__save_prefix__ is {prefix!r}; it must be one word")
    return f"{prefix}." if prefix else ""
