"""Changes the walls at one cell, and leaves the rest of them to the entities that have them.

No wall is made anew from the cells: a body would meet the new entity with a second Collided.
"""

import math
from copy import copy
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.maps.pose import Point, turn
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.tiles import WallPieces
from ecs_hyperview.geometry import colliders
from ecs_hyperview.geometry.colliders import LEAST_AREA, SNAP, corners_of
from ecs_hyperview.geometry.offsetting import grown
from ecs_hyperview.kernel.tiles.lookup import WallBoxes, fit, is_bare, shifted
from ecs_hyperview.systems.bodies import Outlines, Parts
from ecs_hyperview.systems.collision import Contacts
from ecs_hyperview.systems.levels.layer import LiveLayer
from ecs_hyperview.systems.levels.members import Member
from ecs_hyperview.systems.levels.walls.boxes import Boxed, boxed, scene_corners
from ecs_hyperview.systems.levels.walls.merging import Site, tracer_for

if TYPE_CHECKING:
    from ecs_hyperview.systems.levels.state import LevelState

_SIDES = (0, -1), (-1, 0), (1, 0), (0, 1)
_SHAPE_PARTS = (Gob, Outline, WallPieces)
_NEAR = 2.0
"""Pixels. A piece of a wall this near to a body that touches the wall stays with its entity."""


