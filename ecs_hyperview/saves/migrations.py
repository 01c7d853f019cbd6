"""Brings an older save up to date, for changes in our format and in a game's classes."""

from collections.abc import Callable
from typing import Any, TypeAlias

from ecs_hyperview.saves.columns import unpack, unpack_wholes
from ecs_hyperview.saves.problems import Fault, at, expect, shown

FORMAT = "ecs_hyperview save"
VERSION = 2


class OldSave:
    """A save as JSON values, for a migration to change in place."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        """The whole file."""

    def records(self, name: str) -> list[dict[str, Any]]:
        """The fields of each saved object of a class: components, resources and nested ones."""
        found = []
        pending: list[Any] = [self.document]
        for node in pending:
            if isinstance(node, dict) and node.get("$type") == name:
                found.append(node)
            items: Any = node.values() if isinstance(node, dict) else node
            pending += [item for item in items if isinstance(item, dict | list)]
        return found


Migration: TypeAlias = Callable[[OldSave], object]

OUR_MIGRATIONS: dict[int, Migration] = {}
"""Each brings a save from the version before its key up to its key. Version 2 only added to
version 1, which is read as it is."""


class Migrations:
    """A game's migrations. A world resource."""

    def __init__(self) -> None:
        self._steps: dict[int, Migration] = {}

    @property
    def version(self) -> int:
        """The game's version: 1 until it has a migration."""
        return max(self._steps, default=1)

    def add(self, version: int, migration: Migration | None = None) -> Any:
        """Without a migration, returns a decorator that adds one."""
        if not isinstance(version, int) or version < 2:
            raise ValueError(
                f"a game starts at version 1, so migrate to 2 or more, not {version!r}"
            )
        if migration is None:
            return lambda decorated: self.add(version, decorated)
        if self._steps.setdefault(version, migration) != migration:
            raise ValueError(f"there is already a migration to version {version}")
        return migration

    def upgrade(self, document: Any) -> dict[str, Any]:
        """Refuses what is not a save or is too new, and migrates the rest: ours first."""
        if type(document) is not dict or document.get("format") != FORMAT:
            raise Fault("is not a save of an ecs_hyperview scene")
        ours = _due(document, "version", VERSION, OUR_MIGRATIONS, "ecs_hyperview")
        games = _due(document, "game_version", self.version, self._steps, "the game")
        if ours or games:
            with at("its list of tables"):
                _spread_tables(document)
        for place, migration in ours + games:
            with at(place):
                migration(OldSave(document))
        return document


def _due(
    document: dict[str, Any], key: str, newest: int, steps: dict[int, Migration], owner: str
) -> list[tuple[str, Migration]]:
    version = expect(document.get(key), int, key)
    if version < 1:
        raise Fault(f"has {key} {shown(version)}, but the first is 1")
    if version > newest:
        raise Fault(
            f"is from a newer version of {owner}: its {key} is {shown(version)}, and this one "
            f"reads up to {newest}; update {owner}"
        )
    return [
        (f"after the migration to {key} {target}, it", steps[target])
        for target in sorted(steps)
        if target > version
    ]


def _spread_tables(document: dict[str, Any]) -> None:
    """Rewrites a snapshot's tables as records, so that a migration meets one form only."""
    rows = {row["id"]: row for row in document["entities"]}
    for entity in unpack_wholes(document.pop("alive", []), "alive"):
        rows.setdefault(entity, {"id": entity, "components": []})
    for name, table in document.pop("tables", {}).items():
        entities = unpack_wholes(table["entities"], "entities")
        fields = {key: unpack(column, len(entities)) for key, column in table["fields"].items()}
        for row, entity in enumerate(entities):
            record = {
                key: copy_containers(column[row % len(column)]) for key, column in fields.items()
            }
            rows[entity]["components"].append({"$type": name, **record})
    document["entities"] = [rows[entity] for entity in sorted(rows)]


def copy_containers(value: Any, depth: int = 16) -> Any:
    """New lists, dicts and sets around the same other objects, down to a depth."""
    if depth and type(value) is dict:
        return {key: copy_containers(item, depth - 1) for key, item in value.items()}
    if depth and type(value) is list:
        return [copy_containers(item, depth - 1) for item in value]
    return set(value) if type(value) is set else value
