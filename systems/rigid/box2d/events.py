"""Copying Box2D's contact events out of memory that its next step frees."""

import cmath
import math
from collections.abc import Iterable
from typing import Any

from ecs_hyperview.systems.rigid.box2d.bounces import Faces, Hit
from ecs_hyperview.systems.rigid.box2d.model import Events, Touch
from ecs_hyperview.systems.rigid.box2d.units import LENGTH, SPEED, vector_of


def collect(raw: Any, events: Events, faces: Faces, origin: complex) -> Iterable[Hit]:
    """Adds to `events`. Returns the first hit of each pair since it came near."""
    # Ends come first, since a body that was made anew parts and nears in one step.
    # Counting spares the C++ exception that ends each of these iterators.
    if count := raw.end_count:
        for _, event in zip(range(count), raw.end_events(), strict=False):
            a, b = event.shape_a.user_data, event.shape_b.user_data
            events.parted.append((a, b) if a < b else (b, a))
            faces.forget(events.parted[-1])
    if count := raw.begin_count:
        for _, event in zip(range(count), raw.begin_events(), strict=False):
            manifold = event.manifold
            points = iter(manifold.points())
            corner = next(points)
            middle, gap = vector_of(corner.point), corner.separation
            corners = [(middle, gap)]
            if manifold.point_count > 1:
                corner = next(points)
                corners.append((vector_of(corner.point), corner.separation))
                middle, gap = (middle + corners[1][0]) / 2, min(gap, corners[1][1])
            touch = _touch(event, middle / LENGTH + origin, manifold.normal, gap / LENGTH)
            if _is_finite(touch):
                faces.note(touch[:2], touch.normal, corners)
            else:
                # It will part like any other, so it must be counted.
                touch = touch._replace(point=origin, normal=1, amount=math.inf)
            events.neared.append(touch)
    first: dict[tuple[int, int], Hit] = {}
    if count := raw.hit_count:
        for _, event in zip(range(count), raw.hit_events(), strict=False):
            point, speed = vector_of(event.point), event.approach_speed
            touch = _touch(event, point / LENGTH + origin, event.normal, speed / SPEED)
            if not _is_finite(touch):
                continue
            events.hits.append(touch)
            if (ends := touch[:2]) in faces:
                one, other = event.shape_a, event.shape_b
                bounce = max(one.restitution, other.restitution)
                grip = math.sqrt(one.friction * other.friction)
                first[ends] = Hit(ends, point, touch.normal, speed, bounce, grip)
    return first.values()


def _touch(event: Any, point: complex, way: Any, amount: float) -> Touch:
    a, b, normal = event.shape_a.user_data, event.shape_b.user_data, vector_of(way)
    return Touch(a, b, point, normal, amount) if a < b else Touch(b, a, point, -normal, amount)


def _is_finite(touch: Touch) -> bool:
    return cmath.isfinite(touch.point + touch.normal + touch.amount)
