"""Random outlines, and slow but obvious measurements to hold the engine against."""

import itertools
import math

import ecs_hyperview as hv


def rock(random, size, dents=0.45):
    """A Gob's size and Outline: a star-shaped polygon, concave more often than not."""
    count = random.randint(5, 12)
    points = []
    for corner in range(count):
        turn = (corner + random.uniform(0, 0.6)) * math.tau / count
        reach = size / 2 * random.uniform(1 - dents, 1)
        points.append((size / 2 + reach * math.cos(turn), size / 2 + reach * math.sin(turn)))
    return hv.Outline(points)


def spawn_rock(scene, random, x, y, size=30, **physics):
    gob = hv.Gob(None, x, y, width=size, height=size, angle=random.uniform(0, math.tau))
    gob.flip_x = random.random() < 0.5
    return scene.spawn(gob, rock(random, size), hv.Physics(**physics))


def block(scene, x, y, width=10, height=10, **physics):
    return scene.spawn(hv.Gob(hv.box(width, height), x, y), hv.Physics(**physics))


def ball(scene, x, y, radius, **physics):
    return scene.spawn(hv.Gob(None, x, y), hv.Outline(radius=radius), hv.Physics(**physics))


def pen(scene, width, height, thickness=2, **physics):
    """Four walls whose inner faces are at 0, `width` and `height`."""
    half, physics = thickness / 2, {"mass": math.inf, **physics}
    return [
        block(scene, -half, height / 2, thickness, height, **physics),
        block(scene, width + half, height / 2, thickness, height, **physics),
        block(scene, width / 2, -half, width + 2 * thickness, thickness, **physics),
        block(scene, width / 2, height + half, width + 2 * thickness, thickness, **physics),
    ]


def _movable(scene):
    return [p for _, p in scene.query(hv.Physics) if p.mass < math.inf]


def energy(scene):
    return math.fsum(p.mass * (p.vx**2 + p.vy**2) / 2 for p in _movable(scene))


def momentum(scene):
    bodies = _movable(scene)
    return math.fsum(p.mass * p.vx for p in bodies), math.fsum(p.mass * p.vy for p in bodies)


def place(scene, entity):
    gob = scene.get(entity, hv.Gob)
    return gob.x, gob.y


def velocity(scene, entity):
    physics = scene.get(entity, hv.Physics)
    return physics.vx, physics.vy


def overlapping(scene, entities, least_area=1e-4):
    """Every pair that shares area, by trying them all with shapely."""
    shapes = {entity: scene.outline(entity) for entity in entities}
    return {
        (a, b)
        for a, b in itertools.combinations(sorted(shapes), 2)
        if shapes[a].intersects(shapes[b]) and shapes[a].intersection(shapes[b]).area > least_area
    }


def escaped(scene, entities, width, height, slack=1e-4):
    """The entities that are not wholly inside a `pen` of this size."""
    bounds = {entity: scene.outline(entity).bounds for entity in entities}
    return [
        entity
        for entity, (left, top, right, bottom) in bounds.items()
        if min(left, top, width - right, height - bottom) < -slack
    ]


def record(scene, kind):
    """A list that gets each event of this type."""
    events = []
    scene.on(kind, events.append)
    return events
