"""The overlay's lines in the scene: outlines, velocities and contacts."""

from collections.abc import Iterable, Iterator

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics, Response
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.view import View
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Vectors
from ecs_hyperview.geometry.shapes import edges_of
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import Style
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.bodies import Outlines, Parts, asks_for_contacts
from ecs_hyperview.systems.collision import Contacts
from ecs_hyperview.systems.render import Poses

PHYSICAL = (0, 255, 0)
SENSOR = (0, 200, 255)
VELOCITY = (255, 255, 0)
CONTACT = (255, 0, 0)
CHOSEN = (255, 0, 255)

MARK_Z = 1e31
"""Above every Gob, whose z is at most 1e30."""

VELOCITY_STEPS = 10
"""A velocity's line ends where the body would be after this many steps."""

NORMAL_PIXELS = 12.0
DOT_PIXELS = 5.0


def marks(
    world: World,
    view: Viewpoint,
    poses: Poses | None,
    chosen: int | None,
    with_contacts: bool = True,
) -> Iterator[Quads]:
    """Lines that are one pixel wide at any zoom.

    They lie over the HUD, unless there are Views: then each shows its own, and hides the camera's.
    """
    hud = not world.table(Gob, View).entities

    def strokes(segments: list[Vectors], color: tuple[int, ...], width: float = 1) -> Quads:
        ends = np.concatenate([np.zeros((0, 2), complex), *segments])
        if hud:
            ends = (ends - complex(view.x, view.y)) * view.turn + complex(*view.size) / 2
        else:
            width /= view.zoom
        lines = Quads.lines(_xy(ends[:, 0]), _xy(ends[:, 1]), width, tint=color, z=MARK_Z, hud=hud)
        return lines.styled(Style(lit=False))

    groups: dict[tuple[int, ...], list[Vectors]] = {PHYSICAL: [], SENSOR: [], CHOSEN: []}
    velocities, sources = [], world.resource(Outlines).sources
    for entity, place, turn in _in_scene(poses):
        parts = world.components(entity)
        for kind in (Outline, Physics):
            check(entity, parts.get(kind))
        if color := CHOSEN if entity == chosen else _color(parts, sources):
            groups[color].append(place + turn * _outline(world, parts))
        if (physics := parts.get(Physics)) and (physics.vx or physics.vy):
            velocities.append((place, place + complex(physics.vx, physics.vy) * VELOCITY_STEPS))
    for color, segments in groups.items():
        yield strokes(segments, color)
    yield strokes([np.array(velocities).reshape(-1, 2)], VELOCITY)
    if not with_contacts:
        return
    contacts = world.resource(Contacts)
    point, normal = contacts.point[:, None], contacts.normal[:, None] / view.zoom
    yield strokes([point + normal * (0, NORMAL_PIXELS)], CONTACT)
    yield strokes([point + normal * (-DOT_PIXELS / 2, DOT_PIXELS / 2)], CONTACT, DOT_PIXELS)


def _in_scene(poses: Poses | None) -> Iterator[tuple[int, complex, complex]]:
    if poses is not None:
        rows = ~poses.hud
        places, turns = (poses.x + 1j * poses.y)[rows], np.exp(1j * poses.angle[rows])
        yield from zip(poses.entity[rows].tolist(), places.tolist(), turns.tolist(), strict=True)


def _color(parts: Parts, sources: Iterable[type]) -> tuple[int, ...] | None:
    """None for an entity that takes no part in collisions."""
    physics = parts.get(Physics)
    if physics and physics.mass > 0 and physics.response is not Response.NONE:
        return PHYSICAL
    return SENSOR if asks_for_contacts(parts) or not parts.keys().isdisjoint(sources) else None


def _outline(world: World, parts: Parts) -> Vectors:
    """(n, 2) ends of the edges on the unturned Gob, as `x + y * 1j` from its anchor."""
    if parts[Gob].image is not None and not world.resource(Assets).ready(parts[Gob].image):
        return np.zeros((0, 2), complex)
    shape, left, top, across, down = world.resource(Outlines).fit(parts)
    edges = edges_of(shape)
    return left + edges[:, ::2] * across + 1j * (top + edges[:, 1::2] * down)


def _xy(points: Vectors) -> Floats:
    return np.stack([points.real, points.imag], axis=1)
