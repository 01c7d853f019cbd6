"""Places the shards of one entity in the scene, and works out their components' fields."""

from collections.abc import Callable
from math import fsum
from typing import Any, final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, sqrt
from ecs_hyperview.kernel.shatter.natives import untracked
from ecs_hyperview.kernel.shatter.polygons import pixel_bounds
from ecs_hyperview.kernel.shatter.shards import Shard
from ecs_hyperview.kernel.shatter.sites import Points

FRINGE = 1.5
"""Image pixels. How far a piece's picture reaches past the parent's outline."""
WALL_DENSITY = 1 / 400
"""The mass per square pixel of the pieces of something whose mass is infinite."""


@final
@cclass
class Burst:
    """Each method gives one result for each shard. Its callables make the components."""

    areas: list[float]
    """In the scene."""
    _total: float
    _shards: list[Any]
    _places: Points
    """The centres of mass in the scene, weighted by their shares of the area."""

    def __init__(
        self, shards: list[Any], origin: Any, across: Any, down: Any, wide: float, tall: float
    ) -> None:
        """The image's pixel (x, y) is at `origin + x * across + y * down`, `wide` by `tall`."""
        shard: Shard
        self._shards, self._places, self.areas = shards, Points(len(shards)), []
        for shard in shards:
            self.areas.append(shard.area * wide * tall)
        self._total = fsum(self.areas)
        for index in range(len(shards)):
            shard = shards[index]
            place = origin + shard.x * across + shard.y * down
            self._places.put(index, place.real, place.imag, shard.area * wide * tall / self._total)

    def looks(
        self,
        gob: Any,
        size: Any,
        new_gob: Callable[..., Any],
        new_cut: Callable[[Any, Any], Any],
        new_outline: Callable[[Any], Any],
    ) -> list[Any]:
        """A Gob, anchored at its centre of mass, and an Outline. `size` is that of the image.

        `new_gob` takes the image, x, y, anchor, width and height.
        """
        made, source, given_x, given_y = [], gob.image, gob.width, gob.height
        for index in range(len(self._shards)):
            shard: Shard = self._shards[index]
            fringed = shard.fringed(FRINGE)
            left, top, right, bottom = pixel_bounds(fringed)
            image, width, height = None, right - left, bottom - top
            s: float = (shard.x - float(left)) / float(width)
            t: float = (shard.y - float(top)) / float(height)
            anchor = untracked((1 - s if gob.flip_x else s, 1 - t if gob.flip_y else t))
            if source is not None:
                image = new_cut(source, fringed)
                width = None if given_x is None else width * given_x / size.real
                height = None if given_y is None else height * given_y / size.imag
            x, y = self._places.at(index)
            piece = new_gob(image, x, y, anchor, width, height)
            made.append((piece, new_outline(shard.corners(left, top))))
        return made

    def bodies(
        self,
        physics: Any,
        speed: float,
        tumble: float,
        largest: float,
        random: Callable[[], float],
        new_physics: Callable[..., Any],
    ) -> list[Any]:
        """Turning and flying apart add up to no momentum. No mass is above `largest`.

        `new_physics` takes the mass, vx, vy, spin and motion.
        """
        places, middle_x, middle_y, spread = self._places, 0.0, 0.0, 0.0
        for index in range(places.count):
            x, y = places.at(index)
            middle_x += x * places.weight(index)
            middle_y += y * places.weight(index)
        for index in range(places.count):
            spread += places.gap_squared(index, middle_x, middle_y) * places.weight(index)
        outward = speed / sqrt(spread) if places.count > 1 and spread else 0.0
        vx, vy, spin = float(physics.vx), float(physics.vy), float(physics.spin)
        made, whole_mass = [], float(physics.mass)
        for index in range(places.count):
            x, y = places.at(index)
            x, y = x - middle_x, y - middle_y
            area: float = self.areas[index]
            mass = (
                area * WALL_DENSITY if whole_mass == INFINITY else area / self._total * whole_mass
            )
            mass = min(max(mass, 2 / largest), largest) if whole_mass else 0.0
            chance: float = random()
            own_x, own_y = vx + (x * outward - y * spin), vy + (x * spin + y * outward)
            made.append(
                new_physics(mass, own_x, own_y, spin + (2 * tumble * chance - tumble), True)
            )
        return made

    def toughness(self, maximum: float, factor: Any, new_points: Callable[..., Any]) -> list[Any]:
        """A crack costs in proportion to its length, so toughness goes with width, not area.

        `new_points` takes the points, their maximum and the damage factor.
        """
        made = []
        for index in range(self._places.count):
            points: Any = maximum * sqrt(self._places.weight(index))
            made.append(new_points(points, points, factor))
        return made
