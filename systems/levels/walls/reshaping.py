"""Changes the walls at one cell, and leaves the rest of them to the entities that have them.

No wall is made anew from the cells: a body would meet the new entity with a second Collided.
"""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from operator import itemgetter

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.maps.pose import Point, turn
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.tiles import WallPieces
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry import colliders
from ecs_hyperview.geometry.colliders import LEAST_AREA, SNAP, corners_of
from ecs_hyperview.geometry.offsetting import grown
from ecs_hyperview.kernel.tiles.lookup import is_bare, surrounds, walls_near
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.collision import Contacts
from ecs_hyperview.systems.levels.layer import LiveLayer
from ecs_hyperview.systems.levels.members import Member, Members
from ecs_hyperview.systems.levels.walls.boxes import box_around
from ecs_hyperview.systems.levels.walls.merging import Site, tracer_for

_NEAR = 2.0
"""Pixels. A piece of a wall this near to a body that touches the wall stays with its entity."""


class Reshaper:
    """Edits the walls of one layer. Its shapes are in pixels from the layer's offset."""

    def __init__(
        self,
        world: World,
        layer: LiveLayer,
        members: Members,
        spawn_wall: Callable[[LiveLayer, Site, tuple[Point, ...]], object],
    ) -> None:
        self._world, self._layer, self._members = world, layer, members
        self._spawn_wall = spawn_wall

    def change(self, column: int, row: int, old: int, new: int) -> None:
        """Gives the walls a cell's new number in place of its old one."""
        layer = self._layer
        before, after = layer.groups[old], layer.groups[new]
        if before == after and (not before or layer.areas[old].equals(layer.areas[new])):
            return
        across, down = layer.block_of(column, row)
        is_square = before and layer.whole[old] and not layer.overhang
        if is_square and not after and self._dig(Site(down, across, before), column, row):
            return
        nothing = layer.areas[0]
        minus = self._leaving(column, row, old) if before else nothing
        plus = colliders.snapped(self._area(column, row, new)) if after else nothing
        # The new wall comes first, since the game's function may refuse it.
        if after:
            self._apply(Site(down, across, after), minus if before == after else nothing, plus)
        if before and before != after:
            self._apply(Site(down, across, before), minus, nothing)

    def _dig(self, site: Site, column: int, row: int) -> bool:
        """Takes a square out of walls of whole squares, without shapely. Returns whether it did."""
        world, lattice, offset = self._world, self._layer.lattice, self._layer.style.offset
        x, y = float(column * lattice.width + offset[0]), float(row * lattice.height + offset[1])
        middle_x, middle_y = x + lattice.width / 2, y + lattice.height / 2
        tracer, dug = tracer_for(lattice.width, lattice.height), []
        for entity, gob in self._near(site, middle_x, middle_y, middle_x, middle_y):
            outline = world.find(entity, Outline)
            if not (outline and outline.points and is_bare(gob)) or world.has(entity, WallPieces):
                return False
            left = gob.x - gob.anchor[0] * (gob.width or 0)
            top = gob.y - gob.anchor[1] * (gob.height or 0)
            if not surrounds(outline.points, middle_x - left, middle_y - top):
                continue
            pieces = tracer.dig(outline.points, float(left), float(top), x, y)
            if pieces is None or (len(pieces) > 1 and self._touching(entity)):
                return False
            dug.append((entity, gob, sorted(pieces, key=itemgetter(1), reverse=True)))
        for entity, gob, pieces in dug:
            for _, _, points in pieces[1:]:
                self._spawn_twin(entity, site, points)
            if pieces:
                world.add(entity, _fit(gob, pieces[0][2]))
            else:
                self._remove(entity)
        return True

    def _remove(self, entity: int) -> None:
        self._members.remove_wall(entity)
        self._world.despawn(entity)

    def _spawn_twin(self, entity: int, site: Site, points: tuple[Point, ...]) -> None:
        """Makes a wall of a piece of another, with copies of that one's components."""
        parts = self._world.components(entity)
        rest = (copy(part) for kind, part in parts.items() if kind not in _SHAPE_PARTS)
        twin = self._world.spawn(*box_around(points, parts[Gob].z), *rest)
        self._members.add(twin, Member(self._layer.place, site=site))

    def _near(
        self, site: Site, left: float, top: float, right: float, bottom: float
    ) -> list[tuple[int, Gob]]:
        """The living walls of a site that may reach a box of the scene."""
        entities = self._members.walls.get((self._layer.place, site), [])
        return walls_near(entities, self._world.find, Gob, left, top, right, bottom)

    def _area(self, column: int, row: int, number: int) -> BaseGeometry:
        corner = self._layer.lattice.corners(column, row)
        return shapely.transform(self._layer.areas[number], lambda points: points + corner)

    def _leaving(self, column: int, row: int, number: int) -> BaseGeometry:
        """What a cell's tile covers and no other of its wall does. Shapes may overhang a cell."""
        layer, area = self._layer, self._area(column, row, number)
        if not layer.overhang and layer.whole[number]:
            return area
        reach = 1 + math.ceil(2 * layer.overhang / min(layer.lattice.pitch))
        block, group = layer.block_of(column, row), layer.groups[number]
        steps = range(-min(reach, 64), min(reach, 64) + 1)
        cells = [(column + x, row + y) for x in steps for y in steps if x or y]
        others = [
            self._area(*cell, other)
            for cell in cells
            if layer.groups[other := layer.cells.at(*cell)] == group
            and layer.block_of(*cell) == block
        ]
        # The margin takes the slivers by which a snapped wall strays from its tiles.
        return grown(area, 4 * SNAP, join_style="mitre").difference(shapely.union_all(others))

    def _apply(self, site: Site, minus: BaseGeometry, plus: BaseGeometry) -> None:
        old = self._walls_by(site, shapely.total_bounds([minus, plus]).tolist())
        new: dict[int, BaseGeometry] = {}
        for entity, shape in old.items():
            if shape.intersection(minus).area > LEAST_AREA:
                new[entity] = shape.difference(minus)
        if not plus.is_empty:
            joined = [e for e, it in old.items() if e in new or it.intersection(plus).length > 0]
            if joined:
                new |= self._joined({e: new.get(e, old[e]) for e in joined}, plus)
            else:
                for _, piece in colliders.simple_pieces([plus]):
                    self._spawn_wall(self._layer, site, corners_of(piece, self._layer.style.offset))
        for entity, shape in sorted(new.items()):
            self._settle(entity, site, shape)

    def _joined(
        self, walls: dict[int, BaseGeometry], plus: BaseGeometry
    ) -> dict[int, BaseGeometry]:
        """Adds to one of these walls, which also takes in any that nothing touches and that fit."""
        idle = {entity for entity in walls if len(walls) == 1 or not self._touching(entity)}
        host, *others = sorted(walls, key=lambda entity: (entity in idle, entity))
        changed = {host: walls[host].union(plus)}
        for entity in filter(idle.__contains__, others):
            both = changed[host].union(walls[entity])
            if len(list(colliders.simple_pieces([both]))) == 1:
                changed |= {host: both, entity: shapely.Polygon()}
        return changed

    def _settle(self, entity: int, site: Site, shape: BaseGeometry) -> None:
        """Gives a wall its shape. Pieces that it need not keep become walls of their own."""
        pieces = [piece for _, piece in colliders.simple_pieces([colliders.snapped(shape)])]
        if not pieces:
            self._remove(entity)
            return
        kept = [True]
        if len(pieces) > 1:
            bodies = np.array([self._shape(other) for other in self._touching(entity)], object)
            kept = [bool(shapely.dwithin(bodies, piece, _NEAR).any()) for piece in pieces]
            kept[int(np.argmax(shapely.area(pieces)))] |= not any(kept)
        for piece in (piece for piece, stays in zip(pieces, kept, strict=True) if not stays):
            self._spawn_twin(entity, site, corners_of(piece, self._layer.style.offset))
        self._give(entity, [piece for piece, stays in zip(pieces, kept, strict=True) if stays])

    def _give(self, entity: int, pieces: list[shapely.Polygon]) -> None:
        world, gob = self._world, self._world.get(entity, Gob)
        if len(pieces) > 1:
            pieces = colliders.without_holes(shapely.union_all(pieces))
        polygons = [corners_of(piece, self._layer.style.offset) for piece in pieces]
        if len(polygons) == 1 and is_bare(gob):
            world.remove(entity, WallPieces)
            world.add(entity, _fit(gob, polygons[0]))
        else:
            if is_bare(gob):
                _fit(gob, tuple(point for polygon in polygons for point in polygon))
            around = ([(x - gob.x, y - gob.y) for x, y in polygon] for polygon in polygons)
            own = tuple(tuple(turn(points, -gob.degrees, (0, 0))) for points in around)
            world.add(entity, WallPieces(own), replace(world.find(entity, Outline) or Outline()))

    def _walls_by(self, site: Site, bounds: list[float]) -> dict[int, BaseGeometry]:
        """The shapes of the living walls of a site that may reach a box."""
        left, top, right, bottom = np.add(bounds, self._layer.style.offset * 2).tolist()
        near = self._near(site, left - _NEAR, top - _NEAR, right + _NEAR, bottom + _NEAR)
        return {entity: colliders.snapped(self._shape(entity)) for entity, _ in near}

    def _shape(self, entity: int) -> BaseGeometry:
        shape = self._world.resource(Outlines).geometry(entity)
        offset = self._layer.style.offset
        return shapely.transform(shape, lambda points: points - offset) if any(offset) else shape

    def _touching(self, entity: int) -> list[int]:
        if (contacts := self._world.find_resource(Contacts)) is None:
            return []
        a, b = contacts.pairs
        others = np.append(a[b == entity], b[a == entity]).tolist()
        return [other for other in others if self._world.has(other, Gob)]


_SHAPE_PARTS = (Gob, Outline, WallPieces)


def _fit(gob: Gob, points: tuple[Point, ...]) -> Outline:
    """Makes a Gob's box hold points, and returns their Outline.

    Its centre stays, since what rides on a wall would follow that.
    """
    xs, ys = zip(*points, strict=True)
    gob.width = 2 * max(max(xs) - gob.x, gob.x - min(xs))
    gob.height = 2 * max(max(ys) - gob.y, gob.y - min(ys))
    gob.anchor = 0.5, 0.5
    left, top = gob.x - gob.width / 2, gob.y - gob.height / 2
    return Outline(tuple([(x - left, y - top) for x, y in points]))
