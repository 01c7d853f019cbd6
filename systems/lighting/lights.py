"""Draws the lights in view into a surface, by which all that is lit is then multiplied."""

import math
from dataclasses import replace

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.light import Light, Lighting, Occluder
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.records import check_record
from ecs_hyperview.components.view import View
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints, longs
from ecs_hyperview.graphics.pictures import WHITE, Figures, Formula, Surface
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import PLAIN, Style
from ecs_hyperview.graphics.view import Viewpoint, project
from ecs_hyperview.kernel.quads.shadows import PADDING, SPREAD, cast_shadows
from ecs_hyperview.systems import bodies, render
from ecs_hyperview.systems.lighting.casters import Casters
from ecs_hyperview.systems.render import Mirror, Stage

RADIUS, INTENSITY, CONE, SOFTNESS, SHADOWS, COLOR = range(6)

MOST_RAYS = 1024
"""On each side of a light's square. It makes the hardest shadow."""

LEAST_SOFTNESS = 4 * SPREAD / MOST_RAYS

_ADDED = Style("add")


@declare(Light, Lighting, Occluder)
def install(world: World) -> None:
    """While the world has the Lighting resource, Lights shine and Occluders cast shadows."""
    world.use(render.install)
    world.use(bodies.install)
    world.add_resource(Casters(world))
    world.resource(Stage).add_filter(_Lights(world), order=100)


class _Lights:
    """A filter of the stage."""

    def __init__(self, world: World) -> None:
        numbers = ("radius", "intensity", "cone", "softness")
        self._mirror = Mirror(world, world.table(Light, Gob), COLOR + 4, numbers)

    def __call__(self, world: World, view: Viewpoint, quads: Quads) -> Quads:
        lighting = world.find_resource(Lighting)
        if lighting is None or (view.inset is not None and not world.get(view.inset, View).lit):
            return quads
        check_record(lighting)
        width, height = (math.ceil(side * lighting.detail) for side in view.pixels)
        ambient = tuple(channel / 255 for channel in rgba(lighting.ambient))
        frame = project(self._shine(world, view, lighting.detail), view)
        light = Surface(frame, (width, height), ambient, is_light=True)
        if view.background is not None and view.background[3] == 255:
            quads = Quads.join([_backdrop(view), quads])
        unlit = [PLAIN, *quads.styles]
        # What multiplies takes its light from what lies behind, and would be darkened twice.
        lit = [
            replace(style, light=light) if style.lit and style.blend != "multiply" else style
            for style in unlit
        ]
        quads = quads.copy()
        quads.style += 1 + len(unlit) * ~quads.hud
        quads.styles = [*unlit, *lit]
        return quads

    def _convert(self, rows: Ints) -> None:
        lights = [self._mirror.table.columns[0][row] for row in rows]
        self._mirror.data[rows, SHADOWS:] = [(bool(it.shadows), *rgba(it.color)) for it in lights]

    def _shine(self, world: World, view: Viewpoint, detail: float) -> Quads:
        """A quad for each light that reaches the view."""
        mirror = self._mirror
        mirror.update(self._convert)
        poses = world.resource(Stage).gobs.poses(view, mirror.entities, mirror.data[:, RADIUS])
        if poses is None:
            return Quads.join([])
        shines = (mirror.data[poses.rows, : CONE + 1] > 0).all(axis=1)
        rows = np.flatnonzero(poses.visible & ~poses.hud & shines)
        looks, angle = mirror.data[poses.rows[rows]], poses.angle[rows]
        lights = np.column_stack([poses.x[rows], poses.y[rows], looks[:, RADIUS]])
        softness = looks[:, SOFTNESS].clip(LEAST_SOFTNESS, 4 * SPREAD / PADDING)
        rays = (np.rint(4 * SPREAD / softness) * looks[:, SHADOWS]).astype(np.int64)
        reaches, firsts = _shadows(world, view, lights, rays, poses.entity[rows])
        radius = lights[:, 2:]
        quads = Quads.build(
            [Figures(Formula.LIGHT, reaches.reshape(-1, 4))],
            0,
            lights[:, :2] - radius,
            radius * (2, 0),
            radius * (0, 2),
            tint=looks[:, COLOR:],
        )
        beam = looks[:, INTENSITY], np.cos(angle), np.sin(angle), looks[:, CONE] / 2
        texels = np.minimum(radius * view.zoom * view.scale * detail, 1e6)
        quads.extra = np.column_stack([*beam, firsts // 4, rays * (firsts >= 0), softness, texels])
        return quads.styled(_ADDED)


def _shadows(
    world: World, view: Viewpoint, lights: Floats, rays: Ints, owners: Ints
) -> tuple[Floats, Ints]:
    if not rays.any():
        return np.empty(0), np.full(len(rays), -1)
    # What shades the view lies within a light's reach, and between that light and the view.
    places, radius = lights[rays > 0, :2], lights[rays > 0, 2:]
    low = np.maximum(places - radius, np.minimum(places, view.rect[:2])).min(axis=0)
    high = np.minimum(places + radius, np.maximum(places, view.rect[2:])).max(axis=0)
    casters, entities, starts, edges = world.resource(Casters).near(
        view, (low[0], low[1], high[0], high[1])
    )
    return cast_shadows(lights, longs(rays), longs(owners), casters, entities, longs(starts), edges)


def _backdrop(view: Viewpoint) -> Quads:
    """The background as a quad, so that it is lit too."""
    left, top, right, bottom = view.rect
    across, down = (right - left, 0), (0, bottom - top)
    return Quads.build(
        [WHITE], 0, (left, top), across, down, z=-math.inf, tint=view.background or ()
    )