class Reshaper:
    """Edits the walls of one level.

    Walls of whole squares are traced again by the kernel. Any others go through shapely, in pixels
    from their layer's offset.
    """

    def __init__(self, state: "LevelState") -> None:
        self._state, self._world = state, state.world
        self._boxes: dict[tuple[int, Site], WallBoxes] = {}
        """Read once for all the edits of a step, so a wall that the game moves is soon found."""
        self._step = 0

    def forget(self) -> None:
        """For when a load has changed the walls."""
        self._boxes.clear()

    def change(self, layer: LiveLayer, column: int, row: int, old: int, new: int) -> None:
        """Gives the walls a cell's new number in place of its old one."""
        before, after = layer.groups[old], layer.groups[new]
        if before == after and (not before or layer.areas[old].equals(layer.areas[new])):
            return
        across, down = layer.block_of(column, row)
        nothing, are_squares = layer.areas[0], not layer.overhang and before != after
        # The new wall comes first, since the game's function may refuse it.
        if after:
            site = Site(down, across, after)
            if not (are_squares and layer.whole[new] and self._fill(layer, site, column, row)):
                minus = _leaving(layer, column, row, old) if before == after else nothing
                self._apply(layer, site, minus, colliders.snapped(_area(layer, column, row, new)))
        if before and before != after:
            site = Site(down, across, before)
            if not (are_squares and layer.whole[old] and self._dig(layer, site, column, row)):
                self._apply(layer, site, _leaving(layer, column, row, old), nothing)

    def _dig(self, layer: LiveLayer, site: Site, column: int, row: int) -> bool:
        """Takes a square out of walls of whole squares. Returns whether it could."""
        x, y, width, height = _square(layer, column, row)
        if (walls := self._walls_at(layer, site, x + width / 2, y + height / 2)) is None:
            return False
        tracer = tracer_for(width, height)
        for entity, wall in walls.items():
            if (pieces := tracer.edit([wall], x, y, False)) is None:
                return False
            self._settle_squares(layer, site, entity, pieces)
        return True

    def _fill(self, layer: LiveLayer, site: Site, column: int, row: int) -> bool:
        """Adds a square to the walls of whole squares beside it. Returns whether it could."""
        x, y, width, height = _square(layer, column, row)
        walls: dict[int, Any] = {}
        for dx, dy in _SIDES:
            is_joined = layer.groups[number := layer.cells.at(column + dx, row + dy)] == site.group
            if is_joined and layer.block_of(column + dx, row + dy) == (site.across, site.down):
                found = self._walls_at(layer, site, x + (dx + 0.5) * width, y + (dy + 0.5) * height)
                if found is None or not layer.whole[number]:
                    return False
                walls |= found
        tracer, order = tracer_for(width, height), self._hosts(list(walls))
        joined = order[:1]
        if (pieces := tracer.edit([walls[entity] for entity in joined], x, y, True)) is None:
            return False
        for other in order[1:]:
            both = tracer.edit([walls[entity] for entity in (*joined, other)], x, y, True)
            if both is not None and len(both) == 1:
                joined, pieces = [*joined, other], both
        if joined:
            self._settle_squares(layer, site, joined[0], pieces)
        else:
            self._spawn_wall(layer, site, pieces[0])
        for entity in joined[1:]:
            self._settle(layer, site, entity, [])
        return True

    def _walls_at(self, layer: LiveLayer, site: Site, x: float, y: float) -> dict[int, Any] | None:
        """As `WallBoxes.over`, for a point in a solid tile."""
        if (found := self._boxes_of(layer, site).over(x, y)) == {}:
            # The game may have moved its wall here since the boxes were read.
            del self._boxes[layer.place, site]
            return self._boxes_of(layer, site).over(x, y)
        return found

    def _settle_squares(self, layer: LiveLayer, site: Site, wall: int, pieces: list[Boxed]) -> None:
        if len(pieces) == 1:
            self._boxes[layer.place, site].reshape(wall, pieces[0])
        else:
            self._settle(layer, site, wall, pieces)

    def _hosts(self, walls: list[int]) -> list[int]:
        """Of walls that a tile joins: the one to take it, and then those that nothing touches."""
        if len(walls) < 2:
            return walls
        touched = sorted(filter(self._touching, walls))
        return touched[:1] + sorted(set(walls).difference(touched))

    def _apply(self, layer: LiveLayer, site: Site, minus: BaseGeometry, plus: BaseGeometry) -> None:
        offset = layer.style.offset
        box = shapely.total_bounds([minus, plus]) + offset * 2 + np.repeat([-_NEAR, _NEAR], 2)
        near = self._boxes_of(layer, site).near(*box.tolist())
        old = {
            e: colliders.snapped(self._shape(e, offset)) for e in near if self._world.has(e, Gob)
        }
        new: dict[int, BaseGeometry] = {}
        for entity, shape in old.items():
            if shape.intersection(minus).area > LEAST_AREA:
                new[entity] = shape.difference(minus)
        if not plus.is_empty:
            joined = [e for e, it in old.items() if e in new or it.intersection(plus).length > 0]
            if joined:
                host, *others = self._hosts(joined)
                new[host] = new.get(host, old[host]).union(plus)
                for entity in others:
                    both = new[host].union(new.get(entity, old[entity]))
                    if len(list(colliders.simple_pieces([both]))) == 1:
                        new |= {host: both, entity: shapely.Polygon()}
            else:
                for piece in _pieces(plus, offset):
                    self._spawn_wall(layer, site, piece)
        for entity, shape in sorted(new.items()):
            self._settle(layer, site, entity, _pieces(colliders.snapped(shape), offset))

    def _settle(self, layer: LiveLayer, site: Site, entity: int, pieces: list[Boxed]) -> None:
        """Gives a wall the pieces that bodies touch, or else the first. The rest become walls."""
        world, boxes = self._world, self._boxes_of(layer, site)
        if not pieces:
            self._state.members.remove_wall(entity)
            world.despawn(entity)
            return
        kept, loose = pieces[:1], pieces[1:]
        if loose and (others := self._touching(entity)):
            bodies = np.array([self._shape(other) for other in others], object)
            near = [shapely.dwithin(bodies, _polygon(piece), _NEAR).any() for piece in pieces]
            kept = list(compress(pieces, near)) or kept
            loose = [piece for piece in pieces if piece not in kept]
        parts = world.components(entity)
        gob = parts[Gob]
        for left, top, width, height, points in loose:
            own = Gob(None, left + width / 2, top + height / 2, z=gob.z, width=width, height=height)
            rest = [copy(part) for kind, part in parts.items() if kind not in _SHAPE_PARTS]
            twin = world.spawn(own, Outline(points), *rest)
            self._state.members.add(twin, Member(layer.place, site=site))
            boxes.note(twin, own)
        self._give(entity, parts, kept, layer.style.offset)
        boxes.note(entity, gob)

    def _give(self, entity: int, parts: Parts, pieces: list[Boxed], offset: Point) -> None:
        world, gob = self._world, parts[Gob]
        if len(pieces) > 1:
            # Rounding has parted the edges that they share, by far less than this grid.
            areas = [shapely.Polygon(np.subtract(scene_corners(it), offset)) for it in pieces]
            together = shapely.set_precision(shapely.union_all(areas, grid_size=SNAP / 4096), 0)
            pieces = [boxed(corners_of(it, offset)) for it in colliders.without_holes(together)]
        if len(pieces) == 1 and is_bare(gob):
            points = fit(gob, pieces[0])
            if Outline in parts and WallPieces not in parts:
                parts[Outline].points = points
            else:
                world.remove(entity, WallPieces)
                world.add(entity, Outline(points))
            return
        polygons = list(map(scene_corners, pieces))
        if is_bare(gob):
            fit(gob, boxed(tuple(point for polygon in polygons for point in polygon)))
        around = (shifted(polygon, -gob.x, -gob.y) for polygon in polygons)
        own = tuple(tuple(turn(points, -gob.degrees, (0, 0))) for points in around)
        world.add(entity, WallPieces(own), replace(world.find(entity, Outline) or Outline()))

    def _spawn_wall(self, layer: LiveLayer, site: Site, shape: Boxed) -> None:
        entity = self._state.spawn_wall(layer, site, shape)
        if entity is not None and (gob := self._world.find(entity, Gob)):
            self._boxes_of(layer, site).note(entity, gob)

    def _boxes_of(self, layer: LiveLayer, site: Site) -> WallBoxes:
        if self._step != (step := self._world.steps_begun):
            self._step, self._boxes = step, {}
        if (boxes := self._boxes.get(key := (layer.place, site))) is None:
            entities = self._state.members.walls.get(key, [])
            boxes = self._boxes[key] = WallBoxes(entities, self._world.find, _SHAPE_PARTS)
        return boxes

    def _shape(self, entity: int, offset: Point = (0, 0)) -> BaseGeometry:
        shape = self._world.resource(Outlines).geometry(entity)
        return shapely.transform(shape, lambda points: points - offset) if any(offset) else shape

    def _touching(self, entity: int) -> list[int]:
        contacts = self._world.find_resource(Contacts)
        if contacts is None or not len(contacts.contact_pairs.table):
            return []
        a, b = contacts.pairs
        others = a[b == entity].tolist() + b[a == entity].tolist()
        return [other for other in others if self._world.has(other, Gob)]


