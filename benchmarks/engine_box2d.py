"""The benchmark scenes on bare Box2D: convex shapes, and no sprites to keep in step."""

from collections.abc import Callable

import layout
import pyb2d3

METRES = 1 / 32
"""In one pixel."""
SUBSTEPS = 4
"""Box2D's own recommendation."""


def field(count: int, pictures: list[str]) -> Callable[[], object]:
    world = pyb2d3.World(gravity=(0, 0))
    world.restitution_threshold = 0
    material = pyb2d3.surface_material(friction=0, restitution=1)
    for rock in layout.field(count):
        body = world.create_dynamic_body(
            position=(rock.x * METRES, rock.y * METRES),
            rotation=rock.angle,
            linear_velocity=(60 * rock.vx * METRES, 60 * rock.vy * METRES),
            fixed_rotation=True,
        )
        # A Box2D polygon has at most eight corners.
        points = [(x * METRES, y * METRES) for x, y in layout.corners(rock.kind)[:8]]
        body.create_shape(pyb2d3.shape_def(material=material), pyb2d3.polygon(points=points))
    return lambda: world.step(1 / 60, SUBSTEPS)


def pile(count: int, pictures: list[str]) -> Callable[[], object]:
    world = pyb2d3.World(gravity=(0, layout.PILE_GRAVITY * 60**2 * METRES))
    shape = pyb2d3.shape_def(material=pyb2d3.surface_material(friction=0.3, restitution=0))
    boxes, walls = layout.pile(count)
    for x, y, width, height in walls:
        body = world.create_static_body(position=(x * METRES, y * METRES))
        body.create_shape(shape, pyb2d3.box(width * METRES / 2, height * METRES / 2))
    for x, y in boxes:
        body = world.create_dynamic_body(position=(x * METRES, y * METRES), enable_sleep=False)
        body.create_shape(shape, pyb2d3.box(layout.BOX * METRES / 2, layout.BOX * METRES / 2))
    return lambda: world.step(1 / 60, SUBSTEPS)
