"""What lies under a point, and what is selected."""

import numpy as np
import shapely

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.components.rules import Point, check
from ecs_hyperview.components.terrain import Terrain
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.bodies import Outlines, is_hand_set, is_traced
from ecs_hyperview.systems.hud import hud_entities
from ecs_hyperview.systems.parallax import parallax_layers
from ecs_hyperview.systems.render import Stage
from ecs_hyperview.systems.views import split_screen, view_at, viewpoint_of
from ecs_hyperview.systems.y_sort import with_feet

_DEFAULT = Pickable()


def contains(world: World, entity: int, x: float, y: float) -> bool:
    """Tests a Terrain or hand-set outline, else a traced image's alpha, else the rectangle."""
    image = world.get(entity, Gob).image
    assets, outlines = world.resource(Assets), world.resource(Outlines)
    if image is not None and not assets.ready(image):
        return False
    parts = world.components(entity)
    if Terrain in parts or is_hand_set(parts.get(Outline)):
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


def pick(world: World, x: float, y: float, screen: Point | None = None) -> int | None:
    """The visible, enabled Pickable that is drawn in front at a point of the scene.

    `screen` is the same point on the HUD, for the Pickables there and the View that it lies in.
    """
    assets = world.resource(Assets)
    unusual = {*world.table(Pickable, Perspective).entities}
    unusual.update(e for e, _, shape in world.query(Pickable, Outline) if is_hand_set(shape))
    hud = hud_entities(world)
    layers = parallax_layers(world) if world.find_resource(Stage) else {}

    def topmost(on_hud: bool, x: float, y: float) -> int | None:
        near = [
            (gob.z, entity)
            for entity, gob, pickable in world.query(Gob, Pickable)
            if (entity in hud) == on_hud
            and pickable.enabled
            and gob.visible
            and (entity in unusual or entity in layers or _may_reach(assets, gob, x, y))
        ]
        sorts = len(near) > 1 and world.table(YSort).entities and world.find_resource(Stage)
        if sorts or any(entity in layers for _, entity in near):
            view = _viewpoint(world, x, y, screen)
            return front_at(world, view, sorted(entity for _, entity in near), x, y)
        return next((e for _, e in sorted(near, reverse=True) if contains(world, e, x, y)), None)

    if screen is not None and hud and (entity := topmost(True, *screen)) is not None:
        over = view_at(world, *screen)
        if over is None or (world.get(entity, Gob).z, entity) >= (world.get(over, Gob).z, over):
            return entity
    return topmost(False, x, y)


def front_at(world: World, view: Viewpoint, entities: list[int], x: float, y: float) -> int | None:
    """Of these entities in id order, the one that a view shows in front at a point."""
    gobs = world.resource(Stage).gobs
    gobs.update()
    # An Outline may reach beyond the picture, and into a neighbouring copy's.
    margins = [gobs.periods[e].max() if e in gobs.periods else np.inf for e in entities]
    poses = gobs.poses(view, entities, margins, (x, y, x, y))
    if poses is None:
        return None
    points = (x, y) - poses.drift * view.parallax_shift(0, 0) - poses.repeat
    feet = with_feet(world, view, poses.quads).column("foot")
    for row in np.lexsort((poses.entity, feet, poses.z))[::-1].tolist():
        if contains(world, entity := int(poses.entity[row]), *points[row].tolist()):
            return entity
    return None


def _viewpoint(world: World, x: float, y: float, screen: Point | None) -> Viewpoint:
    """That of the View at `screen`. With none, a split screen's nearest, or else the camera's."""
    if screen is not None:
        return viewpoint_of(world, view_at(world, *screen))
    views = [viewpoint_of(world, entity) for entity in split_screen(world)]
    views = views or [viewpoint_of(world, None)]
    return min(views, key=lambda view: abs(complex(x - view.x, y - view.y)))


def click(world: World, x: float, y: float, screen: Point | None = None) -> int | None:
    """Picks and selects what is at a point, and returns it. A click on nothing deselects."""
    entity = pick(world, x, y, screen)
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
