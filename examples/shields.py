"""A plugin with a component that is checked, saved and drawn: python examples/shields.py"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

import ecs_hyperview as hv


@hv.component
@dataclass(slots=True)
class Shield:
    """A ring round a Gob, which closes as it charges."""

    radius: hv.Positive = 30.0
    """In pixels."""
    charge: hv.Share = 0.0
    """From 0, empty, to 1."""
    seconds: hv.Positive = 2.0
    """How long a full charge takes."""


class ChargeSystem(hv.System):
    """Charges every shield."""

    phase = hv.Phase.PRE_PHYSICS

    def process(self) -> None:
        for _, shield in self.world.query(Shield):
            shield.charge = min(shield.charge + self.world.step_seconds / shield.seconds, 1.0)


def rings(world: hv.World, view: hv.Viewpoint) -> Iterator[hv.Quads]:
    """Draws each shield as an arc, clockwise from its right."""
    for _, gob, shield in world.query(hv.Gob, Shield):
        turns = np.linspace(0, math.tau * shield.charge, 49)
        points = shield.radius * np.stack([hv.math.cos(turns), hv.math.sin(turns)], axis=1) + (
            gob.x,
            gob.y,
        )
        yield hv.Quads.lines(points[:-1], points[1:], 4, tint=(0, 200, 255), z=gob.z + 1)


def shields(world: hv.World) -> None:
    """The plugin."""
    hv.register(world, Shield)
    world.use(hv.plugins.checks)
    world.use(hv.plugins.rendering)
    world.ensure_system(ChargeSystem)
    world.resource(hv.Stage).add_source(rings)


if __name__ == "__main__":
    scene = hv.Scene()
    scene.use(shields)
    scene.spawn(hv.Gob(hv.disc(20, "orange"), 400, 300), Shield(radius=40))
    scene.run()
