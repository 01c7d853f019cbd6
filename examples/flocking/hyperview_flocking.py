"""Flocking: each Boid keeps clear of its neighbours, matches their course and stays with them."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

import ecs_hyperview as hv

Vectors = NDArray[np.complex128]
"""Points or vectors, each as `x + y * 1j`."""


@dataclass(slots=True)
class Boid:
    """Makes a Gob with Physics fly with the flock."""

    speed: float = 2.5
    """In pixels per step."""


@dataclass(slots=True)
class Flocking:
    """How the flock behaves. A resource."""

    sight: float = 50.0
    """How far a boid sees, in pixels."""
    separation: float = 2.0
    """The push away from a neighbour, in pixels per step squared at one pixel's distance."""
    alignment: float = 0.08
    """The share of the difference from its neighbours' velocity that a boid makes up each step."""
    cohesion: float = 0.006
    """The pull toward its neighbours' centre, in pixels per step squared for each pixel."""


class FlockingSystem(hv.System):
    """Steers every boid at once, through arrays."""

    def process(self) -> None:
        boids, rules = self.world.query(hv.Gob, hv.Physics, Boid), self.world.resource(Flocking)
        x, y = boids.read(hv.Gob, "x", "y")
        vx, vy = boids.read(hv.Physics, "vx", "vy")
        (speed,) = boids.read(Boid, "speed")
        place, velocity = x + 1j * y, vx + 1j * vy

        points = np.asarray(shapely.points(x, y))
        pairs = shapely.STRtree(points).query(points, "dwithin", rules.sight)
        me, other = pairs[:, pairs[0] != pairs[1]]
        seen = np.maximum(np.bincount(me, minlength=len(boids)), 1)

        def total(values: Vectors) -> Vectors:
            sums = np.zeros(len(boids), dtype=complex)
            np.add.at(sums, me, values)
            return sums

        gap = place[other] - place[me]
        heading = hv.math.phase(
            velocity
            - rules.separation * total(gap / np.square(np.maximum(hv.math.length(gap), 1)))
            + rules.alignment * total(velocity[other] - velocity[me]) / seen
            + rules.cohesion * total(gap) / seen
        )
        boids.write(hv.Physics, vx=speed * hv.math.cos(heading), vy=speed * hv.math.sin(heading))
        boids.write(hv.Gob, angle=heading)


def flocking(scene: hv.Scene) -> None:
    """The plugin, which `scene.use("flocking")` finds through the package's entry point."""
    scene.add_resource(Flocking())
    scene.add_system(FlockingSystem)
    scene.register(Boid, Flocking)
