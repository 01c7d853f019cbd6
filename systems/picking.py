"""What lies under a point or in a box, and what is selected."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.components.rules import Point, check, require_point
from ecs_hyperview.components.terrain import Terrain
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.view import Viewpoint, turned_size
from ecs_hyperview.kernel.fields.changes import any_pending
from ecs_hyperview.kernel.physics.places import PLACE_EYE, PLACE_REACH, PlaceTree
from ecs_hyperview.systems import bodies, render
from ecs_hyperview.systems.bodies import Outlines, Parts, is_hand_set, is_traced
from ecs_hyperview.systems.places import PlaceIndex
from ecs_hyperview.systems.render import Stage, hud_entities, parallax_layers
from ecs_hyperview.systems.views import is_shown_in, split_screen, view_at, viewpoint_of
from ecs_hyperview.systems.y_sort import with_sort_keys

Covers = Callable[[int, float, float], bool]

__all__ = ["click", "contains", "pick", "pick_all", "select", "selection", "spot_in_box", "topmost"]

_DEFAULT = Pickable()
_SPARE = 1.001
"""Times a reach, so that rounding hides no corner."""


class _Selection:
    """A world resource that follows the writes to `Pickable.selected`. It is no game state."""

    def __init__(self, world: World) -> None:
        self._world, self._changes = world, world.changes(Pickable, "selected")
        self._selected: set[int] = set()

    def entities(self) -> list[int]:
        for entity in self._changes.take():
            if (pickable := self._world.find(entity, Pickable)) and pickable.selected:
                self._selected.add(entity)
            else:
                self._selected.discard(entity)
        return sorted(self._selected)


class _Pickables:
    """A world resource: a circle about each Pickable that holds all of it. It is no game state."""

    def __init__(self, world: World) -> None:
        world.use(bodies.install)
        world.use(render.install)
        self._world, self._assets = world, world.resource(Assets)
        self.outlines = world.resource(Outlines)
        sizing = ("image", "width", "height", "anchor")
        self._index = PlaceIndex(world, Pickable, self._measure, sizing)
        self._shapes = [world.changes(Outline, "points", "radius"), world.changes(Perspective)]
        self._assets_version = self._assets.version

    def unplaced(self) -> list[int]:
        """Those that may be anywhere: in a parallax layer, or with another feature's shape."""
        world, found = self._world, []
        if layers := parallax_layers(world):
            found = [entity for entity in layers if world.has(entity, Pickable)]
        for kind in self.outlines.sources:
            found += world.table(Pickable, Outline, Gob, kind).entities
        return found

    def tree(self) -> PlaceTree:
        """It has all that may be found, but for the `unplaced`."""
        mirror = self._index.mirror
        if any_pending(self._shapes):
            for changes in self._shapes:
                mirror.changes.renew(self._world.find(it, Gob) for it in changes.take())
        if self._assets_version != self._assets.version:
            self._assets_version = self._assets.version
            mirror.changes.renew(mirror.table.columns[0])
        return self._index.tree()

    def _measure(self, rows: Ints) -> None:
        find, mirror = self._world.find, self._index.mirror
        entities, gobs, measures = mirror.table.entities, mirror.table.columns[0], []
        for row in rows.tolist():
            depth = find(entities[row], Perspective)
            reach = _reach(self._assets, gobs[row], find(entities[row], Outline))
            measures.append((reach * _SPARE, depth.distance if depth else 0))
        mirror.data[rows, PLACE_REACH : PLACE_EYE + 1] = measures


def _reach(assets: Assets, gob: Gob, outline: Outline | None) -> float:
    """How far from its anchor a Gob's picture or hand-set outline goes, at scale 1."""
    width, height = gob.width, gob.height
    if gob.image is None:
        across, down = width, height = width or 0, height or 0
    elif assets.ready(gob.image):
        picture = assets.get(gob.image)
        across, down = picture.width, picture.height
        width, height = across if width is None else width, down if height is None else height
    else:
        return 0.0
    radius = hvmath.hypot(width, height) / 2
    if outline is not None and is_hand_set(outline):
        own = outline.radius or 0.0
        if outline.points is not None:
            own = max(hvmath.hypot(x - across / 2, y - down / 2) for x, y in outline.points)
        stretch = 1 if gob.image is None else max(width / (across or 1), height / (down or 1))
        radius = max(radius, own * stretch)
    return radius + hvmath.hypot((gob.anchor[0] - 0.5) * width, (gob.anchor[1] - 0.5) * height)


