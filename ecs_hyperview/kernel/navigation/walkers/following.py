"""Following a route: which waypoint to head for, and how fast."""

from ecs_hyperview.kernel.common.native import cfunc, cinline, floor, sqrt
from ecs_hyperview.kernel.navigation.roadmap.segments import norm
from ecs_hyperview.kernel.navigation.roadmap.wall_grid import WallGrid
from ecs_hyperview.kernel.navigation.walkers.agent import (
    LAST_LEG,
    NEEDS_REVIEW,
    NEEDS_ROUTE,
    NO_ROUTE,
    Agent,
    way_left,
)
from ecs_hyperview.kernel.navigation.walkers.waypoints import Waypoints

_LOOK_EVERY = 16
"""Steps, and a power of two. Walkers take turns to look for a short cut and check their route."""
_WAITING_STEPS = 60
"""One that has been held up for longer looks less often."""
_LOOK_CELLS = 6
"""How far along its leg a walker checks that the way is still clear."""
_LENIENCE = 0.5
"""It is still on its way while so much of its footprint passes, since it slides round the rest."""
_STUCK_STEPS = 8
_CORNER_RADII = 4
_DRIFT = 0.3
"""A route is reviewed once the goal is this share of the way that is left from where it leads."""
_UNSETTLING_RADII, _SHUT_OUT_STEPS = 8, 30
"""One who has arrived sets out anew if it is pushed so far, or is kept from its place so long."""
_ARRIVED = 0.5
"""Pixels."""


@cfunc
def follow_route(agent: Agent, ways: Waypoints, grid: WallGrid, step: int) -> None:
    """Sets the agent's preferred velocity, and asks for a new route if it needs one."""
    if agent.waypoint == NO_ROUTE:
        _set_out(agent, grid)
        return
    every = _LOOK_EVERY if agent.stalled <= _WAITING_STEPS else 4 * _LOOK_EVERY
    looks: bool = (step + agent.entity) & (every - 1) == 0
    dx, dy = _leg_to(agent, ways, agent.waypoint)
    leg = norm(dx, dy)
    # The last waypoint of a route that stops short is never passed.
    is_end: bool = agent.stops_short and agent.waypoint >= 0 and ways.after(agent.waypoint) < 0
    if agent.waypoint >= 0:
        is_near: bool = leg < grid.width and (step + agent.entity) & 3 == 0 and not is_end
        is_near = is_near and (agent.vx != 0 or agent.vy != 0)
        if (leg <= agent.speed and not is_end) or (
            (looks or is_near) and _sees_next(agent, ways, grid, leg)
        ):
            agent.stops_short = agent.stops_short and not is_end
            agent.waypoint, looks, is_end = ways.after(agent.waypoint), False, False
            dx, dy = _leg_to(agent, ways, agent.waypoint)
            leg = norm(dx, dy)
    agent.remaining = leg + (ways.rest_of(agent.waypoint) if agent.waypoint >= 0 else 0.0)
    if looks and not agent.need and leg > 0:
        _check_route(agent, grid, dx, dy, leg)
    agent.presses = is_end and _is_past_end(agent, dx, dy, leg, grid)
    if agent.presses:
        dx, dy = _leg_to(agent, ways, LAST_LEG)
        agent.remaining = leg = norm(dx, dy)
    room = agent.remaining - agent.stop_distance
    strayed = agent.radius * (_UNSETTLING_RADII if agent.stalled <= _SHUT_OUT_STEPS else 0.5)
    if room > max(strayed, _ARRIVED) if agent.settled else room < _ARRIVED:
        agent.settled = not agent.settled
        agent.end_swerve()
    _head(agent, dx, dy, leg)


@cfunc
def _set_out(agent: Agent, grid: WallGrid) -> None:
    """One that waits for its first route goes straight, while there is room that way."""
    dx, dy = agent.goal_x - agent.x, agent.goal_y - agent.y
    agent.remaining = leg = norm(dx, dy)
    share = 2 * grid.width / max(leg, 2 * grid.width)
    if grid.is_clear(agent.footprint, 1.0, agent.x, agent.y, share * dx, share * dy, agent.goal):
        _head(agent, dx, dy, leg)


@cinline
def _head(agent: Agent, dx: float, dy: float, leg: float) -> None:
    if leg > 0 and way_left(agent) > 0 and agent.acceleration > 0:
        agent.pace = _speed_to_stop(way_left(agent), agent.speed, agent.acceleration)
        agent.heading_x, agent.heading_y = dx / leg, dy / leg
        agent.wish_x, agent.wish_y = agent.pace * agent.heading_x, agent.pace * agent.heading_y


@cinline
def _leg_to(agent: Agent, ways: Waypoints, waypoint: int) -> tuple[float, float]:
    if waypoint < 0:
        return agent.goal_x - agent.x, agent.goal_y - agent.y
    return ways.x_of(waypoint) - agent.x, ways.y_of(waypoint) - agent.y


@cfunc
def _is_past_end(agent: Agent, dx: float, dy: float, leg: float, grid: WallGrid) -> bool:
    """Whether it is by the last waypoint and no farther from the goal, so that it can slide on."""
    beyond = norm(agent.goal_x - agent.x - dx, agent.goal_y - agent.y - dy)
    return leg < grid.width + grid.height and agent.from_goal() <= beyond + agent.speed


@cfunc
def _sees_next(agent: Agent, ways: Waypoints, grid: WallGrid, leg: float) -> bool:
    following = ways.after(agent.waypoint)
    dx, dy = _leg_to(agent, ways, following)
    besides = agent.goal if following < 0 else 0
    # In a crowd not all can pass over the waypoint itself.
    scale = _LENIENCE if agent.is_close and leg < _CORNER_RADII * agent.radius else 1.0
    return grid.is_clear(agent.footprint, scale, agent.x, agent.y, dx, dy, besides)


@cfunc
def _check_route(agent: Agent, grid: WallGrid, dx: float, dy: float, leg: float) -> None:
    if agent.waypoint != LAST_LEG:
        drift = norm(agent.goal_x - agent.planned_x, agent.goal_y - agent.planned_y)
        if drift > _DRIFT * agent.remaining and (drift > grid.width or agent.stops_short):
            agent.ask(NEEDS_REVIEW)
    share = min(_LOOK_CELLS * grid.width / leg, 1.0)
    is_stuck: bool = agent.stalled > _STUCK_STEPS and not (agent.stops_short or agent.is_close)
    scale = 1.0 if is_stuck else _LENIENCE
    if not grid.is_clear(
        agent.footprint, scale, agent.x, agent.y, share * dx, share * dy, agent.goal
    ):
        agent.ask(NEEDS_ROUTE)


@cinline
def _speed_to_stop(room: float, speed: float, brake: float) -> float:
    """The greatest speed from which it can stop within `room`, in whole steps."""
    if room * brake > speed * (speed + brake):
        return speed
    steps = floor(0.5 * sqrt(1 + 8 * room / brake) - 0.5)
    return min(speed, room / (steps + 1) + 0.5 * brake * steps)
