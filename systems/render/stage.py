"""Collects a world's quads for a frame, and hands them to whoever asked for one."""

import functools
import math
from bisect import insort, insort_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np

from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.screen_effects import ShaderEffect
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.stills import Stills
from ecs_hyperview.graphics.view import Frame, Viewpoint
from ecs_hyperview.kernel.quads.joining import join_quads
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render.gobs import GobTable
from ecs_hyperview.systems.render.interpolation import LONGEST_SHARE, Aim, AimInterpolation

Source: TypeAlias = Callable[[World, Viewpoint], Iterable[Quads]]
QuadFilter: TypeAlias = Callable[[World, Viewpoint, Quads], Quads]
Aims: TypeAlias = Callable[[World], Mapping[Any, Aim]]

KEPT_HEAP_BYTES = 32 << 20

_NOBODY: Ints = np.empty(0, np.int64)


class Stage:
    """A world resource that knows what there is to draw. It holds no game state."""

    def __init__(self, world: World) -> None:
        self._world, self._on_unuse = world, world.on_unuse
        self.gobs = GobTable(world)
        self.self_drawn: list[type] = []
        """A Gob with one of these components is drawn by that feature's source, not as a sprite."""
        self.replaced: list[int] = []
        """In order, the entities whose picture and Text an `under` source has drawn."""
        self._stills = Stills()
        self.frames = 0
        """How many have been made."""
        self.camera_offset = 0j
        """How far from its place the camera is drawn, while a correction is smoothed."""
        self.warned_of_shaders = False
        self._cameras: dict[int | None, AimInterpolation] = {}
        self._aims: list[Aims] = [lambda world: {None: _aim(world.resource(Camera))}]
        self._margins: list[Callable[[], float]] = []
        self._sources: list[tuple[float, Source]] = []
        self._filters: list[tuple[tuple[int, float], QuadFilter]] = []
        """These and the sources are sorted by what stands beside each."""
        self._scale, self._fraction, self._opaque = 1.0, 1.0, True
        self._paint: Callable[[Frame], object] | None = None

    def add_source(self, source: Source, *, under: bool = False) -> None:
        """Draws the quads of `source(world, view)` in every frame. Only the first call counts.

        With `under`, they lie under the picture of their own entity, and not over it.
        """
        if not any(source == known for _, known in self._sources):
            rank = self._world.rank
            entry = (-rank - 1 if under else rank, source)
            (insort_left if under else insort)(self._sources, entry, key=itemgetter(0))
            self._on_unuse(lambda: self._sources.remove(entry))

    def add_filter(self, function: QuadFilter, *, order: int = 0) -> None:
        """Passes a frame's quads through `function(world, view, quads)`, lower orders first."""
        if not any((order, function) == (key[0], known) for key, known in self._filters):
            entry = ((order, self._world.rank), function)
            insort(self._filters, entry, key=itemgetter(0))
            self._on_unuse(lambda: self._filters.remove(entry))

    def add_margin(self, margin: Callable[[], float]) -> None:
        """For a filter that enlarges quads: sources also give those within `margin()` pixels."""
        self._margins.append(margin)
        self._on_unuse(lambda: self._margins.remove(margin))

    def add_aims(self, aims: Aims) -> None:
        """`aims(world)` gives other cameras, by entity, to be blended between steps."""
        self._aims.append(aims)
        self._on_unuse(lambda: self._aims.remove(aims))

    def blended(self, world: World, entity: int | None, aim: Aim) -> Aim:
        """An entity's aim, or the camera's, at the moment that is being drawn."""
        known = self._cameras.get(entity)
        return aim if known is None else known.blend(aim, world.steps, self._fraction)

    @property
    def showing(self) -> bool:
        """Whether the per-frame systems are running, for a window or a screenshot."""
        return self._paint is not None

    def show(
        self,
        world: World,
        paint: Callable[[Frame], object],
        scale: float,
        fraction: float,
        opaque: bool,
    ) -> None:
        """Runs the world's per-frame systems. What they `render` goes to `paint`.

        `opaque` says that it will lie on the world's own background.
        """
        before = self._paint, self._scale, self._fraction, self._opaque
        self._paint, self._scale, self._opaque = paint, scale, opaque
        frozen = self.gobs.interpolation.stood_still(world.steps)
        self._fraction = 1.0 if frozen else min(max(fraction, 0.0), 1.0)
        try:
            world.draw()
        finally:
            self._paint, self._scale, self._fraction, self._opaque = before

    def render(self, world: World) -> None:
        """Makes a frame. Outside `show` there is no target, so it is only checked."""
        _keep_heap()
        try:
            self.gobs.update()
            view = self.view(world)
            frame = self._stills.project(self.gather(world, view), view)
        finally:
            self.frames += 1
        if self._paint is not None:
            self._paint(frame)

    def gather(self, world: World, view: Viewpoint, without: Ints = _NOBODY) -> Quads:
        """The quads of every source, through every filter. A View shows only its layers.

        The sources are spared the Gobs that are in no layer of the view, and those `without`.
        """
        margin = max([each() for each in self._margins], default=0.0)
        wide = replace(view, margin=margin) if margin else view
        if world.resource(Camera).effects:
            world.prepare_for(ShaderEffect)
        sources = self._sources.copy()  # One of them may bring in a plugin.
        before, self.gobs.narrowed = self.gobs.narrowed, (view.layers, without)
        try:
            parts = [quads for _, source in sources for quads in source(world, wide)]
        finally:
            self.gobs.narrowed = before
        quads = Quads.of(*join_quads(parts, view.inset is not None, view.layers))
        for _, function in self._filters.copy():
            quads = function(world, view, quads)
        return quads

    def view(self, world: World) -> Viewpoint:
        """The camera for the frame that is being drawn, or else as it is now."""
        camera, settings = world.resource(Camera), world.resource(Settings)
        x, y, zoom, angle = self.blended(world, None, _aim(camera))
        if self.showing and self._fraction < 1:
            x, y = x + self.camera_offset.real, y + self.camera_offset.imag
        view = Viewpoint(
            settings.size,
            *camera.center(x, y, zoom),
            zoom,
            self._scale,
            self._fraction,
            camera.pixel_art,
            angle,
            background=(*settings.background, 255) if self._opaque else None,
            seconds=(world.steps + world.paused_steps + self._fraction) * world.step_seconds,
        )
        return view if camera.target is None else self.steadied(view, camera.target, camera.offset)

    def steadied(self, view: Viewpoint, target: int, offset: Point = (0, 0)) -> Viewpoint:
        """The view that moves on by a pixel just when the corner of the followed picture does."""
        poses = self.gobs.poses(view, [target], math.inf, copies=False)
        if poses is None:
            return view
        corner = complex(*(-poses.anchor[0] * (poses.width[0], poses.height[0]) - offset))
        lead = corner * view.turn * view.scale
        return replace(view, lead=((lead.real + 0.5) % 1 - 0.5, (lead.imag + 0.5) % 1 - 0.5))

    def remember(self, world: World) -> None:
        """Notes where every Gob and the camera are, for the frames after the coming step."""
        longest = min(world.resource(Settings).size) * LONGEST_SHARE
        self.gobs.remember(longest / world.resource(Camera).zoom)
        before, self._cameras = self._cameras, {}
        for aims in self._aims:
            for entity, aim in aims(world).items():
                known = self._cameras[entity] = before.get(entity) or AimInterpolation()
                known.remember(aim, world.steps, longest / aim[2])

    def forget(self) -> None:
        """Draws everything where it is now, until the next `remember`."""
        self.gobs.interpolation.clear()
        self._cameras.clear()


@functools.cache
def _keep_heap() -> None:
    """Stops glibc from returning a frame's arrays to the system, only to fault them in again.

    It keeps up to twice the largest block that it has ever freed. This one is never touched.
    """
    np.empty(KEPT_HEAP_BYTES // 2, np.uint8)


def _aim(camera: Camera) -> Aim:
    return camera.x, camera.y, camera.zoom, camera.angle
