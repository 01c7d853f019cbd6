"""A collider: a shape, and how it lies on its Gob."""

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.physics.shapes.rings import Rings
from ecs_hyperview.kernel.physics.shapes.vectors import length_of

LEAST_SIZE = 1e-5
"""Pixels. A shape whose half width or half height is less than this is not tested."""


@cclass
class Collider:
    """Rings that are stretched, then turned about an anchor. Their origin is its *centre*."""

    row: int
    """In the body table, or -1. It comes first, so that renumbering rows reads little."""
    half_x: float
    half_y: float
    """Half the size of an upright box about the centre that holds the shape."""
    offset_x: float
    offset_y: float
    """From the anchor to the centre."""
    radius: float
    """Of a circle about the centre that holds the shape."""
    angle: float
    turn: float
    """What it turns through in this step, to reach `end_angle`; 0 unless that is swept."""
    entity: int
    circle: bool
    """Whether the shape is exactly that circle."""
    convex: bool
    upright: bool
    """Whether it is exactly that box."""
    end_angle: float
    cos: float
    sin: float
    across: float
    down: float
    """The stretch; negative where it mirrors."""
    rings: Rings
    rest_x: float
    rest_y: float
    """The offset at angle 0."""
    arm: float
    """How far from the anchor a turn moves anything."""
    thickness: float

    def __init__(self, rings: Rings, entity: int = 0) -> None:
        self.entity, self.rings, self.row = entity, rings, -1
        self.angle = self.end_angle = self.turn = self.sin = 0.0
        self.cos = 1.0
        self.fit_to(rings, 0.0, 0.0, 1.0, 1.0)

    def fit(self, rings: Rings, left: float, top: float, across: float, down: float) -> bool:
        return self.fit_to(rings, left, top, across, down)

    @cfunc
    def fit_to(self, rings: Rings, left: float, top: float, across: float, down: float) -> bool:
        """Puts the point (x, y) of the rings, as they were given, at (left + x * across, top +
        y * down) from the anchor. Returns whether the shape then has any size."""
        self.rings, self.across, self.down = rings, across, down
        self.rest_x, self.rest_y = left + rings.middle_x * across, top + rings.middle_y * down
        wide, tall = abs(across), abs(down)
        half_x, half_y = wide * rings.half_x, tall * rings.half_y
        self.circle = rings.circle and abs(wide - tall) <= 1e-12 * wide
        self.convex = rings.dent == 0
        self.radius = min(rings.radius * max(wide, tall), length_of(half_x, half_y))
        self.thickness = min(half_x, half_y)
        self.arm = length_of(self.rest_x, self.rest_y)
        if self.circle:
            self.radius = half_x
        else:
            self.arm += self.radius
        if not self.convex:
            self.thickness = min(self.thickness, rings.thickness * min(wide, tall))
        self._place()
        return min(half_x, half_y) > LEAST_SIZE

    def set_angle(self, angle: float) -> None:
        self.turn_to(angle)

    @cfunc
    def support(self, x: float, y: float) -> float:
        """How far the shape reaches from its centre along a unit vector."""
        if self.circle:
            return self.radius
        u, v = (
            (self.cos * x + self.sin * y) * self.across,
            (self.cos * y - self.sin * x) * self.down,
        )
        points = self.rings.xy
        most = points[0] * u + points[1] * v
        for i in range(1, self.rings.count):
            most = max(most, points[2 * i] * u + points[2 * i + 1] * v)
        return most

    @cfunc
    def turn_to(self, angle: float) -> None:
        if angle != self.angle:
            self.angle = angle
            self.cos, self.sin = cos_sin(angle)
            self._place()

    @cfunc
    def _place(self) -> None:
        cos, sin = self.cos, self.sin
        self.upright = self.rings.box and sin == 0
        self.offset_x = cos * self.rest_x - sin * self.rest_y
        self.offset_y = sin * self.rest_x + cos * self.rest_y
        half_x, half_y = abs(self.across) * self.rings.half_x, abs(self.down) * self.rings.half_y
        self.half_x = min(abs(cos) * half_x + abs(sin) * half_y, self.radius)
        self.half_y = min(abs(sin) * half_x + abs(cos) * half_y, self.radius)
