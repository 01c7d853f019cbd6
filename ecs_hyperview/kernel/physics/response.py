"""What an impact does to two velocities."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.tolerances import LEAST_CLOSING
from ecs_hyperview.kernel.physics.vectors import clamp, length_of

RESTING_STEPS = 2.0
"""A body that closes no faster than its pull makes it in this many steps is resting."""
HARDER = 1.5
"""A body that presses on a face hits it anew only if it closes this many times as fast."""
_CREEP = 1e-3
"""Pixels per step. Below restitution 1, anything slower is resting, with or without a pull."""


@cfunc
def parting_speed(
    closing: float, restitution: float, pressing: float, load: float, time: float
) -> float:
    """How fast a pair parts after an impact at this moment of the step; 0 if it comes to rest.

    `pressing` is what pulls add to the closing speed in a step. `load` is the pull that it is
    measured against, which in a heap may come from the side.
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
    """The greater of their pulls along a normal."""
    return max(abs(a.pull_x * nx + a.pull_y * ny), abs(b.pull_x * nx + b.pull_y * ny))


@cfunc
def greater_pull(a: Body, b: Body) -> float:
    return max(length_of(a.pull_x, a.pull_y), length_of(b.pull_x, b.pull_y))


@cfunc
def energy_of(a: Body, b: Body, nx: float, ny: float, speed: float) -> float:
    """Half the reduced mass times the speed squared; 0 for resting."""
    if speed <= RESTING_STEPS * weight_on(a, b, nx, ny):
        return 0.0
    return 0.5 * speed * speed / (a.inverse_mass + b.inverse_mass)


@cfunc
def give_of(body: Body) -> float:
    """Its inverse mass. A STOP body is a wall to its partner."""
    return 0.0 if body.stops else body.inverse_mass


@cfunc
def rebound(
    a: Body, b: Body, nx: float, ny: float, change: float, drift_x: float, drift_y: float
) -> None:
    """Takes `change` off their closing speed, and as much off their sliding as friction can."""
    give_a, give_b = give_of(a), give_of(b)
    if give_a + give_b == 0:
        return
    x, y = change * nx, change * ny
    most = a.friction * b.friction * change
    if most:
        grip = clamp((a.vy - b.vy + drift_y) * nx - (a.vx - b.vx + drift_x) * ny, -most, most)
        x, y = x - grip * ny, y + grip * nx
    share_a, share_b = give_a / (give_a + give_b), give_b / (give_a + give_b)
    a.vx, a.vy = a.vx - x * share_a, a.vy - y * share_a
    b.vx, b.vy = b.vx + x * share_b, b.vy + y * share_b


@cfunc
def capped(vx: float, vy: float, max_speed: float) -> tuple[float, float]:
    if vx * vx + vy * vy <= max_speed * max_speed:
        return vx, vy
    share = max_speed / length_of(vx, vy)
    return vx * share, vy * share


def bounce_at_side(
    depth: float, closing: float, restitution: float, pull: float
) -> tuple[float, float, bool]:
    """For a body that has gone this deep past a still face, closing so fast under such a pull:
    the speed at which it leaves, how far from the face it ends the step, and whether it rests."""
    left = min(depth / closing, 1.0)
    parting = parting_speed(closing, restitution, pull, pull, 1 - left)
    return parting, parting * left, parting == 0 and closing <= RESTING_STEPS * pull
