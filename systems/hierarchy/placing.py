"""Where a rider or an orbiter is, and what else it takes from its parent."""

from collections.abc import Iterable

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.parent import Orbit, Parent
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.transform import depth_scale
from ecs_hyperview.systems.bodies import Outlines

Link = Parent | Orbit
Attachment = tuple[int, Link, Gob, Gob, Perspective | None]
"""An entity, its link, its Gob, and its parent's Gob and Perspective."""


def settle(world: World, attachments: Iterable[Attachment]) -> None:
    """Puts each in its place on its parent."""
    for _, link, gob, parent, perspective in attachments:
        if isinstance(link, Parent):
            _ride(world, link, gob, parent, perspective)
            _inherit(link, gob, parent)
        else:
            below = link.radius * hvmath.sin(link.phase)
            gob.x = parent.x + link.radius * hvmath.cos(link.phase)
            gob.y = parent.y + below * hvmath.cos(link.tilt)
            if link.tilt:
                gob.z = parent.z + below * hvmath.sin(link.tilt)


def _ride(world: World, link: Parent, gob: Gob, parent: Gob, depth: Perspective | None) -> None:
    x, y, angle, scale = link.x, link.y, link.angle, parent.scale
    if link.flips:
        x, y, angle = _mirrored(world, link, parent)
        gob.flip_x, gob.flip_y = parent.flip_x, parent.flip_y
    if depth is not None:
        scale *= float(depth_scale(parent.z, depth.distance))
    cos, sin = hvmath.cos(parent.angle) * scale, hvmath.sin(parent.angle) * scale
    gob.x = parent.x + x * cos - y * sin
    gob.y = parent.y + x * sin + y * cos
    gob.angle = parent.angle + angle
    if link.flips and (gob.flip_x or gob.flip_y):
        # A picture flips within its rectangle, so one that is not anchored at its middle moves too.
        across, down = world.resource(Outlines).to_middle(gob)
        scale = gob.scale if link.scale is None else parent.scale * link.scale
        x, y = -2 * scale * across * bool(gob.flip_x), -2 * scale * down * bool(gob.flip_y)
        gob.x += x * hvmath.cos(gob.angle) - y * hvmath.sin(gob.angle)
        gob.y += x * hvmath.sin(gob.angle) + y * hvmath.cos(gob.angle)


def _mirrored(world: World, link: Parent, parent: Gob) -> tuple[float, float, float]:
    """The link's offset and angle, mirrored about the middle of the parent as its picture is."""
    x, y, angle = link.x, link.y, link.angle
    if parent.flip_x or parent.flip_y:
        across, down = world.resource(Outlines).to_middle(parent)
        if parent.flip_x:
            x, angle = 2 * across - x, -angle
        if parent.flip_y:
            y, angle = 2 * down - y, -angle
    return x, y, angle


def _inherit(link: Parent, gob: Gob, parent: Gob) -> None:
    if link.z is not None:
        gob.z = parent.z + link.z
    if link.scale is not None:
        gob.scale = parent.scale * link.scale
    if link.opacity is not None:
        gob.opacity = parent.opacity * link.opacity
    if link.visible is not None:
        gob.visible = bool(link.visible and parent.visible)
