"""Collision response: Newton's restitution and Coulomb friction for one impact."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.tolerances import LEAST_CLOSING
from ecs_hyperview.kernel.physics.shapes.vectors import clamp, length_of

RESTING_STEPS = 2.0
"""A body that closes no faster than its acceleration makes it in this many steps is resting."""
HARDER = 1.5
"""A body that presses on a face hits it anew only if it closes this many times as fast."""
_CREEP = 1e-3
"""Pixels per step. Below restitution 1, anything slower is resting, even with no gravity."""


@cfunc
def parting_speed(
    closing: float, restitution: float, pressing: float, load: float, time: float
) -> float:
    """How fast a pair parts after an impact at this moment of the step; 0 if it comes to rest.

    `pressing` is what accelerations add to the closing speed in a step. `load` is the one that
    it is measured against, which in a heap may come from the side.
    """
    if closing <= 0 or restitution == 0:
        return 0.0
    if restitution < 1 and closing <= max(RESTING_STEPS * load, _CREEP):
        return 0.0
    # The step's velocity holds at its middle. Bouncing with the one at the moment of impact keeps
    # a ball's height from drifting, so that below restitution 1 it always comes down.
    parting = restitution * closing + (1 + restitution) * pressing * (time - 0.5)
    return parting if parting > LEAST_CLOSING * abs(pressing) else 0.0


@cfunc
def weight_on(a: Body, b: Body, nx: float, ny: float) -> float:
    """The greater of their accelerations along a normal."""
    return max(abs(a.accel_x * nx + a.accel_y * ny), abs(b.accel_x * nx + b.accel_y * ny))


@cfunc
def greater_accel(a: Body, b: Body) -> float:
    return max(length_of(a.accel_x, a.accel_y), length_of(b.accel_x, b.accel_y))


@cfunc
def energy_of(a: Body, b: Body, nx: float, ny: float, speed: float) -> float:
    """Half the reduced mass times the speed squared; 0 for resting."""
    if speed <= RESTING_STEPS * weight_on(a, b, nx, ny):
        return 0.0
    return 0.5 * speed * speed / (a.inverse_mass + b.inverse_mass)


@cfunc
def response_inverse_mass(body: Body) -> float:
    """Its inverse mass. A STOP body is a wall to its partner."""
    return 0.0 if body.stops else body.inverse_mass


@cfunc
def rebound(
    a: Body, b: Body, nx: float, ny: float, change: float, drift_x: float, drift_y: float
) -> None:
    """Takes `change` off their closing speed, and as much off their sliding as friction can."""
    inverse_a, inverse_b = response_inverse_mass(a), response_inverse_mass(b)
    if inverse_a + inverse_b == 0:
        return
    x, y = change * nx, change * ny
    most = a.friction * b.friction * change
    if most:
        tangent_impulse = clamp(
            (a.vy - b.vy + drift_y) * nx - (a.vx - b.vx + drift_x) * ny, -most, most
        )
        x, y = x - tangent_impulse * ny, y + tangent_impulse * nx
    share_a, share_b = inverse_a / (inverse_a + inverse_b), inverse_b / (inverse_a + inverse_b)
    a.vx, a.vy = a.vx - x * share_a, a.vy - y * share_a
    b.vx, b.vy = b.vx + x * share_b, b.vy + y * share_b


@cfunc
def capped(vx: float, vy: float, max_speed: float) -> tuple[float, float]:
    if vx * vx + vy * vy <= max_speed * max_speed:
        return vx, vy
    share = max_speed / length_of(vx, vy)
    return vx * share, vy * share


def bounce_at_side(
    depth: float, closing: float, restitution: float, acceleration: float
) -> tuple[float, float, bool]:
    """For a body that has gone this deep past a still face, closing so fast and so accelerated:
    the speed at which it leaves, how far from the face it ends the step, and whether it rests."""
    left = min(depth / closing, 1.0)
    parting = parting_speed(closing, restitution, acceleration, acceleration, 1 - left)
    return parting, parting * left, parting == 0 and closing <= RESTING_STEPS * acceleration
