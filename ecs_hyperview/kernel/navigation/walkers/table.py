"""Reading walkers and their goals from the columns of the body table."""

from typing import Any, final

from ecs_hyperview.kernel.common.bisection import bisect_left
from ecs_hyperview.kernel.common.native import (
    Bits,
    Bytes,
    Doubles,
    Longs,
    Masks,
    bytes_of,
    cclass,
    ceil,
    cfunc,
    cinline,
    doubles_of,
    longs_of,
    masks_of,
)
from ecs_hyperview.kernel.navigation.roadmap.segments import GRAZE, Footprint
from ecs_hyperview.kernel.navigation.walkers.agent import NO_GOAL, POINT_GOAL, Agent

_NEW_ORDER = 24.0
"""Pixels. A goal that jumps farther in one step is another goal."""
_ALIKE = 0.7
"""A walker keeps its place in line if its goal jumps by less than this share of the way there."""


@final
@cclass
class TableReader:
    """A vector's x is at `2 * row`, and its y follows."""

    _arrays: Any
    _count: int
    _locate: Any
    _located: dict[int, Any]
    """This step's answers of `_locate`."""
    _footprints: dict[Any, Footprint]
    _entity: Longs
    _position: Doubles
    _offset: Doubles
    _velocity: Doubles
    _half: Doubles
    _angle: Doubles
    _radius: Doubles
    _inverse_mass: Doubles
    _flags: Masks
    _mask: Masks
    _solid: Bytes
    _physical: Bytes

    def __init__(self) -> None:
        self._arrays, self._footprints = None, {}

    def footprint(
        self, half_x: float, half_y: float, is_disc: bool, flags: Bits, mask: Bits
    ) -> Footprint:
        """Sizes are rounded up, so that walkers of nearly one size share a roadmap."""
        key = _rounded(half_x), _rounded(half_y), is_disc, flags, mask
        if key not in self._footprints:
            self._footprints[key] = Footprint(*key)
        return self._footprints[key]

    @cfunc
    def begin(self, store: Any, locate: Any) -> None:
        """`locate` gives the place of a goal that has no row, or None if it is gone."""
        arrays = store.arrays
        self._count, self._locate, self._located = store.count, locate, {}
        if arrays is self._arrays:
            return
        self._arrays, self._entity = arrays, longs_of(arrays["entity"])
        self._position = doubles_of(arrays["position"].view(float))
        self._offset = doubles_of(arrays["offset"].view(float))
        self._velocity = doubles_of(arrays["velocity"].view(float))
        self._half = doubles_of(arrays["rest_half"].view(float))
        self._angle, self._radius = doubles_of(arrays["angle"]), doubles_of(arrays["radius"])
        self._inverse_mass = doubles_of(arrays["inverse_mass"])
        self._flags, self._mask = masks_of(arrays["flags"]), masks_of(arrays["mask"])
        self._solid, self._physical = bytes_of(arrays["solid"]), bytes_of(arrays["physical"])

    @cfunc
    def read_body(self, agent: Agent) -> None:
        """Takes its place, velocity and shape."""
        row = agent.row
        agent.x = self._position[2 * row] + self._offset[2 * row]
        agent.y = self._position[2 * row + 1] + self._offset[2 * row + 1]
        agent.vx, agent.vy = self._velocity[2 * row], self._velocity[2 * row + 1]
        agent.collides = self._solid[row] != 0 and self._physical[row] != 0
        agent.radius, agent.inverse_mass = max(self._radius[row], GRAZE), self._inverse_mass[row]
        is_disc: bool = agent.is_circle or self._angle[row] != 0
        half_x = self._radius[row] if is_disc else self._half[2 * row]
        half_y = self._radius[row] if is_disc else self._half[2 * row + 1]
        old, flags, mask = agent.footprint, self._flags[row], self._mask[row]
        if (
            (old.is_disc != is_disc or old.flags != flags or old.mask != mask)
            or not _rounds_to(half_x, old.half_x)
            or not _rounds_to(half_y, old.half_y)
        ):
            agent.footprint = self.footprint(half_x, half_y, is_disc, flags, mask)
            agent.gathered_version = -1

    @cfunc
    def read_goal(self, agent: Agent, step: int) -> bool:
        """For an agent that has a goal. Returns whether that is there."""
        if agent.goal == POINT_GOAL:
            x = agent.point_x + self._offset[2 * agent.row]
            _aim(agent, x, agent.point_y + self._offset[2 * agent.row + 1], 0.0, step)
            return True
        row = agent.goal_row
        if row >= self._count or self._entity[row] != agent.goal:
            row = agent.goal_row = self._place_of(agent.goal)
        if row < self._count and self._entity[row] == agent.goal:
            x = self._position[2 * row] + self._offset[2 * row]
            y = self._position[2 * row + 1] + self._offset[2 * row + 1]
            _aim(agent, x, y, self._radius[row], step)
            return True
        if agent.goal not in self._located:
            self._located[agent.goal] = self._locate(agent.goal)
        place = self._located[agent.goal]
        if place is not None:
            _aim(agent, place[0], place[1], 0.0, step)
        return place is not None

    @cfunc
    def _place_of(self, entity: int) -> int:
        """Its row, or where that would go."""
        return bisect_left(self._entity, entity, 0, self._count)


@cinline
def _aim(agent: Agent, x: float, y: float, reach: float, step: int) -> None:
    jump = abs(x - agent.goal_x) + abs(y - agent.goal_y)
    is_new: bool = agent.sought != agent.goal or jump > _NEW_ORDER
    is_alike: bool = is_new and agent.sought != NO_GOAL and jump < _ALIKE * agent.from_goal()
    agent.goal_x, agent.goal_y, agent.goal_reach, agent.sought = x, y, reach, agent.goal
    if is_alike:
        agent.forget_route()
    elif is_new:
        agent.begin_order(step)


@cfunc
def _rounded(half: float) -> float:
    return max(ceil(2 * half - 0.5 * GRAZE), 1.0) / 2


@cinline
def _rounds_to(half: float, rounded: float) -> bool:
    """The same as comparing with `_rounded`, with no rounding to pay for."""
    twice = 2 * half - 0.5 * GRAZE
    return twice <= 2 * rounded and (twice > 2 * rounded - 1 or rounded == 0.5)
