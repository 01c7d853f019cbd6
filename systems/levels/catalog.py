"""Finds a level's tiles by what a game calls them."""

from enum import Enum
from typing import Any

import numpy as np

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.maps.model import Plan, Tile

_NAMES_SHOWN = 12


def plain_value(value: Any) -> Any:
    """Returns a cell's value as a string, a number or None, which a save can hold."""
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str | int) else value.name
    return value.item() if isinstance(value, np.generic) else value


class Catalog:
    """Every tile of a level's tilesets."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._tiles = {(t.tileset, t.id): t for each in plan.tilesets for t in each.listed}
        self._named: dict[tuple[int, Any], Tile] = {}
        for tile in self._tiles.values():
            if tile.value is not None:
                self._named.setdefault((tile.tileset, tile.value), tile)
        for tile in self._tiles.values():
            if tile.kind not in ("", str(tile.value)):
                self._named.setdefault((tile.tileset, tile.kind), tile)

    def by_id(self, tileset: int, number: int) -> Tile | None:
        sheet = self._plan.tilesets[tileset].sheet
        if (tileset, number) not in self._tiles and sheet and 0 <= number < sheet.count:
            self._tiles[tileset, number] = sheet.tile(number)
        return self._tiles.get((tileset, number))

    def find(self, key: Any, tileset: str | None = None) -> Tile:
        """Returns the first tile with a value or class, or else with an id. Raises ValueError."""
        key = plain_value(key)
        places = range(len(self._plan.tilesets)) if tileset is None else self._places(tileset)
        for place in places if isinstance(key, str | int | float) else ():
            tile = self._named.get((place, key))
            if tile is None and isinstance(key, int):
                tile = self.by_id(place, key)
                tile = tile if tile and tile.value is None else None
            if tile is not None:
                return tile
        names = [name for place, name in self._named if place in places]
        if alike := nearest(str(key), (name for name in names if isinstance(name, str))):
            advice = f"; did you mean {alike!r}?"
        else:
            advice = f"; it has {', '.join(map(repr, names[:_NAMES_SHOWN]))}" if names else ""
        raise ValueError(f"{self._plan.name} has no tile {key!r}{advice}")

    def _places(self, name: str) -> list[int]:
        names = [each.name for each in self._plan.tilesets]
        if name not in names:
            known = ", ".join(map(repr, names))
            raise ValueError(f"{self._plan.name} has no tileset {name!r}; it has {known}")
        return [place for place, each in enumerate(names) if each == name]
