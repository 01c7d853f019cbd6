"""Where each View lies, what it sees, and the surface on which it is drawn."""

import functools
import math
from collections.abc import Iterator

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.material import Material
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.rules import Point, check
from ecs_hyperview.components.view import Icon, View
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.pictures import Surface
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Rect, Viewpoint, project
from ecs_hyperview.systems import render
from ecs_hyperview.systems.camera import Camera, Unproject, ViewFinders, aim_of, check_views
from ecs_hyperview.systems.render import Stage, hud_entities, quantize_scale
from ecs_hyperview.systems.views.choosing import IconPainter, z_ranges

MAX_TEXELS = 4096
"""A View with a longer side in the window is drawn coarser, and stretched."""


@declare(View, Icon)
def install(world: World) -> None:
    """Views show the scene, and the pointer sees through them."""
    world.use(render.install)
    world.resource(Stage).add_source(_insets)
    world.resource(Stage).add_aims(_aims)
    world.resource(Stage).add_filter(_without_hidden_scene, order=500)
    world.resource(Stage).add_filter(world.add_resource(IconPainter(world)), order=-100)
    world.resource(ViewFinders).append(functools.partial(_unproject_at, world))


def view_at(world: World, x: float, y: float) -> int | None:
    """The entity of the topmost View at a HUD point."""
    table = world.table(Gob, View)
    if not table.entities:
        return None
    check_views(world)
    hud, hits = hud_entities(world), []
    for entity, gob, inset in zip(table.entities, *table.columns, strict=True):
        check(entity, gob)
        if entity in hud and gob.visible and gob.scale:
            right, below = _from_middle(gob, inset, x, y)
            if -1 <= 2 * right / inset.size[0] < 1 and -1 <= 2 * below / inset.size[1] < 1:
                hits.append((gob.z, entity))
    return max(hits)[1] if hits else None


def viewpoint_of(world: World, entity: int | None) -> Viewpoint:
    """What an entity's View sees now, or with None the camera. It follows from the game's state."""
    camera, size = world.resource(Camera), world.resource(Settings).size
    if entity is None:
        center = camera.center(camera.x, camera.y, camera.zoom)
        return Viewpoint(size, *center, camera.zoom, angle=camera.angle)
    inset, home = world.get(entity, View), (size[0] / 2, size[1] / 2)
    check_views(world)
    center = camera.center(*aim_of(world, inset), inset.zoom, inset)
    return Viewpoint(inset.size, *center, inset.zoom, angle=inset.angle, inset=entity, home=home)


def split_screen(world: World) -> list[int]:
    """The Views that together hide the camera's own picture, or none if that shows."""
    table = world.table(Gob, View, without=Material)
    if not table.entities or _are_too_small(world, *table.columns):
        return []
    check_views(world)
    hud, boxes = hud_entities(world), []
    for entity, gob, inset in zip(table.entities, *table.columns, strict=True):
        check(entity, gob)
        solid = gob.opacity == 1 and (inset.background is None or rgba(inset.background)[3] == 255)
        if entity in hud and gob.visible and solid and not gob.angle:
            width, height = (side * gob.scale for side in inset.size)
            left, top = gob.x - gob.anchor[0] * width, gob.y - gob.anchor[1] * height
            boxes.append((entity, (left, top, left + width, top + height)))
    needed = _cover(tuple(box for _, box in boxes), tuple(world.resource(Settings).size))
    return [boxes[row][0] for row in needed]


def _are_too_small(world: World, gobs: list[Gob], insets: list[View]) -> bool:
    """Whether Views have too little area to cover the picture, as a minimap has."""
    width, height = world.resource(Settings).size
    area = 0.0
    try:
        for gob, inset in zip(gobs, insets, strict=True):
            area += inset.size[0] * inset.size[1] * gob.scale * gob.scale
    except (TypeError, LookupError, OverflowError):
        return False  # The checks will name the field.
    return area < 0.99 * width * height


@functools.lru_cache(maxsize=16)
def _cover(boxes: tuple[Rect, ...], size: Point) -> tuple[int, ...]:
    """The rows of boxes that cover a picture, without the small ones that are not needed."""
    import shapely

    shapes = {row: shapely.box(*box) for row, box in enumerate(boxes)}

    def covers(rows: set[int]) -> bool:
        return bool(shapely.union_all([shapes[r] for r in rows]).covers(shapely.box(0, 0, *size)))

    if not covers(rows := set(shapes)):
        return ()
    for row in sorted(shapes, key=lambda row: shapes[row].area):
        if covers(rows - {row}):
            rows.remove(row)
    return tuple(sorted(rows))


def _unproject_at(world: World, x: float, y: float) -> Unproject | None:
    entity = view_at(world, x, y)
    return None if entity is None else functools.partial(_through, world, entity)


