"""The sides of the scene's bounds, as walls that only the bodies enclosed by them meet.

They have no row and are not in the broad phase. Their entities are -1 to -4.
"""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.shapes.rings import Rings

_SIDE_DEPTH = 4096.0
"""Pixels. How thick a side is, and how far it reaches past each corner."""


@cfunc
def sides_of(left: float, top: float, right: float, bottom: float) -> list[Body]:
    square: Rings = Rings([[(0, 0), (1, 0), (1, 1), (0, 1)]])
    wide, tall = abs(right - left) + 2 * _SIDE_DEPTH, abs(bottom - top) + 2 * _SIDE_DEPTH
    sides: list[Body] = []
    for number in range(4):
        side: Body = Body(square, -1 - number)
        side.x = right if number == 2 else left - _SIDE_DEPTH
        side.y = bottom if number == 3 else top - _SIDE_DEPTH
        across, down = (wide, _SIDE_DEPTH) if number & 1 else (_SIDE_DEPTH, tall)
        side.fit(square, 0.0, 0.0, across, down)
        side.solved = side.solid = side.physical = side.wall = side.immovable = True
        side.restitution = 1.0
        sides.append(side)
    return sides
