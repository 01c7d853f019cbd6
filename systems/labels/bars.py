"""The quads of Bar components."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hit_points import HitPoints
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.pictures import WHITE
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import PLAIN
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.quads.gauges import BAR_COLUMNS, BAR_REACH, place_bars, read_bars
from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.render import Mirror, Stage, id_array, rows_among


class BarRows:
    """Each Bar as a row of numbers, read again after a write to it or to its HitPoints.

    A world resource that holds no game state.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self.mirror = Mirror(world, world.table(Bar, Gob), BAR_COLUMNS, ())
        self._health = world.changes(HitPoints, "points", "maximum")
        self._stale: list[int] = []
        self._frame = -1

    def update(self, frame: int) -> None:
        """Once for each frame, however many Views it has."""
        if frame == self._frame:
            return
        world, mirror = self._world, self.mirror
        # Kept until they have been read, since a bad value may raise first.
        self._stale += self._health.take()
        mirror.update(self._read)
        if self._stale:
            self._read(rows_among(mirror.entities, self._stale)[0])
            self._stale = []
        bound = {}
        for entity, function in world.resource(Bindings).of_kind(Bar):
            if (row := mirror.table.find(entity)) is not None:
                self._stale.append(entity)
                bound[row] = replace(world.get(entity, Bar), value=function())
                check(entity, bound[row])
        if bound:
            self._read(id_array(list(bound)), bound)
        self._frame = frame

    def _read(self, rows: Ints, bars: Any = None) -> None:
        mirror = self.mirror
        bars = bars or mirror.table.columns[0]
        read_bars(mirror.data, mirror.entities, bars, rows, self._world.find, HitPoints, rgba)


def bar_quads(world: World, view: Viewpoint) -> Iterator[Quads]:
    """A source of the stage."""
    if not world.table(Bar, Gob).entities:
        return
    known = world.find_resource(BarRows) or world.add_resource(BarRows(world))
    stage, mirror = world.resource(Stage), known.mirror
    known.update(stage.frames)
    if poses := stage.gobs.poses(view, mirror.entities, mirror.data[:, BAR_REACH]):
        yield Quads.of(place_bars(*poses.tables, mirror.data), (WHITE,), (PLAIN,))
