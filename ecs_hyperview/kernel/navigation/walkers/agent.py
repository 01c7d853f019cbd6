"""What the kernel knows of one walker."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.navigation.roadmap.segments import Footprint, norm

NO_GOAL, POINT_GOAL = 0, -1
"""In place of an entity."""
_NO_SUCH_ENTITY = 4611686018427387904
LAST_LEG, NO_ROUTE = -1, -2
"""In place of a waypoint."""
NEEDS_NOTHING, NEEDS_REVIEW, NEEDS_ROUTE = range(3)
"""Its route is good; there may be a better one; it has none, or has lost it."""


@final
@cclass
class Agent:
    """A Walker's fields, its body, and how far it has come with its goal."""

    entity: int
    speed: float
    acceleration: float
    move_x: float
    move_y: float
    slip: float
    stop_distance: float
    avoid: bool
    goal: int
    point_x: float
    point_y: float
    is_circle: bool

    # Found anew in each step.
    row: int
    """In the body table, or -1."""
    x: float
    y: float
    """Its centre."""
    vx: float
    vy: float
    radius: float
    """Of a circle that holds it."""
    footprint: Footprint
    collides: bool
    steers: bool
    """Whether avoidance may change its velocity."""
    by_wall: bool
    jostled: bool
    """Whether other walkers are close to it and no wall is, so it has no corner to slip round."""
    seeks: bool
    """Whether it has a goal, and that is there."""
    goal_reach: float
    """How far the goal's shape goes from its centre."""
    remaining: float
    """How far it has yet to go."""
    presses: bool
    """Whether it is as near to its goal as a route can lead, and now only slides along walls."""
    wish_x: float
    wish_y: float
    """Its preferred velocity."""

    # Game state, which `memory` saves.
    sought: int
    """The `goal` of the last step, or NO_GOAL if it did not seek."""
    goal_x: float
    goal_y: float
    """Where its centre is to go."""
    ordered: int
    """The step in which it got that goal."""
    waypoint: int
    need: int
    looked: bool
    """Whether, since that need arose, it has found that no straight line will do."""
    planned_x: float
    planned_y: float
    """Where the route leads."""
    stops_short: bool
    """Whether it ends at the nearest place to that."""
    settled: bool
    """Whether it has arrived, though others may have nudged it since."""
    stalled: int
    """Rises in each step in which it is held up."""
    delay: float
    """The steps that it has lost of late, which earn it the right of way."""

    def __init__(self, entity: int, footprint: Footprint) -> None:
        self.entity, self.row, self.footprint = entity, -1, footprint
        self.goal = self.sought = NO_GOAL
        self.is_circle = self.seeks = False
        self.goal_x = self.goal_y = 0.0
        self.begin_order(0)

    def take_fields(self, walker: Any) -> None:
        self.speed, self.acceleration = float(walker.speed), float(walker.acceleration)
        self.slip, self.stop_distance = float(walker.slip), float(walker.stop_distance)
        self.avoid = bool(walker.avoid)
        self.move_x, self.move_y = float(walker.move[0]), float(walker.move[1])
        goal = walker.goal
        if goal is None:
            self.goal = NO_GOAL
        elif hasattr(goal, "__len__"):
            self.goal, self.point_x, self.point_y = POINT_GOAL, float(goal[0]), float(goal[1])
        else:
            self.goal = int(goal) if 0 < goal < _NO_SUCH_ENTITY else _NO_SUCH_ENTITY

    @cfunc
    def begin_order(self, step: int) -> None:
        self.ordered, self.waypoint, self.stalled = step, NO_ROUTE, 0
        self.planned_x, self.planned_y = self.goal_x, self.goal_y
        self.stops_short = self.settled = self.looked = False
        self.need, self.delay = NEEDS_ROUTE, 0.0

    @cfunc
    def end_order(self) -> None:
        self.sought, self.waypoint, self.settled, self.stalled = NO_GOAL, NO_ROUTE, False, 0

    @cfunc
    def ask(self, need: int) -> None:
        if need > self.need:
            self.need, self.looked = need, False

    @cfunc
    def from_goal(self) -> float:
        return norm(self.goal_x - self.x, self.goal_y - self.y)

    @cfunc
    def way_left(self) -> float:
        return max(self.remaining - self.stop_distance, 0.0)
