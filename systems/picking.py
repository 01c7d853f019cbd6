"""What lies under a point, and what is selected."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.components.rules import Point, check
from ecs_hyperview.components.terrain import Terrain
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import bodies, render
from ecs_hyperview.systems.bodies import Outlines, is_hand_set, is_traced
from ecs_hyperview.systems.render import Stage, hud_entities, parallax_layers
from ecs_hyperview.systems.views import split_screen, view_at, viewpoint_of
from ecs_hyperview.systems.y_sort import with_sort_keys

Covers = Callable[[int, float, float], bool]

__all__ = ["click", "contains", "pick", "select", "selection", "topmost"]

_DEFAULT = Pickable()


def contains(world: World, entity: int, x: float, y: float) -> bool:
    """Whether a point of the scene is on the entity: its outline, its pixels or its box."""
    world.use(bodies.install)
    image = world.get(entity, Gob).image
    assets, outlines = world.resource(Assets), world.resource(Outlines)
    if image is not None and not assets.ready(image):
        return False
    parts = world.components(entity)
    if Terrain in parts or is_hand_set(parts.get(Outline)):
        import shapely

        return bool(shapely.intersects_xy(outlines.geometry(entity), x, y))
    across, down = outlines.frame(entity).to_unit(x, y)
    if not (0 <= across < 1 and 0 <= down < 1):
        return False
    if image is None or not is_traced(parts):
        return True
    pickable = parts.get(Pickable, _DEFAULT)
    check(entity, pickable)
    pixels = assets.get(image).pixels
    rows, columns, _ = pixels.shape
    return bool(pixels[int(down * rows), int(across * columns), 3] >= pickable.alpha_min)


def pick(world: World, x: float, y: float, *, screen: Point | None = None) -> int | None:
    """The visible, enabled Pickable that is drawn in front at a point of the scene.

    `screen` is the same point on the HUD, for the Pickables there and the View that it lies in.
    """
    world.use(bodies.install)
    world.use(render.install)
    assets = world.resource(Assets)
    unusual = {*world.table(Pickable, Perspective).entities}
    unusual.update(e for e, _, shape in world.query(Pickable, Outline) if is_hand_set(shape))
    hud = hud_entities(world)
    layers = parallax_layers(world)
    points = {False: (x, y), True: screen}
    near = [
        entity
        for entity, gob, pickable in world.query(Gob, Pickable)
        if pickable.enabled
        and gob.visible
        and (point := points[entity in hud])
        and (entity in unusual or entity in layers or _may_reach(assets, gob, *point))
    ]
    return topmost(world, near, partial(contains, world), (x, y), screen)


def topmost(
    world: World, entities: list[int], covers: Covers, point: Point, screen: Point | None
) -> int | None:
    """Of these entities, the one that is drawn in front at a point, in both kinds of coordinates.

    `covers(entity, x, y)` tests an entity's shape at its own place.
    """
    hud = hud_entities(world) if entities else set()
    if screen is not None and (on_hud := [entity for entity in entities if entity in hud]):
        found, over = _in_front(world, on_hud, covers, screen, screen), view_at(world, *screen)
        if found is not None and (over is None or _depth(world, found) >= _depth(world, over)):
            return found
    return _in_front(world, [e for e in entities if e not in hud], covers, point, screen)


def _depth(world: World, entity: int) -> tuple[float, int]:
    return world.get(entity, Gob).z, entity


def _in_front(
    world: World, entities: list[int], covers: Covers, point: Point, screen: Point | None
) -> int | None:
    if not entities:
        return None
    stage, sorts = world.find_resource(Stage), len(entities) > 1 and world.table(YSort).entities
    if stage is None or not (sorts or parallax_layers(world).keys() & entities):
        ordered = sorted(entities, key=partial(_depth, world), reverse=True)
        return next((entity for entity in ordered if covers(entity, *point)), None)
    view, gobs = _viewpoint(world, *point, screen), stage.gobs
    gobs.update()
    # An Outline may reach beyond the picture, and into a neighbouring copy's.
    margins = [gobs.periods[e].max() if e in gobs.periods else np.inf for e in entities]
    poses = gobs.poses(view, entities, margins, (*point, *point))
    if poses is None:
        return None
    points = point - poses.drift * view.parallax_shift(0, 0) - poses.repeat
    feet = with_sort_keys(world, view, poses.quads).column("foot")
    for row in np.lexsort((poses.entity, feet, poses.z))[::-1].tolist():
        if covers(entity := int(poses.entity[row]), *points[row].tolist()):
            return entity
    return None


def _viewpoint(world: World, x: float, y: float, screen: Point | None) -> Viewpoint:
    """That of the View at `screen`. With none, a split screen's nearest, or else the camera's."""
    if screen is not None:
        return viewpoint_of(world, view_at(world, *screen))
    views = [viewpoint_of(world, entity) for entity in split_screen(world)]
    views = views or [viewpoint_of(world, None)]
    return min(views, key=lambda view: hvmath.length(complex(x - view.x, y - view.y)))


def click(world: World, x: float, y: float, *, screen: Point | None = None) -> int | None:
    """Picks and selects what is at a point, and returns it. A click on nothing deselects."""
    entity = pick(world, x, y, screen=screen)
    if entity is not None:
        world.emit(Picked(entity))
    # A handler may have despawned it.
    select(world, entity if entity is not None and world.has(entity, Pickable) else None)
    return entity


def select(world: World, entity: int | None) -> None:
    """Makes an entity the only selected one. None deselects."""
    chosen = None if entity is None else world.get(entity, Pickable)
    dropped = [(e, p) for e, p in world.query(Pickable) if p.selected and p is not chosen]
    is_new = chosen is not None and not chosen.selected
    for _, pickable in dropped:
        pickable.selected = False
    if chosen is not None:
        chosen.selected = True
    for other, _ in dropped:
        world.emit(Deselected(other))
    if entity is not None and chosen and is_new and chosen.selected and world.alive(entity):
        world.emit(Selected(entity))


def selection(world: World) -> int | None:
    """The selected entity."""
    return next((entity for entity, pickable in world.query(Pickable) if pickable.selected), None)


def _may_reach(assets: Assets, gob: Gob, x: float, y: float) -> bool:
    """False if the point is too far from the Gob to be in its rectangle at any angle."""
    width, height = gob.width, gob.height
    if gob.image is not None:
        if not assets.ready(gob.image):
            return False
        picture = assets.get(gob.image)
        width, height = width or picture.width, height or picture.height
    reach = (width or 0) * (abs(gob.anchor[0]) + 1) + (height or 0) * (abs(gob.anchor[1]) + 1)
    reach *= abs(gob.scale)
    # Written so that a NaN passes, and is then refused by name.
    return not (abs(x - gob.x) > reach or abs(y - gob.y) > reach)