def _pickables(world: World) -> _Pickables:
    return world.find_resource(_Pickables) or world.add_resource(_Pickables(world))


def contains(world: World, entity: int, x: float, y: float) -> bool:
    """Whether a point of the scene is on the entity: its outline, its pixels or its box."""
    world.use(bodies.install)
    world.get(entity, Gob)
    for kind, part in world.components(entity).items():
        if kind in (Gob, Outline, Perspective):
            check(entity, part)
    return _covers(world, entity, x, y)


def _covers(world: World, entity: int, x: float, y: float) -> bool:
    parts, assets = world.components(entity), world.resource(Assets)
    gob = parts[Gob]
    if gob.image is not None and not assets.ready(gob.image):
        return False
    if Terrain in parts or is_hand_set(parts.get(Outline)):
        return _outline_covers(world, parts, *_unturned(gob, x, y))
    width, height, _, _ = world.resource(Outlines).size(parts)
    if (spot := spot_in_box(gob, width, height, x, y)) is None:
        return False
    if not is_traced(parts):
        return True
    pickable = parts.get(Pickable, _DEFAULT)
    check(entity, pickable)
    pixels = assets.get(gob.image).pixels
    rows, columns, _ = pixels.shape
    return bool(pixels[int(spot[1] * rows), int(spot[0] * columns), 3] >= pickable.alpha_min)


def spot_in_box(gob: Gob, width: float, height: float, x: float, y: float) -> Point | None:
    """Where a point lies on a Gob's picture of this size, from 0 to 1 each way, if it does."""
    if not (width and height):
        return None
    x, y = _unturned(gob, x, y)
    x, y = x + gob.anchor[0] * width, y + gob.anchor[1] * height
    across = (width - x if gob.flip_x else x) / width
    down = (height - y if gob.flip_y else y) / height
    return (across, down) if 0 <= across < 1 and 0 <= down < 1 else None


def _unturned(gob: Gob, x: float, y: float) -> Point:
    x, y = x - gob.x, y - gob.y
    if not gob.angle:
        return x, y
    cos, sin = hvmath.cos(gob.angle), hvmath.sin(gob.angle)
    return x * cos + y * sin, y * cos - x * sin


def _outline_covers(world: World, parts: Parts, x: float, y: float) -> bool:
    """For a point from the anchor of the unturned Gob."""
    shape, left, top, across, down = world.resource(Outlines).fitter.fit(parts)
    if not (across and down):
        return False
    x, y = (x - left) / across, (y - top) / down
    if shape.circle:
        x, y = x - shape.rings.middle_x, y - shape.rings.middle_y
        return bool(math.sqrt(x * x + y * y) <= shape.rings.half_x)
    import shapely

    return bool(shapely.intersects_xy(shape.geometry, x, y))


def pick(world: World, x: float, y: float, *, screen: Point | None = None) -> int | None:
    """The visible, enabled Pickable that is drawn in front at a point of the scene.

    `screen` is the same point on the HUD, for the Pickables there and the View that it lies in.
    """
    if not world.table(Pickable).entities:
        return None
    pickables = _pickables(world)
    tree = pickables.tree()
    reached = tree.reaching(x, y, x, y)
    if screen is not None and screen != (x, y):
        reached = list({*reached, *tree.reaching(*screen, *screen)})
    if unplaced := pickables.unplaced():
        reached = list({*reached, *unplaced})
    offered = [entity for entity in reached if _is_offered(world, entity)] if reached else None
    return topmost(world, offered, partial(_covers, world), (x, y), screen) if offered else None


def _is_offered(world: World, entity: int) -> bool:
    return bool(world.get(entity, Pickable).enabled and world.get(entity, Gob).visible)


