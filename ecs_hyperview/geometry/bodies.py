"""What the contact solver needs to know about each shape."""

from dataclasses import dataclass

from ecs_hyperview.geometry.arrays import Floats, Mask, Vectors
from ecs_hyperview.geometry.shapes import Solids


@dataclass(slots=True)
class Bodies(Solids):
    """Solids with mass."""

    velocity: Vectors
    """In pixels per step."""
    pull: Vectors
    """What gravity and forces added to the velocity in this step."""
    inverse_mass: Floats
    """0 for a wall, and for no mass."""
    wall: Mask
    """Has infinite mass."""
    restitution: Floats
    stops: Mask
    """Halts on contact instead of bouncing."""
    unsettled: Mask
    """May overlap something. The sweep never makes an overlap, so the others need no test."""
