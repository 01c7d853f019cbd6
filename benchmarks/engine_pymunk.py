"""The field on bare pymunk: convex hulls, and no sprites to keep in step."""

import math
from collections.abc import Callable

import layout
import pymunk


def field(count: int, pictures: list[str]) -> Callable[[], object]:
    space = pymunk.Space()
    for rock in layout.field(count):
        body = pymunk.Body(1, math.inf)
        body.position, body.angle = (rock.x, rock.y), rock.angle
        body.velocity = 60 * rock.vx, 60 * rock.vy
        shape = pymunk.Poly(body, layout.corners(rock.kind))
        shape.elasticity = 1
        space.add(body, shape)
    return lambda: space.step(1 / 60)