def pick_all(
    world: World, start: Point, end: Point, kind: type = Pickable, *, view: int | None = None
) -> list[int]:
    """The visible, enabled Pickables with this component whose pictures reach into a box.

    The box has two scene points as its corners, and is upright as the camera or that entity's
    View shows it. They come in id order, without those on the HUD.
    """
    ends = require_point("a box's start", start), require_point("a box's end", end)
    if not world.table(Pickable).entities:
        return []
    lens, pickables = viewpoint_of(world, view), _pickables(world)
    back = hvmath.rect(1, -lens.angle)
    first, last = (end * back for end in ends)
    middle, half = (first + last) / 2, (last - first) / 2
    wide, tall = abs(half.real), abs(half.imag)
    across, down = (side / 2 for side in turned_size((2 * wide, 2 * tall), lens.angle))
    centre, hud, layers = sum(ends) / 2, hud_entities(world), parallax_layers(world)
    x, y, found = centre.real, centre.imag, []
    reached = pickables.tree().reaching(x - across, y - down, x + across, y + down)
    near = {*reached, *pickables.unplaced()}
    for entity in sorted(near - hud):
        parts = world.components(entity)
        gob = parts[Gob]
        if not (kind in parts and parts[Pickable].enabled and gob.visible):
            continue
        place = complex(gob.x, gob.y)
        if entity in layers:
            far = layers[entity][1]
            place += complex(*lens.parallax_shift(far.x, far.x if far.y is None else far.y))
        away = place * back - middle
        reach = 0.0, 0.0
        if abs(away.real) > wide or abs(away.imag) > tall:
            width, height, _, _ = pickables.outlines.size(parts)
            arm = complex((0.5 - gob.anchor[0]) * width, (0.5 - gob.anchor[1]) * height)
            away += arm * hvmath.rect(1, gob.angle - lens.angle)
            reach = turned_size((width / 2, height / 2), gob.angle - lens.angle)
        inside = abs(away.real) <= wide + reach[0] and abs(away.imag) <= tall + reach[1]
        if inside and is_shown_in(world, view, entity):
            found.append(entity)
    return found


def topmost(
    world: World, entities: list[int], covers: Covers, point: Point, screen: Point | None
) -> int | None:
    """Of these entities, the one that is drawn in front at a point, in both kinds of coordinates.

    `covers(entity, x, y)` tests an entity's shape at its own place.
    """
    hud, over = hud_entities(world), None if screen is None else view_at(world, *screen)
    if not hud.isdisjoint(entities):
        if screen is not None:
            found = _in_front(world, [it for it in entities if it in hud], covers, screen, screen)
            if found is not None and (over is None or _depth(world, found) >= _depth(world, over)):
                return found
        entities = [it for it in entities if it not in hud]
    if over is not None:
        entities = [it for it in entities if is_shown_in(world, over, it)]
    return _in_front(world, entities, covers, point, screen)


def _depth(world: World, entity: int) -> tuple[float, int]:
    return world.get(entity, Gob).z, entity


def _in_front(
    world: World, entities: list[int], covers: Covers, point: Point, screen: Point | None
) -> int | None:
    stage, layers = world.find_resource(Stage), parallax_layers(world)
    if stage is None or not layers or layers.keys().isdisjoint(entities):
        if len(entities) == 1:
            return entities[0] if covers(entities[0], *point) else None
        entities = sorted(entities, key=partial(_depth, world), reverse=True)
        hits = (entity for entity in entities if covers(entity, *point))
        front = next(hits, None)
        if front is None or stage is None or not world.table(YSort).entities:
            return front
        z = world.get(front, Gob).z
        entities = [front, *(entity for entity in hits if world.get(entity, Gob).z == z)]
        if len(entities) == 1:
            return front
    view, gobs = _viewpoint(world, *point, screen), stage.gobs
    gobs.update()
    # An Outline may reach beyond the picture, and into a neighbouring copy's.
    margins = [gobs.periods[e].max() if e in gobs.periods else np.inf for e in entities]
    poses = gobs.poses(view, entities, margins, (*point, *point))
    if poses is None:
        return None
    points = point - poses.drift * view.parallax_shift(0, 0) - poses.repeat
    feet = with_sort_keys(world, view, poses.quads).foot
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


def select(world: World, entities: int | Iterable[int] | None, *, add: bool = False) -> None:
    """Makes one entity or many the selection, or with `add` a part of it. None deselects."""
    if not isinstance(entities, Iterable):
        entities = () if entities is None else (entities,)
    chosen = {int(entity): world.get(entity, Pickable) for entity in entities}
    dropped = [] if add else [entity for entity in selection(world) if entity not in chosen]
    new = sorted(entity for entity, pickable in chosen.items() if not pickable.selected)
    for entity in dropped:
        world.get(entity, Pickable).selected = False
    for entity in new:
        chosen[entity].selected = True
    for entity in dropped:
        world.emit(Deselected(entity))
    for entity in new:
        if chosen[entity].selected and world.alive(entity):  # A handler may have changed either.
            world.emit(Selected(entity))


def selection(world: World) -> list[int]:
    """The selected entities, in id order."""
    return (world.find_resource(_Selection) or world.add_resource(_Selection(world))).entities()
