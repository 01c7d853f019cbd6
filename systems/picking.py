"""What lies under a point, and the selection."""

import shapely

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.outlines import Outlines, is_traced


def contains(world: World, entity: int, x: float, y: float) -> bool:
    """Tests the hand-set polygon, or else a traced image's alpha, or else the turned rectangle."""
    outlines = world.resource(Outlines)
    outline = world.find(entity, Outline)
    if outline is not None and outline.points is not None:
        return bool(shapely.intersects_xy(outlines.geometry(entity), x, y))
    across, down = outlines.frame(entity).to_unit(x, y)
    if not (0 <= across < 1 and 0 <= down < 1):
        return False
    parts = world.components(entity)
    if not is_traced(parts):
        return True
    alpha = world.resource(Assets).get(parts[Gob].image).pixels[..., 3]
    least = parts.get(Pickable, Pickable()).alpha_min
    return bool(alpha[int(down * alpha.shape[0]), int(across * alpha.shape[1])] >= least)


def pick(world: World, x: float, y: float) -> int | None:
    """The topmost visible, enabled Pickable at a point of the scene, or None."""
    rows = world.query(Gob, Pickable, without=Hud)
    order = sorted(((gob.z, e) for e, gob, p in rows if gob.visible and p.enabled), reverse=True)
    return next((entity for _, entity in order if contains(world, entity, x, y)), None)


def click(world: World, x: float, y: float) -> None:
    """Emits Picked for what is at the point and selects it. A click on nothing deselects."""
    entity = pick(world, x, y)
    if entity is not None:
        world.emit(Picked(entity))
    select(world, entity if entity is not None and world.has(entity, Pickable) else None)


def select(world: World, entity: int | None) -> None:
    """Makes one Pickable, or none, the selection, with an event for each change."""
    chosen = None if entity is None else world.get(entity, Pickable)
    for other, pickable in world.query(Pickable):
        if pickable.selected and pickable is not chosen:
            pickable.selected = False
            world.emit(Deselected(other))
    if entity is not None and chosen is not None and not chosen.selected and world.alive(entity):
        chosen.selected = True
        world.emit(Selected(entity))
