"""How much one map may ask for. Each limit is checked before the memory or time is spent."""

from collections import Counter
from dataclasses import dataclass

from ecs_hyperview.errors import BadFileError
from ecs_hyperview.geometry.lattice import MAX_CELLS

MAX_NESTING = 64
"""Levels of elements in one file, and files that lead to one another."""

MAX_NUMBER = 1e9
"""The size of a coordinate or length, in pixels."""

MAX_TANGLE = 256
"""Points in one solid shape that crosses itself, or in all the collision shapes of one tile.

Untangling takes time by the square of them.
"""


@dataclass(frozen=True, slots=True)
class Limit:
    """The most of something that a map may hold, with its tilesets and templates."""

    what: str
    most: int


BYTES = Limit("bytes of text", 64 * 2**20)
ELEMENTS = Limit("elements", 1_000_000)
LDTK_RECORDS = Limit("JSON records and lists", 4_000_000)
LDTK_TILES = Limit("cells under its tiles, counting each tile of a stack", 1_000_000)
LDTK_PIXELS = Limit("pixels in the pictures of repeating and nine-slice entities", 2**25)
CELLS = Limit("cells in its layers", MAX_CELLS)
LAYERS = Limit("layers", 4096)
OBJECTS = Limit("objects", 200_000)
POINTS = Limit("polygon and polyline points", 1_000_000)
PROPERTIES = Limit("properties, inherited ones included", 4_000_000)
FRAMES = Limit("different tiles and animation frames in its layers", 500_000)
SOLID_CORNERS = Limit("corners of solid tiles, before they merge", 1_000_000)
COLLIDERS = Limit("colliders", 100_000)


class Budget:
    """Adds up what one map has used."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._used: Counter[Limit] = Counter()

    def left(self, limit: Limit) -> int:
        """Returns how much more is allowed."""
        return limit.most - self._used[limit]

    def spend(self, limit: Limit, amount: int) -> None:
        """Counts `amount` more, and refuses the map if that passes the limit."""
        self._used[limit] += amount
        if self.left(limit) < 0:
            raise BadFileError(
                f"{self._name}: the map is past the limit of {limit.most:,} {limit.what}; "
                "split it into smaller maps"
            )
