"""What a game has changed in the properties of a level and of its objects."""

from collections.abc import Iterable
from typing import Any

from ecs_hyperview.assets.maps.model import Properties, Reference
from ecs_hyperview.systems.levels.map_object import MapObject, resolved

Edit = tuple[int, dict[str, Any], list[str]]
"""0 for the level or else an object's place from 1, the values set, and the names removed."""


class PropertyEdits:
    def __init__(self, tables: list[Properties], objects: dict[int, MapObject]) -> None:
        self._tables, self._objects = tables, objects
        self._loaded = resolved(tables, objects)

    def describe(self) -> list[Edit]:
        if self._tables == self._loaded:
            return []
        edits = []
        for place, (now, first) in enumerate(zip(self._tables, self._loaded, strict=True)):
            if now != first:
                new = {k: _plain(it) for k, it in now.items() if k not in first or first[k] != it}
                edits.append((place, new, [name for name in first if name not in now]))
        return edits

    def read(self, edits: Iterable[Any]) -> list[Edit]:
        read = [(int(place), dict(new), list(gone)) for place, new, gone in edits]
        if not all(0 <= place < len(self._tables) for place, _, _ in read):
            raise ValueError("a property of a level belongs to no object of it")
        return read

    def restore(self, edits: list[Edit]) -> None:
        if not edits and self._tables == self._loaded:
            return
        wanted = resolved(self._loaded, self._objects)
        for place, new, gone in edits:
            kept = {name: it for name, it in wanted[place].items() if name not in gone}
            wanted[place] = kept | resolved(new, self._objects)
        for table, values in zip(self._tables, wanted, strict=True):
            _make_equal(table, values)


def _make_equal(held: Any, wanted: Any) -> Any:
    """Returns `wanted`, or a list or dict that a variable may hold, with the same content."""
    if type(held) is type(wanted) is dict:
        values = {name: _make_equal(held.get(name), it) for name, it in wanted.items()}
        held.clear()
        held.update(values)
    elif type(held) is type(wanted) is list:
        held[:] = wanted
    else:
        return wanted
    return held


def _plain(value: Any) -> Any:
    if type(value) is dict:
        return {name: _plain(it) for name, it in value.items()}
    if type(value) is list:
        return list(map(_plain, value))
    return Reference(value.id) if isinstance(value, MapObject) else value
