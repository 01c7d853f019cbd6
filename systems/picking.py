"""What lies under a point, and what is selected."""

import shapely

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.terrain import Terrain
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.bodies import Outlines, is_hand_set, is_traced
from ecs_hyperview.systems.hud import hud_entities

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


def pick(world: World, x: float, y: float) -> int | None:
    """The topmost visible, enabled Pickable at a point of the scene."""
    assets = world.resource(Assets)
    unusual = {*world.table(Pickable, Perspective).entities}
    unusual.update(e for e, _, shape in world.query(Pickable, Outline) if is_hand_set(shape))
    hud = hud_entities(world)
    near = [
        (gob.z, entity)
        for entity, gob, pickable in world.query(Gob, Pickable)
        if entity not in hud
        and pickable.enabled
        and gob.visible
        and (entity in unusual or _may_reach(assets, gob, x, y))
    ]
    return next((e for _, e in sorted(near, reverse=True) if contains(world, e, x, y)), None)


def click(world: World, x: float, y: float) -> int | None:
    """Picks and selects what is at a point, and returns it. A click on nothing deselects."""
    entity = pick(world, x, y)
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
