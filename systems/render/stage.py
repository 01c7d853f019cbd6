"""Collects a world's quads for a frame, and hands them to whoever asked for one."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeAlias

from ecs_hyperview.components.rules import Point
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Frame, Viewpoint, project
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render.gobs import GobTable
from ecs_hyperview.systems.render.interpolation import LONGEST_SHARE, Aim, AimInterpolation

Source: TypeAlias = Callable[[World, Viewpoint], Iterable[Quads]]


class Stage:
    """A world resource that knows what there is to draw. It holds no game state."""

    def __init__(self, world: World) -> None:
        self.gobs = GobTable(world)
        self._camera = AimInterpolation()
        self._sources: list[Source] = []
        self._scale, self._fraction = 1.0, 1.0
        self._paint: Callable[[Frame], object] | None = None

    def add_source(self, source: Source) -> None:
        """Draws the quads of `source(world, view)` in every frame. Only the first call counts."""
        if source not in self._sources:
            self._sources.append(source)

    def show(
        self, world: World, paint: Callable[[Frame], object], scale: float, fraction: float
    ) -> None:
        """Runs the world's per-frame systems. What they `render` goes to `paint`."""
        before = self._paint, self._scale, self._fraction
        self._paint, self._scale, self._fraction = paint, scale, min(max(fraction, 0.0), 1.0)
        try:
            world.draw()
        finally:
            self._paint, self._scale, self._fraction = before

    def render(self, world: World) -> None:
        """Makes a frame. Outside `show` there is no target, so it is only checked."""
        self.gobs.update()
        view = self.view(world)
        parts = [quads for source in self._sources for quads in source(world, view) if len(quads)]
        frame = project(Quads.join(parts), view)
        if self._paint is not None:
            self._paint(frame)

    def view(self, world: World) -> Viewpoint:
        """The camera for the frame that is being drawn, or else as it is now."""
        camera = world.resource(Camera)
        x, y, zoom, _ = self._camera.blend(_aim(camera), world.steps, self._fraction)
        size, center = world.resource(Settings).size, camera.center(x, y, zoom)
        view = Viewpoint(size, *center, zoom, self._scale, self._fraction, camera.pixel_art)
        return view if camera.target is None else self.steadied(view, camera.target, camera.offset)

    def steadied(self, view: Viewpoint, target: int, offset: Point = (0, 0)) -> Viewpoint:
        """The view that moves on by a pixel just when the corner of the followed picture does."""
        poses = self.gobs.poses(view, [target], math.inf)
        if poses is None:
            return view
        corner = -poses.anchor[0] * (poses.width[0], poses.height[0]) - offset
        x, y = ((corner * view.zoom * view.scale + 0.5) % 1 - 0.5).tolist()
        return replace(view, lead=(x, y))

    def remember(self, world: World) -> None:
        """Notes where every Gob and the camera are, for the frames after the coming step."""
        camera = world.resource(Camera)
        longest = min(world.resource(Settings).size) / camera.zoom * LONGEST_SHARE
        self.gobs.remember(longest)
        self._camera.remember(_aim(camera), world.steps, longest)

    def forget(self) -> None:
        """Draws everything where it is now, until the next `remember`."""
        self.gobs.interpolation.clear()
        self._camera.clear()


def _aim(camera: Camera) -> Aim:
    return camera.x, camera.y, camera.zoom, 0.0
