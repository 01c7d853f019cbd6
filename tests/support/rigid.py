"""Short ways to set up scenes with rigid bodies."""

import math

import ecs_hyperview as hv


def crate(scene, x, y, width=20, height=20, *extra, body=None, angle=0.0, **physics):
    """A rigid box that does not bounce."""
    gob = hv.Gob(hv.box(width, height), x, y, angle=angle)
    physics = hv.Physics(**{"restitution": 0, **physics})
    return scene.spawn(gob, physics, body or hv.RigidBody(), *extra)


def floor(scene, top=500, width=4000):
    """A plain wall with its upper face at `top`."""
    return scene.spawn(hv.Gob(hv.box(width, 40), 400, top + 20), hv.Physics(math.inf))


def place(scene, entity):
    gob = scene.get(entity, hv.Gob)
    return gob.x, gob.y


def motion(scene, entity):
    gob, physics = scene.get(entity, hv.Gob), scene.get(entity, hv.Physics)
    return gob.x, gob.y, gob.angle, physics.vx, physics.vy, physics.spin
