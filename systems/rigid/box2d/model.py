"""What Box2D is asked for and what it answers, in pixels, steps and radians."""

from typing import NamedTuple, Protocol

from ecs_hyperview.components.rigid_body import BodyKind

STATIC, KINEMATIC, DYNAMIC = BodyKind.STATIC, BodyKind.KINEMATIC, BodyKind.DYNAMIC
"""A member is slow to get from its enum."""

MOST_CORNERS = 8
"""Of one convex polygon."""

SHORTEST_FACE = 0.5
"""Pixels. Box2D cannot take a shorter OpenFace."""

REACH = 1e12
"""Pixels. Box2D's single precision would overflow for a place or a shape much beyond this."""


class BodyError(RuntimeError):
    """A rigid body cannot be made or used."""


class Piece(NamedTuple):
    """A circle (one point), a capsule (two) or a convex polygon, about the body's origin."""

    points: tuple[complex, ...]
    radius: float = 0.0


class OpenFace(NamedTuple):
    """A one-sided edge from `start` to `end`, with the corners on either side of it."""

    before: complex
    start: complex
    end: complex
    after: complex


class Build(NamedTuple):
    """Everything about a body but its motion. When any of it changes, the body is made anew."""

    kind: BodyKind
    pieces: tuple[Piece, ...]
    mass: float
    friction: float
    restitution: float
    flags: int
    mask: int
    family: int
    """Bodies that share one above 0 pass through each other."""
    fixed_rotation: bool
    bullet: bool
    can_sleep: bool
    gravity_scale: float = 0.0
    linear_damping: float = 0.0
    angular_damping: float = 0.0
    enabled: bool = True
    faces: tuple[OpenFace, ...] | None = None
    """For a static body that lies against others: the open parts of its surface."""
    gate: bool = False
    """Whether its `faces` are all that there is of it."""
    margin: float | None = None
    """For a body that bounces off the scene's bounds: how far outside them its sides are."""


Motion = tuple[complex, float, complex, float]
"""A place, an angle, the velocity of the centre of mass, and a spin."""


class Moving(Protocol):
    """The bodies that are not static."""

    entities: list[int]

    def motion(self, entity: int) -> tuple[complex, float]:
        """Any entity's velocity and spin as the step begins."""


class JointLink(NamedTuple):
    """A joint as it is fixed to its bodies, each part in its own body's frame."""

    first: int
    """An entity, or 0 for the scene."""
    second: int
    on_first: complex
    on_second: complex
    axis: complex
    angle: float
    """Of the second body, from the first."""
    length: float


class Touch(NamedTuple):
    """Two shapes came within reach of each other, or hit."""

    a: int
    b: int
    """Above `a`."""
    point: complex
    normal: complex
    """From a to b."""
    amount: float
    """For shapes within reach, the gap in pixels; for a hit, the closing speed."""


class Events(NamedTuple):
    """What happened between shapes in one step. A pair of entities may come several times."""

    neared: list[Touch]
    parted: list[tuple[int, int]]
    hits: list[Touch]
