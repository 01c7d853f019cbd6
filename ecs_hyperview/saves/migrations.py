"""Brings an older save up to date, for changes in a plugin's classes and in a game's."""

from collections.abc import Callable
from typing import Any

from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.registry import (
    Migration,
    OldSave,
    migrations_by_prefix,
    prefix_of,
    require_version,
)
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.columns import unpack, unpack_ints
from ecs_hyperview.saves.problems import Fault, at, expect, shown

FORMAT = "ecs_hyperview save"
VERSION = 3


_COPIED = frozenset({list, dict, set})
_VERSION_KEYS = {prefix_of(OldSave): "version"}
"""A plugin's version stands under "PREFIX.version". The format's is that of its own package."""


class Migrations:
    """A game's migrations, after those that plugins have declared. A world resource."""

    def __init__(self, uses: Callable[[Plugin], bool] = lambda _: False) -> None:
        self._uses = uses
        self._steps: dict[int, Migration] = {}

    @property
    def version(self) -> int:
        """The game's version: 1 until it has a migration."""
        return max(self._steps, default=1)

    def add(self, version: int, migration: Migration | None = None) -> Any:
        """Without a migration, returns a decorator that adds one."""
        require_version(version)
        if migration is None:
            return lambda decorated: self.add(version, decorated)
        if self._steps.setdefault(version, migration) != migration:
            raise ValueError(f"there is already a migration to version {version}")
        return migration

    def plugin_versions(self) -> dict[str, int]:
        """The version of each plugin that has had a migration, by its key in a save."""
        return {key: steps[-1][0] for key, steps in self._declared().items() if steps}

    def _declared(self) -> dict[str, list[tuple[int, Migration]]]:
        declared = migrations_by_prefix(self._uses).items()
        return {_VERSION_KEYS.get(prefix, f"{prefix}version"): steps for prefix, steps in declared}

    def upgrade(self, document: Any) -> dict[str, Any]:
        """Refuses what is not a save or is too new, and migrates the rest: the game's last."""
        if type(document) is not dict or document.get("format") != FORMAT:
            raise Fault("is not a save of an ecs_hyperview scene")
        declared = self._declared()
        due = _due(document, "version", declared.pop("version"), "ecs_hyperview", VERSION)
        for key, steps in declared.items():
            document.setdefault(key, 1)
            due += _due(document, key, steps, f"the plugin {key.partition('.')[0]}")
        if due := due + _due(document, "game_version", sorted(self._steps.items()), "the game"):
            with at("its list of tables"):
                tables_to_records(document)
        for place, migration in due:
            with at(place):
                migration(OldSave(document))
        return document


def migrations_of(world: World) -> Migrations:
    return world.find_resource(Migrations) or world.add_resource(Migrations(world.uses))


def _due(
    document: dict[str, Any],
    key: str,
    steps: list[tuple[int, Migration]],
    owner: str,
    least: int = 1,
) -> list[tuple[str, Migration]]:
    newest = max([least, *(target for target, _ in steps)])
    version = expect(document.get(key), int, key)
    if version < 1:
        raise Fault(f"has {key} {shown(version)}, but the first is 1")
    if version > newest:
        raise Fault(
            f"is from a newer version of {owner}: its {key} is {shown(version)}, and this one "
            f"reads up to {newest}; update {owner}"
        )
    return [
        (f"after the migration to {key} {target}, it", migration)
        for target, migration in steps
        if target > version
    ]


def tables_to_records(document: dict[str, Any]) -> None:
    """Rewrites a snapshot's tables as records, so that a migration meets one form only."""
    rows = {row["id"]: row for row in document["entities"]}
    for entity in unpack_ints(document.pop("alive", []), "alive"):
        rows.setdefault(entity, {"id": entity, "components": []})
    for name, table in document.pop("tables", {}).items():
        entities = unpack_ints(table["entities"], "entities")
        fields = {key: unpack(column, len(entities)) for key, column in table["fields"].items()}
        for row, entity in enumerate(entities):
            record = {
                key: copy_containers(column[row % len(column)]) for key, column in fields.items()
            }
            rows[entity]["components"].append({"$type": name, **record})
    document["entities"] = [rows[entity] for entity in sorted(rows)]


def copy_containers(
    value: Any, depth: int = 16, originals: dict[int, tuple[Any, Any]] | None = None
) -> Any:
    """New lists, dicts and sets around the same other objects, down to a depth.

    `originals` gets each copy and its original, by the copy's `id`.
    """
    if not depth or type(value) not in _COPIED:
        return value
    copy = value.copy()
    if type(value) is not set:
        for key, item in value.items() if type(value) is dict else enumerate(value):
            if type(item) in _COPIED:
                copy[key] = copy_containers(item, depth - 1, originals)
    if originals is not None:
        originals[id(copy)] = copy, value
    return copy
