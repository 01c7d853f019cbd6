"""A spline system of your own, whose followers still hit walls: python examples/own_splines.py"""

import math

import ecs_hyperview as hv


def hop_along(world: hv.World) -> None:
    """Takes each follower from its first point to its last in hops, whatever lies between."""
    movement = world.resource(hv.Movement)
    for entity, gob, spline in world.query(hv.Gob, hv.Spline):
        if spline.physics_owned:  # It has hit something, and now flies freely.
            continue
        start, end = (complex(*point[:2]) for point in (spline.points[0], spline.points[-1]))
        length = hv.math.length(end - start)
        spline.distance = min(spline.distance + spline.speed, length)
        place = start + (end - start) * spline.distance / (length or 1)
        place -= 40j * abs(hv.math.sin(spline.distance / 50))
        dx, dy = place.real - gob.x, place.imag - gob.y
        gob.x, gob.y = place.real, place.imag
        movement.moved(entity, dx, dy)


def hops(world: hv.World) -> None:
    """The plugin."""
    world.use(hv.plugins.splines)
    world.replace_system(hv.SplineSystem, hop_along)


if __name__ == "__main__":
    scene = hv.Scene()
    scene.use(hops)
    scene.spawn(hv.Gob(hv.box(2, 400), 600, 300), hv.Physics(math.inf))
    path = hv.Spline([(50, 300), (750, 300)], speed=9)
    scene.spawn(hv.Gob(hv.box(6, 6, "gold")), hv.Physics(), path)
    scene.run()