def _through(world: World, entity: int, x: float, y: float) -> Point:
    """The scene point that a View shows at a HUD point, or would if it reached so far."""
    gob, inset = world.find(entity, Gob), world.find(entity, View)
    if gob is None or inset is None or not gob.scale:  # A drag may outlast its View.
        return world.resource(Camera).to_scene(x, y)
    origin, across, down = world.resource(Camera).axes_of(entity)
    arm = complex(x, y) - origin
    return (arm / across).real, (arm / down).real


def _from_middle(gob: Gob, inset: View, x: float, y: float) -> Point:
    """A HUD point from the middle of a View, along its own sides and in its own pixels."""
    local = complex(x - gob.x, y - gob.y) / hvmath.rect(gob.scale, gob.angle)
    right = local.real + (gob.anchor[0] - 0.5) * inset.size[0]
    return right, local.imag + (gob.anchor[1] - 0.5) * inset.size[1]


def _aims(world: World) -> dict[int, tuple[float, float, float, float]]:
    table = world.table(Gob, View)
    check_views(world)
    insets = zip(table.entities, table.columns[1], strict=True)
    return {entity: (*aim_of(world, it), it.zoom, it.angle) for entity, it in insets}


def _insets(world: World, view: Viewpoint) -> Iterator[Quads]:
    if view.inset is not None or not (table := world.table(Gob, View)).entities:
        return
    check_views(world)
    reaches = [sum(each.size) for each in table.columns[1]]
    if (poses := world.resource(Stage).gobs.poses(view, table.entities, reaches)) is None:
        return
    records = poses.quads.records
    for at, (x, y, angle, scale, _, asked) in enumerate(poses.tables[2].tolist()):
        row = int(asked)
        gob, inset = table.columns[0][row], table.columns[1][row]
        if not (gob.visible and gob.opacity):
            continue
        quad = Quads.of(records[at : at + 1], ())
        density = view.scale * quantize_scale(scale * (1 if quad.hud[0] else view.zoom))
        density = min(max(density, 1 / min(inset.size)), MAX_TEXELS / max(inset.size))
        surface = _surface(world, view, table.entities[row], inset, density)
        turn = hvmath.rect(scale, angle)
        across, down = turn * surface.texels[0] / density, 1j * turn * surface.texels[1] / density
        anchor = complex(gob.anchor[0] * inset.size[0], gob.anchor[1] * inset.size[1])
        origin = complex(x, y) - turn * anchor
        if gob.flip_x:
            origin, across = origin + across, -across
        if gob.flip_y:
            origin, down = origin + down, -down
        quad.pictures, quad.index[0] = [surface], 0
        quad.records.view(np.float64)[0, :6] = np.array([origin, across, down]).view(np.float64)
        yield quad


def _surface(world: World, outer: Viewpoint, entity: int, inset: View, scale: float) -> Surface:
    stage, color = world.resource(Stage), inset.background
    x, y, zoom, angle = stage.blended(
        world, entity, (*aim_of(world, inset), inset.zoom, inset.angle)
    )
    # Rounded up to whole texels, so that Views side by side leave no gap in any window.
    width, height = (math.ceil(side * scale - 1e-6) / scale for side in inset.size)
    view = Viewpoint(
        (width, height),
        *world.resource(Camera).center(x, y, zoom, inset),
        zoom,
        scale,
        outer.fraction,
        outer.pixel_art,
        angle,
        background=(*world.resource(Settings).background, 255) if color is None else rgba(color),
        inset=entity,
        home=(outer.size[0] / 2, outer.size[1] / 2),
        margin=outer.margin,
        seconds=outer.seconds,
        layers=z_ranges(inset),
    )
    if inset.target is not None:
        view = stage.steadied(view, inset.target, inset.offset)
    iconized = [world.resource(IconPainter).entities()] if inset.icons else []
    frame = project(stage.gather(world, view, *iconized), view)
    return Surface(frame, frame.size, view.clear_color)


def _without_hidden_scene(world: World, view: Viewpoint, quads: Quads) -> Quads:
    """Drops the camera's own picture where Views cover all of it, as a split screen's do."""
    if view.inset is not None or _are_too_small(world, *world.table(Gob, View).columns):
        return quads
    solid = [isinstance(p, Surface) and p.background[3] == 1 for p in quads.pictures]
    upright = (quads.across[:, 1] == 0) & (quads.down[:, 0] == 0)
    covers = (
        np.array(solid, np.bool_)[quads.index] & upright & quads.hud & (quads.color[:, 3] == 255)
    )
    covers &= ~np.isin(quads.entity, world.table(View, Material).entities)
    low, high = quads.take(np.flatnonzero(covers)).bounds()
    if _cover(tuple(map(tuple, np.hstack([low, high]).tolist())), tuple(view.size)):
        return quads.take(np.flatnonzero(quads.hud & (quads.z > -np.inf)))
    return quads
