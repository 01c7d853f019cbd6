"""How a walker turns from its preferred velocity, for the sake of the walkers around it."""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc, sqrt
from ecs_hyperview.kernel.navigation.roadmap.segments import norm
from ecs_hyperview.kernel.navigation.walkers.agent import LAST_LEG, POINT_GOAL, Agent
from ecs_hyperview.kernel.navigation.walkers.right_of_way import same_goal

ELBOW_ROOM = 1.5
"""Pixels that walkers keep between them, so that the solver has few contacts."""
PATIENCE_STEPS = 180
"""A walker that has been held up for so long shoves those who do not steer."""
_QUEUE_STEPS = 60
"""One that has been held up for so long is waiting in line, and its fellows do not pass it."""
_RIGHT_BIAS = 0.7
"""Two that meet pass on the right, unless they are this share of their width to the left."""
_SWARM_RADII = 24
"""Those who chase one entity go round each other freely within so many radii of it."""
_LAST_RADII = 8
"""Within so many radii of its goal, a walker no longer follows the flow."""

# Weights, found by a search over crossing streams, haulers, doors and marches.
_SEPARATION, _ALIGNMENT, _MAKING_WAY = 0.28, 0.9, 0.8
_KEEP_RIGHT, _KEEP_RIGHT_STALLED, _MOST_TURN = 0.13, 0.28, 2.3
_BEHIND_LEFT, _BEHIND_RIGHT, _PRESS_LEFT, _PRESS_RIGHT = 0.71, 0.28, 0.25, 0.52
_FULL_STREAM = 10
"""So many who cross a walker's way turn it as far as any number do."""
_PASS_WALKING, _PASS_CROSSING, _PASS_SETTLED, _PASS_FELLOW = 0.3, 0.45, 0.5, 0.12


@cfunc
def _is_passing(agent: Agent) -> bool:
    """Whether it is on its way, and not one of a crowd round a building."""
    in_the_open: bool = agent.goal == POINT_GOAL and not agent.stops_short
    return agent.seeks and (in_the_open or agent.remaining > _SWARM_RADII * agent.radius)