def _square(layer: LiveLayer, column: int, row: int) -> tuple[float, float, int, int]:
    """The left, top, width and height of a square cell."""
    width, height, (x, y) = layer.lattice.width, layer.lattice.height, layer.style.offset
    return float(column * width + x), float(row * height + y), width, height


def _area(layer: LiveLayer, column: int, row: int, number: int) -> BaseGeometry:
    corner = layer.lattice.corners(column, row)
    return shapely.transform(layer.areas[number], lambda points: points + corner)


def _leaving(layer: LiveLayer, column: int, row: int, number: int) -> BaseGeometry:
    """What a cell's tile covers and no other of its wall does. Shapes may overhang a cell."""
    area = _area(layer, column, row, number)
    if not layer.overhang and layer.whole[number]:
        return area
    reach = 1 + math.ceil(2 * layer.overhang / min(layer.lattice.pitch))
    block, group = layer.block_of(column, row), layer.groups[number]
    steps = range(-min(reach, 64), min(reach, 64) + 1)
    cells = [(column + x, row + y) for x in steps for y in steps if x or y]
    others = [
        _area(layer, *cell, other)
        for cell in cells
        if layer.groups[other := layer.cells.at(*cell)] == group and layer.block_of(*cell) == block
    ]
    # The margin takes the slivers by which a snapped wall strays from its tiles.
    return grown(area, 4 * SNAP, join_style="mitre").difference(shapely.union_all(others))


def _pieces(area: BaseGeometry, offset: Point) -> list[Boxed]:
    """The largest first."""
    pieces = sorted((it for _, it in colliders.simple_pieces([area])), key=lambda it: -it.area)
    return [boxed(corners_of(piece, offset)) for piece in pieces]


def _polygon(shape: Boxed) -> shapely.Polygon:
    return shapely.Polygon(scene_corners(shape))
