"""Continuous collision of a body's core against the walls that move or turn in this step.

Box2D sweeps only against static bodies. Here each sweep is made in the wall's own frame, where
the wall lies still in the pose that its row has.
"""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.common.trigonometry import cos_sin
from ecs_hyperview.kernel.physics.aabb_tree import NO_NODE, AabbForest
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.box2d.exchange import (
    AT_ANGLE,
    AT_X,
    AT_Y,
    IS_DYNAMIC,
    MOTION,
    MotionExchange,
)
from ecs_hyperview.kernel.physics.box2d.guard import ENTERS

_WIDEST_TURN = 0.05
"""Radians. While a wall turns no more than this, a path in its frame counts as straight."""
_MOST_SEGMENTS = 128


@final
@cclass
class MovingWalls:
    """A step's kinematic bodies, in a tree of their swept AABBs. Times are shares of the step."""

    time: float
    """When the core meets the wall that `first_wall` found."""
    _movers: MotionExchange
    _forest: AabbForest
    _root: int
    _by_leaf: dict[int, int]
    _since: float
    """When the segment of the path on which it does so begins."""
    _x: float
    _y: float
    _mx: float
    _my: float
    """That segment, in the wall's frame."""
    _share: float
    _nx: float
    _ny: float
    """How far along the segment it meets the wall, and the normal, in the wall's frame."""

    def __init__(self, movers: MotionExchange) -> None:
        self._movers, self._forest, self._root, self._by_leaf = movers, AabbForest(), NO_NODE, {}
        self.time = self._since = self._share = self._nx = self._ny = 0.0
        self._x = self._y = self._mx = self._my = 0.0
        for i in range(movers.count):
            if is_moving_wall(movers, i):
                self._insert(i)

    @cfunc
    def _insert(self, i: int) -> None:
        wall = self.body(i)
        self._movers.store.pose(wall)
        x, y, angle = self._pose_at(i, 0.0)
        to_x, to_y, to_angle = self._pose_at(i, 1.0)
        swing = wall.arm * min(max(abs(angle - wall.angle), abs(to_angle - wall.angle)), 2.0)
        wide, tall = wall.half_x + swing, wall.half_y + swing
        left, top = min(x, to_x) + wall.offset_x - wide, min(y, to_y) + wall.offset_y - tall
        right, bottom = max(x, to_x) + wall.offset_x + wide, max(y, to_y) + wall.offset_y + tall
        leaf = self._forest.new_node()
        self._root = self._forest.insert(self._root, leaf, left, top, right, bottom)
        self._by_leaf[leaf] = i

    @cfunc
    def body(self, i: int) -> Body:
        wall: Body = self._movers.store.bodies[self._movers.rows[i]]
        return wall

    @cfunc
    def first_wall(
        self,
        body: Body,
        x: float,
        y: float,
        mx: float,
        my: float,
        start: float,
        end: float,
        besides: int,
    ) -> int:
        """The mover that a core first enters on its way from (x, y), between two times; or -1."""
        first = -1
        self.time = INFINITY
        for k in range(self._forest.query_sweep(self._root, x, y, mx, my, 0.0, 0.0, 0)):
            i: int = self._by_leaf[self._forest.found[k]]
            if i != besides and self._meets_sooner(i, body, x, y, mx, my, start, end):
                first = i
        return first

    @cfunc
    def _meets_sooner(
        self, i: int, body: Body, x: float, y: float, mx: float, my: float, start: float, end: float
    ) -> bool:
        movers, wall, at = self._movers, self.body(i), MOTION * i
        turn = abs(movers.ends[at + AT_ANGLE] - movers.starts[at + AT_ANGLE]) * (end - start)
        segments: int = 1 + int(min(turn / _WIDEST_TURN, _MOST_SEGMENTS))
        span, probe = (end - start) / segments, movers.store.probe
        from_x, from_y = self._into_frame(i, start, x, y)
        for k in range(segments):
            since, done = start + k * span, (k + 1.0) / segments
            to_x, to_y = self._into_frame(i, since + span, x + done * mx, y + done * my)
            way_x, way_y = to_x - from_x, to_y - from_y
            meeting = movers.guard.meeting(wall, body, from_x, from_y, way_x, way_y)
            if meeting:
                if meeting != ENTERS or since + probe.time * span >= self.time:
                    return False
                self.time, self._since, self._share = since + probe.time * span, since, probe.time
                self._x, self._y, self._mx, self._my = from_x, from_y, way_x, way_y
                self._nx, self._ny = probe.normal_x, probe.normal_y
                return True
            from_x, from_y = to_x, to_y
        return False

    @cfunc
    def carry(
        self, i: int, body: Body, angle: float, arm_x: float, arm_y: float
    ) -> tuple[float, float]:
        """Where the core ends the step, once its body has stopped against the wall just found.

        The arm leads from the body's anchor to its core. The guard gets the wall's last normal.
        """
        guard, wall = self._movers.guard, self.body(i)
        _, _, then = self._pose_at(i, self._since)
        arm_x, arm_y = _turned(arm_x, arm_y, wall.angle - then)
        body.turn_to(angle + wall.angle - then)
        guard.time, guard.normal_x, guard.normal_y = self._share, self._nx, self._ny
        x, y = guard.last_clear(
            wall, body, self._x - arm_x, self._y - arm_y, self._x, self._y, self._mx, self._my
        )
        self._movers.store.pose(body)
        x, y = x + arm_x, y + arm_y
        if guard.meeting(wall, body, self._x, self._y, x - self._x, y - self._y):
            # In a corner of a concave wall, the way back from one face may lead into the other.
            x, y = self._x, self._y
        _, _, last = self._pose_at(i, 1.0)
        guard.normal_x, guard.normal_y = _turned(self._nx, self._ny, last - wall.angle)
        return self._out_of_frame(i, 1.0, x, y)

    @cfunc
    def point(self, i: int) -> tuple[float, float]:
        """Where the core met the wall just found."""
        x, y = self._x + self._share * self._mx, self._y + self._share * self._my
        return self._out_of_frame(i, self.time, x, y)

    @cfunc
    def velocity_at(self, i: int, x: float, y: float) -> tuple[float, float]:
        """Of the point that moves with a wall and ends the step here."""
        from_x, from_y, angle = self._pose_at(i, 0.0)
        to_x, to_y, to_angle = self._pose_at(i, 1.0)
        turn = to_angle - angle
        return to_x - from_x - turn * (y - to_y), to_y - from_y + turn * (x - to_x)

    @cfunc
    def _pose_at(self, i: int, time: float) -> tuple[float, float, float]:
        start, end, at = self._movers.starts, self._movers.ends, MOTION * i
        return (
            start[at + AT_X] + time * (end[at + AT_X] - start[at + AT_X]),
            start[at + AT_Y] + time * (end[at + AT_Y] - start[at + AT_Y]),
            start[at + AT_ANGLE] + time * (end[at + AT_ANGLE] - start[at + AT_ANGLE]),
        )

    @cfunc
    def _into_frame(self, i: int, time: float, x: float, y: float) -> tuple[float, float]:
        wall = self.body(i)
        at_x, at_y, angle = self._pose_at(i, time)
        x, y = _turned(x - at_x, y - at_y, wall.angle - angle)
        return wall.x + x, wall.y + y

    @cfunc
    def _out_of_frame(self, i: int, time: float, x: float, y: float) -> tuple[float, float]:
        wall = self.body(i)
        at_x, at_y, angle = self._pose_at(i, time)
        x, y = _turned(x - wall.x, y - wall.y, angle - wall.angle)
        return at_x + x, at_y + y


@cfunc
def is_moving_wall(movers: MotionExchange, i: int) -> bool:
    """Whether a mover is a kinematic body that the guard does not have as a still wall."""
    if movers.traits[i] & IS_DYNAMIC or not movers.store.solid[movers.rows[i]]:
        return False
    return not movers.guard.has(movers.store.entity[movers.rows[i]])


@cfunc
def _turned(x: float, y: float, angle: float) -> tuple[float, float]:
    if angle == 0:
        return x, y
    cos, sin = cos_sin(angle)
    return cos * x - sin * y, sin * x + cos * y
