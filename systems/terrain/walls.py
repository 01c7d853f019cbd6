"""The small walls by which Terrains collide. They are ordinary entities, so saves hold them."""

import math
from collections.abc import Iterable
from copy import copy
from itertools import zip_longest
from typing import Any, TypeAlias

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Filter, Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.components.terrain import TerrainWall
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.bodies import BodyCache, Parts
from ecs_hyperview.systems.terrain.ground import Ground, Square
from ecs_hyperview.systems.terrain.layout import TerrainLayout

MAX_WALLS = 20_000
"""The most that one Terrain may have."""
_STILL = Physics(math.inf)

Corners: TypeAlias = tuple[tuple[float, float], ...]
Plan: TypeAlias = dict[Square, list[Corners]]


class TerrainWalls:
    """Makes them, and knows whose each one is."""

    def __init__(self, world: World) -> None:
        self._world, self._owners = world, world.resource(BodyCache).owners
        self._changed = world.watch(TerrainWall)
        self._places: dict[int, tuple[int, Square]] = {}
        self._of: dict[int, dict[Square, set[int]]] = {}
        self._counts: dict[int, int] = {}

    def catch_up(self) -> None:
        """Takes note of the walls that have come or gone."""
        for wall in self._changed:
            if place := self._places.pop(wall, None):
                terrain, square = place
                del self._owners[wall]
                self._of[terrain][square].discard(wall)
                self._counts[terrain] -= 1
                if not self._of[terrain][square]:
                    del self._of[terrain][square]
                if not self._counts[terrain]:
                    del self._of[terrain], self._counts[terrain]
            if mark := self._world.find(wall, TerrainWall):
                terrain, square = self._places[wall] = mark.terrain, (mark.column, mark.row)
                self._owners[wall] = terrain
                self._of.setdefault(terrain, {}).setdefault(square, set()).add(wall)
                self._counts[terrain] = self._counts.get(terrain, 0) + 1
        self._changed.clear()

    def room(self, entity: int) -> int:
        """How many more walls it may have."""
        self.catch_up()
        return MAX_WALLS - self._counts.get(entity, 0)

    def plan(
        self, entity: int, ground: Ground, layout: TerrainLayout, squares: Iterable[Square]
    ) -> Plan:
        """The outlines that these squares need. Raises ValueError if they are too many."""
        self.catch_up()
        plan: Plan = {square: [] for square in sorted(squares)}
        own = self._of.get(entity, {})
        count = self._counts.get(entity, 0) - sum(len(own.get(square, ())) for square in plan)
        *_, left, top, across, down = layout
        for square in plan if across and down else ():
            for outline in ground.outlines(square):
                plan[square].append(
                    tuple([(left + x * across, top + y * down) for x, y in outline])
                )
            _require_few(entity, count := count + len(plan[square]))
        return plan

    def build(self, entity: int, plan: Plan) -> None:
        """Reshapes the walls that there are, before any is made or despawned."""
        world, parts = self._world, self._world.components(entity)
        # Like the others, even if the Terrain has been changed since they last followed it.
        model = self._any(entity)
        if Gob in model and Physics in model:
            gob, traits = model[Gob], _traits(model)
        else:
            gob, traits = parts[Gob], _wanted_traits(parts)
        for square, outlines in plan.items():
            wanted, spare = dict.fromkeys(outlines), []
            for wall in sorted(self._of.get(entity, {}).get(square, ())):
                points = getattr(world.find(wall, Outline), "points", None)
                if isinstance(points, tuple) and points in wanted:
                    del wanted[points]
                else:
                    spare.append(wall)
            for old, corners in zip_longest(spare, wanted):
                if corners is None:
                    world.despawn(old)
                elif old is None:
                    mark = TerrainWall(entity, column=square[0], row=square[1])
                    own = Gob(None, gob.x, gob.y, angle=gob.angle)
                    world.spawn(own, *_material(*traits), Outline(corners), mark)
                else:
                    world.add(old, Outline(corners))
        self.catch_up()

    def remove(self, entity: int) -> None:
        self.catch_up()
        for wall in self._all(entity):
            self._world.despawn(wall)
        self.catch_up()

    def owners(self) -> list[int]:
        return sorted(self._of)

    def squares(self, entity: int) -> list[Square]:
        self.catch_up()
        return list(self._of.get(entity, ()))

    def follow(self, entity: int) -> None:
        """Gives the walls their Terrain's material, and its place at the end of this step."""
        if entity not in self._of:
            return
        world, parts = self._world, self._world.components(entity)
        gob, physics = parts[Gob], parts.get(Physics)
        pose = gob.x, gob.y, gob.angle
        if physics and physics.motion and Spline not in parts:
            pose = gob.x + physics.vx, gob.y + physics.vy, gob.angle + physics.spin
        first = self._any(entity)
        if Gob in first and (first[Gob].x, first[Gob].y, first[Gob].angle) != pose:
            for wall in self._all(entity):
                if own := world.find(wall, Gob):
                    own.x, own.y, own.angle = pose
        if Physics in first and _traits(first) != (wanted := _wanted_traits(parts)):
            for wall in self._all(entity):
                world.remove(wall, Filter)
                world.add(wall, *_material(*wanted))

    def _any(self, entity: int) -> Parts:
        """The components of one of its walls. They all lie alike."""
        squares = self._of.get(entity)
        return self._world.components(min(next(iter(squares.values())))) if squares else {}

    def _all(self, entity: int) -> list[int]:
        return sorted(wall for walls in self._of.get(entity, {}).values() for wall in walls)


def _require_few(entity: int, count: int) -> None:
    if count > MAX_WALLS:
        raise ValueError(
            f"entity {entity}: its Terrain would need more than {MAX_WALLS:,} walls; "
            "take the specks and dithering out of the picture's alpha"
        )


def _traits(parts: Parts) -> tuple[Any, ...]:
    physics = parts[Physics]
    return (
        physics.restitution,
        physics.friction,
        physics.response,
        physics.motion,
        parts.get(Filter),
    )


def _wanted_traits(terrain: Parts) -> tuple[Any, ...]:
    """With Physics, a Terrain's walls have their speed measured, and push what they meet."""
    given = terrain.get(Physics, _STILL)
    return given.restitution, given.friction, given.response, given is _STILL, terrain.get(Filter)


def _material(
    restitution: float, friction: float | None, response: Any, motion: bool, group: Filter | None
) -> list[object]:
    physics = Physics(
        math.inf, restitution=restitution, friction=friction, response=response, motion=motion
    )
    return [physics, copy(group)] if group else [physics]
