"""Carving a Terrain, and adding ground to it."""

from collections.abc import Callable

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Pixels
from ecs_hyperview.components.gob import IMAGE, Gob
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import FINITE, NOT_NEGATIVE, Rule, require_point
from ecs_hyperview.components.terrain import Loosened, Terrain, TerrainWall
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.surface.contours import SOLID
from ecs_hyperview.systems.terrain.brushes import Imprint, disc_imprint, picture_imprint
from ecs_hyperview.systems.terrain.loose import cut_off, lift
from ecs_hyperview.systems.terrain.system import install
from ecs_hyperview.systems.terrain.terrains import TerrainEntry, Terrains


def carve(
    world: World,
    entity: int,
    x: float,
    y: float,
    radius: float | None = None,
    *,
    picture: ImageRef | None = None,
    angle: float = 0.0,
    scale: float = 1.0,
) -> int:
    """Takes a disc, or the shape of a picture, out of a Terrain, centred on a scene point.

    Returns how many solid pixels of the Terrain's picture it took.
    """
    if (radius is None) == (picture is None):
        raise ValueError(f"entity {entity}: carve takes either a radius or a picture")
    at = require_point(f"entity {entity}: the place of a carve", (x, y))
    if picture is not None:
        return -_edit(world, entity, _stamp(world, entity, at, picture, angle, scale), _erase)
    _require(entity, "radius of a carve", radius, NOT_NEGATIVE)
    size = float(radius or 0)
    return -_edit(
        world, entity, lambda entry: disc_imprint(entry, at, size) if size else None, _erase
    )


def add_ground(
    world: World,
    entity: int,
    x: float,
    y: float,
    picture: ImageRef,
    *,
    angle: float = 0.0,
    scale: float = 1.0,
) -> int:
    """Paints a picture, centred on a scene point, into the empty parts of a Terrain's rectangle.

    Returns how many pixels of the Terrain's picture became solid.
    """
    at = require_point(f"entity {entity}: the place of new ground", (x, y))
    return _edit(world, entity, _stamp(world, entity, at, picture, angle, scale), _paint_behind)


def _require(entity: int, what: str, value: object, rule: Rule) -> None:
    if not rule.allows(value):
        raise ValueError(f"entity {entity}: the {what} is {value!r}; it must be {rule.wanted}")


def _stamp(
    world: World, entity: int, at: complex, image: ImageRef, angle: float, scale: float
) -> Callable[[TerrainEntry], Imprint | None]:
    _require(entity, "picture", image, IMAGE)
    _require(entity, "picture's angle", angle, FINITE)
    _require(entity, "picture's scale", scale, NOT_NEGATIVE)

    def imprint(entry: TerrainEntry) -> Imprint | None:
        picture = world.resource(Assets).get(image)
        return picture_imprint(entry, at, picture, float(angle), float(scale)) if scale else None

    return imprint


def _edit(
    world: World,
    entity: int,
    place: Callable[[TerrainEntry], Imprint | None],
    blend: Callable[[Pixels, Pixels], None],
) -> int:
    """Does all of an edit or none of it, and returns the gain in solid pixels."""
    if wall := world.find(entity, TerrainWall):
        entity = wall.terrain
    world.get(entity, Terrain), world.get(entity, Gob)
    world.use(install)
    terrains = world.resource(Terrains)
    entry = terrains.update(entity)
    _, terrain, _, layout, ground = entry
    if not (layout.across and layout.down) or (imprint := place(entry)) is None:
        return 0
    gain = 0

    def brush(xs: Floats, ys: Floats, pixels: Pixels) -> None:
        nonlocal gain
        before = np.count_nonzero(pixels[..., 3] >= SOLID)
        blend(pixels, imprint.pixels(xs, ys))
        gain += int(np.count_nonzero(pixels[..., 3] >= SOLID) - before)

    may_fall = terrain.loose and blend is _erase
    near = ground.traced_squares(imprint.box) if may_fall else []
    before = {square: ground.areas(square) for square in near}
    # Until the patches are handed over, the next look at the ground undoes all this.
    squares, pieces = ground.edit(imprint.box, brush), []
    for area in cut_off(ground, before) if may_fall and gain else ():
        piece, emptied = lift(world, entry, area)
        pieces += [piece] if piece else []
        squares |= emptied
    if squares:
        plan = terrains.walls.plan(entity, ground, layout, squares)
        terrain.patches = dict(ground.patches)
        terrains.walls.build(entity, plan)
    for piece_entity in [world.spawn(*parts) for parts in pieces]:
        if world.alive(piece_entity):
            world.emit(Loosened(entity, piece_entity))
    return gain


def _erase(pixels: Pixels, imprint: Pixels) -> None:
    # The least, not the product, so that carving one place twice changes nothing more.
    np.minimum(pixels[..., 3], 255 - imprint[..., 3], out=pixels[..., 3])


def _paint_behind(pixels: Pixels, imprint: Pixels) -> None:
    own, alpha = pixels[..., 3:].astype(np.int32), imprint[..., 3:].astype(np.int32)
    mixed = (pixels[..., :3] * own + imprint[..., :3] * (alpha - own)) // np.maximum(alpha, 1)
    gains = (alpha > own)[..., 0]
    pixels[gains] = np.concatenate([mixed, alpha], axis=2)[gains]