@final
@cclass
class Swerve:
    """Sums what each neighbour asks of one walker."""

    pace: float
    """The walker's preferred speed."""
    _x: float
    _y: float
    _rightward: float
    """A share of its preferred speed."""
    _flow: float
    """The sideways velocities of the fellows ahead, times its preferred speed."""
    _fellows: int
    _crossing: float
    """The same for the preferred velocities of those who cross its way."""

    @cfunc
    def begin(self, agent: Agent) -> None:
        self.pace, self._fellows = norm(agent.wish_x, agent.wish_y), 0
        self._x = self._y = self._rightward = self._flow = self._crossing = 0.0

    @cfunc
    def note_close(self, agent: Agent, other: Agent, apart: float, closeness: float) -> None:
        """`closeness` goes from 0 to 1, where they touch."""
        dx, dy = other.x - agent.x, other.y - agent.y
        if agent.settled:
            if other.seeks and not same_goal(agent, other):
                self._make_way(agent, other)
            return
        along = agent.wish_x * other.wish_x + agent.wish_y * other.wish_y
        if along > 0:
            share = _SEPARATION * self.pace * closeness / apart
            self._x, self._y = self._x - dx * share, self._y - dy * share
        if agent.stalled and dx * agent.wish_x + dy * agent.wish_y > 0:
            if not other.seeks and agent.stalled <= PATIENCE_STEPS:
                self._rightward += min(agent.stalled / 4, 4.0)
            elif along < -0.5 * self.pace * self.pace and not other.settled:
                self._rightward += _KEEP_RIGHT_STALLED * min(agent.stalled / 10, 1.0)

    @cfunc
    def note_seen(self, agent: Agent, other: Agent, square: float) -> None:
        """For a walker that is on its way. `square` is that of the distance between them."""
        dx, dy, pace = other.x - agent.x, other.y - agent.y, self.pace
        along = agent.wish_x * other.wish_x + agent.wish_y * other.wish_y
        if dx * agent.wish_x + dy * agent.wish_y > 0 and not other.settled:
            # Following fellows and keeping right of the oncoming is what makes lanes.
            if along > 0.5 * pace * pace:
                self._flow += other.vy * agent.wish_x - other.vx * agent.wish_y
                self._fellows += 1
            elif along < -0.5 * pace * pace:
                self._rightward += _KEEP_RIGHT
            elif _is_passing(agent) and _is_passing(other) and not same_goal(agent, other):
                self._crossing += other.wish_y * agent.wish_x - other.wish_x * agent.wish_y
        closing = (agent.wish_x - other.vx) * dx + (agent.wish_y - other.vy) * dy
        if closing > 0 and closing * closing > 0.04 * pace * pace * square:
            self._sidestep(agent, other, closing, along)

    @cfunc
    def velocity(self, agent: Agent) -> tuple[float, float]:
        right = min(self._rightward, 1.0) if agent.stalled < 4 else self._rightward
        onward, is_far = 0.0, agent.remaining > _LAST_RADII * agent.radius
        if self._flow and is_far:
            right += _ALIGNMENT * self._flow / (self._fellows * self.pace * self.pace)
        if self._crossing and is_far:
            # It heads upstream, or the stream would carry it off. The sides differ to break a tie.
            stream = min(max(self._crossing / (_FULL_STREAM * self.pace * self.pace), -1.0), 1.0)
            right -= stream * (_BEHIND_LEFT if stream > 0 else _BEHIND_RIGHT)
            onward = stream * (_PRESS_LEFT if stream > 0 else -_PRESS_RIGHT)
        x = self._x + onward * agent.wish_x - right * agent.wish_y
        y = self._y + onward * agent.wish_y + right * agent.wish_x
        if not (x or y):
            return agent.wish_x, agent.wish_y
        most = agent.speed if agent.settled else self.pace
        share = min(_MOST_TURN * most / max(norm(x, y), 1e-9), 1.0)
        x, y = agent.wish_x + share * x, agent.wish_y + share * y
        share = most / max(norm(x, y), most, 1e-9)
        return x * share, y * share

    @cfunc
    def _sidestep(self, agent: Agent, other: Agent, closing: float, along: float) -> None:
        """Adds a part of the least change that leaves the other's velocity obstacle."""
        vx, vy = agent.wish_x - other.vx, agent.wish_y - other.vy
        both, square = agent.radius + other.radius + ELBOW_ROOM, vx * vx + vy * vy
        aside = vx * (other.y - agent.y) - vy * (other.x - agent.x)
        if aside * aside >= both * both * square or closing * self.pace > square * agent.way_left():
            return
        weight = self._weight(agent, other, along)
        if not weight:
            return
        per_speed = 1 / sqrt(square)
        aside, ahead = aside * per_speed, closing * per_speed
        side = -1.0 if aside > (_RIGHT_BIAS * both if along < 0 else 0.0) else 1.0
        steps = max((ahead - sqrt(max(both * both - aside * aside, 0.0))) * per_speed, 2.0)
        push = weight * side * (both + side * aside) * per_speed / steps
        self._x, self._y = self._x - vy * push, self._y + vx * push

    @cfunc
    def _weight(self, agent: Agent, other: Agent, along: float) -> float:
        if not other.seeks:
            return 1.0
        if same_goal(agent, other) and (
            agent.goal == POINT_GOAL
            or agent.waypoint != LAST_LEG
            or agent.remaining > _SWARM_RADII * agent.radius
        ):
            return 0.0 if other.settled or other.stalled > _QUEUE_STEPS else _PASS_FELLOW
        if other.settled:
            return 0.0 if agent.stalled and not same_goal(agent, other) else _PASS_SETTLED
        return _PASS_CROSSING if abs(along) < 0.5 * self.pace * self.pace else _PASS_WALKING

    @cfunc
    def _make_way(self, agent: Agent, other: Agent) -> None:
        """One who has arrived steps out of the line of one who has farther to go."""
        pace = norm(other.wish_x, other.wish_y)
        if not pace or other.way_left() < max(agent.way_left(), 1.0):
            return
        dx, dy, x, y = agent.x - other.x, agent.y - other.y, other.wish_x, other.wish_y
        x, y, both = x / pace, y / pace, agent.radius + other.radius
        aside = x * dy - y * dx
        if 0 < x * dx + y * dy < other.way_left() + both and abs(aside) < both:
            push = _MAKING_WAY * (agent.speed if aside > 0 else -agent.speed)
            self._x -= y * push + agent.wish_x
            self._y += x * push - agent.wish_y
