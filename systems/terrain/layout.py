"""How a Terrain's pixels lie on its Gob."""

import math
from typing import NamedTuple

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.limits import MAX_PIXELS
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.picture import BoxPicture, ImageRef
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.bodies import Outlines, Parts

MAX_SIDE = 32_768
"""Pixels."""


class TerrainLayout(NamedTuple):
    """Pixel (x, y) is at `(left + x * across, top + y * down)` from the unturned Gob's anchor."""

    image: ImageRef
    width: int
    height: int
    left: float
    top: float
    across: float
    down: float

    def axes(self, gob: Gob) -> tuple[complex, complex, complex]:
        """In the scene, the pixel (x, y) is at `origin + x * across + y * down`."""
        turn = hvmath.rect(1, gob.angle)
        origin = complex(gob.x, gob.y) + complex(self.left, self.top) * turn
        return origin, self.across * turn, 1j * self.down * turn


def layout_of(world: World, entity: int, parts: Parts) -> TerrainLayout:
    """Raises ValueError if the Gob has no picture, or one that is too large."""
    gob = parts[Gob]
    looks: Parts = {kind: parts[kind] for kind in (Gob, Perspective) if kind in parts}
    for part in looks.values():
        check(entity, part)
    if gob.image is None:
        raise ValueError(f"entity {entity}: a Terrain's Gob needs an image, and Gob.image is None")
    picture = world.resource(Assets).get(gob.image)
    size = picture.width, picture.height
    if isinstance(gob.image, BoxPicture):  # It has no pixels of its own to stretch.
        size = gob.width or size[0], gob.height or size[1]
    width, height = map(math.ceil, size)
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise ValueError(
            f"entity {entity}: its Terrain would be {width:,} by {height:,} pixels; the limits are "
            f"{MAX_SIDE:,} each way and {MAX_PIXELS:,} in all, so use a smaller image and Gob.scale"
        )
    _, left, top, across, down = world.resource(Outlines).fit(looks)
    return TerrainLayout(gob.image, width, height, left, top, across / width, down / height)
