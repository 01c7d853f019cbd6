"""What the kernel knows of one walker."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc, cinline
from ecs_hyperview.kernel.navigation.roadmap.segments import Footprint, Segment, norm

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

    # Found anew in each step. What neighbours read comes first, to lie in few cache lines.
    x: float
    y: float
    """Its centre."""
    vx: float
    vy: float
    radius: float
    """Of a circle that holds it."""
    heading_x: float
    heading_y: float
    pace: float
    """The direction and the length of its preferred velocity."""
    remaining: float
    """How far it has yet to go."""
    footprint: Footprint
    collides: bool
    seeks: bool
    """Whether it has a goal, and that is there."""
    steers: bool
    """Whether avoidance may change its velocity."""
    presses: bool
    """Whether it is as near to its goal as a route can lead, and now only slides along walls."""
    is_blocked: bool
    """Whether one who has no goal is close ahead."""
    waits: bool
    """Whether it stands in line, and so does not press on."""
    is_clear: bool
    """Whether its new velocity is sure to keep it from touching any other walker."""
    clears_walls: bool
    """The same for still walls."""
    wish_x: float
    wish_y: float
    """Its preferred velocity."""
    gives_way_to: int
    """The entity for which it waits though they go different ways, or 0."""
    reach: float
    """How far from its centre it may need room in this step."""
    inverse_mass: float
    row: int
    """In the body table, or -1."""
    goal_row: int
    """Where its goal was last found there."""
    goal_reach: float
    """How far the goal's shape goes from its centre."""

    # A cache of the walls around it.
    segments: list[Segment]
    gathered_x: float
    gathered_y: float
    gathered_reach: float
    """They are all that its footprint may meet from this far from there, along each axis."""
    gathered_room: float
    """And it meets none of them from this far."""
    gathered_version: int
    """That of the walls, or -1."""

    entity: int
    goal: int
    point_x: float
    point_y: float
    speed: float
    acceleration: float
    move_x: float
    move_y: float
    slip: float
    stop_distance: float
    avoid: bool
    is_circle: bool

    # Game state, which `memory` saves.
    settled: bool
    """Whether it has arrived, though others may have nudged it since."""
    is_close: bool
    """Whether one whom it avoids was within reach, when that was last asked."""
    by_wall: bool
    """The same for a wall."""
    alerted: bool
    """Whether it has reason to look round: it saw others or, once settled, was seen by one."""
    stops_short: bool
    """Whether its route ends at the nearest place to where that leads."""
    looked: bool
    """Whether, since its need arose, it has found that no straight line will do."""
    need: int
    waypoint: int
    sought: int
    """The `goal` of the last step, or NO_GOAL if it did not seek."""
    goal_x: float
    goal_y: float
    """Where its centre is to go."""
    swerve_x: float
    swerve_y: float
    """What it adds to its preferred velocity, as shares of that: onward and to the right. Once it
    has settled, they are shares of its speed along the scene's axes."""
    stalled: int
    """Rises in each step in which it is held up."""
    delay: float
    """The steps that it has lost of late, which earn it the right of way."""
    ordered: int
    """The step in which it got its goal."""
    planned_x: float
    planned_y: float
    """Where the route leads."""

    def __init__(self, entity: int, footprint: Footprint) -> None:
        self.entity, self.row, self.footprint = entity, -1, footprint
        self.goal = self.sought = NO_GOAL
        self.is_circle = self.seeks = self.settled = False
        self.goal_x = self.goal_y = self.point_x = self.point_y = 0.0
        self.gathered_x = self.gathered_y = self.gathered_reach = self.gathered_room = 0.0
        self.goal_row, self.gathered_version, self.segments = 0, -1, []
        self.begin_order(0)

    @cfunc
    def take_fields(self, walker: Any) -> None:
        self.speed, self.acceleration = float(walker.speed), float(walker.acceleration)
        self.slip, self.stop_distance = float(walker.slip), float(walker.stop_distance)
        self.avoid = bool(walker.avoid)
        self.move_x, self.move_y = float(walker.move[0]), float(walker.move[1])
        goal = walker.goal
        if goal is None:
            self.goal = NO_GOAL
        elif type(goal) is tuple or (type(goal) is not int and hasattr(goal, "__len__")):
            self.goal, self.point_x, self.point_y = POINT_GOAL, float(goal[0]), float(goal[1])
        else:
            self.goal = int(goal) if 0 < goal < _NO_SUCH_ENTITY else _NO_SUCH_ENTITY

    @cfunc
    def begin_order(self, step: int) -> None:
        self.ordered, self.stalled, self.delay = step, 0, 0.0
        self.is_close = self.by_wall = False
        self.swerve_x, self.swerve_y, self.alerted = 0.0, 0.0, True
        self.forget_route()

    @cfunc
    def forget_route(self) -> None:
        if self.settled:
            self.swerve_x = self.swerve_y = 0.0
        self.waypoint, self.need = NO_ROUTE, NEEDS_ROUTE
        self.planned_x, self.planned_y = self.goal_x, self.goal_y
        self.stops_short = self.settled = self.looked = False

    @cfunc
    def end_swerve(self) -> None:
        self.swerve_x, self.swerve_y, self.alerted = 0.0, 0.0, False

    @cfunc
    def end_order(self) -> None:
        self.sought, self.waypoint, self.settled, self.stalled = NO_GOAL, NO_ROUTE, False, 0
        self.end_swerve()

    @cfunc
    def ask(self, need: int) -> None:
        if need > self.need:
            self.need, self.looked = need, False

    @cfunc
    def from_goal(self) -> float:
        return norm(self.goal_x - self.x, self.goal_y - self.y)


@cinline
def way_left(agent: Agent) -> float:
    return max(agent.remaining - agent.stop_distance, 0.0)
