"""Ground that is its picture's solid pixels, and can be carved."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ecs_hyperview.components.rules import Count, Entity, component


@component
@dataclass(slots=True)
class Terrain:
    """Makes a wall of all its Gob's solid pixels: every island, hole and cave. `carve` digs it."""

    loose: bool = False
    """Whether a piece that a carve cuts off falls as a body."""
    _: KW_ONLY
    patches: dict[str, bytes] = field(default_factory=dict, repr=False)
    """State: the pixels that differ from the Gob's image, for each square by "column,row"."""
    layout: tuple[Any, ...] | None = field(default=None, repr=False)
    """State: the image, and how it lay on the Gob, when the walls were made."""


@component
@dataclass(slots=True)
class TerrainWall:
    """Marks one of the unseen walls by which a Terrain collides."""

    terrain: Entity
    """The entity that has the Terrain."""
    _: KW_ONLY
    column: Count
    """Of the square of the picture in which it lies."""
    row: Count
    """Of that square."""


@dataclass(slots=True)
class Loosened:
    """A carve has cut a piece off a loose Terrain."""

    terrain: int
    piece: int
    """A new entity with a Gob, an Outline and Physics."""
