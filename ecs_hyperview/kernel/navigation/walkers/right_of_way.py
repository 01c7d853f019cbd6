"""Which of two walkers makes room for the other."""

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.navigation.roadmap.segments import norm
from ecs_hyperview.kernel.navigation.walkers.agent import Agent

_YIELDED = 0.86
"""The part of the avoiding that falls to the one without the right of way."""
_FOLLOWERS_SHARE = 0.77
"""The same for the one behind, of two who go one way."""
_TRIVIAL_DELAY = 5.0
"""Steps."""


@cfunc
def must_avoid(agent: Agent, other: Agent) -> bool:
    """Not if they pass through each other, nor if one is what the other is after."""
    if agent.footprint is not other.footprint or not agent.footprint.flags & agent.footprint.mask:
        mine, theirs = agent.footprint, other.footprint
        if not (mine.flags & theirs.mask and theirs.flags & mine.mask):
            return False
    if agent.goal == other.entity or other.goal == agent.entity:
        return False
    return other.seeks or norm(agent.goal_x - other.x, agent.goal_y - other.y) > other.radius


@cfunc
def same_goal(agent: Agent, other: Agent) -> bool:
    if agent.goal != other.goal:
        return False
    return agent.goal > 0 or (agent.point_x == other.point_x and agent.point_y == other.point_y)


@cfunc
def _is_nearly_there(agent: Agent) -> bool:
    return agent.settled or (agent.stalled > 0 and agent.way_left() < 4 * agent.radius)


@cfunc
def share_of(agent: Agent, other: Agent) -> float:
    """How much of the avoiding falls to the first of two who both steer."""
    farther: bool = agent.remaining > other.remaining or (
        agent.remaining == other.remaining and agent.entity > other.entity
    )
    if same_goal(agent, other):
        return 1.0 if farther else 0.0
    if _is_nearly_there(agent) or _is_nearly_there(other):
        return (other.way_left() + 1) / (agent.way_left() + other.way_left() + 2)
    if agent.wish_x * other.wish_x + agent.wish_y * other.wish_y > 0.5 * agent.speed * other.speed:
        x, y = agent.wish_x + other.wish_x, agent.wish_y + other.wish_y
        behind: bool = (other.x - agent.x) * x + (other.y - agent.y) * y > 0
        return _FOLLOWERS_SHARE if behind else 1 - _FOLLOWERS_SHARE
    if agent.ordered != other.ordered:
        # So one who has been to a crowded place and turned round gets out through those who wait.
        return _YIELDED if agent.ordered < other.ordered else 1 - _YIELDED
    if agent.by_wall or other.by_wall:
        # In a door the winner must go on winning, and it does since it gets ever nearer.
        return _YIELDED if farther else 1 - _YIELDED
    # In the open the one who has lost more time wins, or a stream would carry it away.
    ratio = (_TRIVIAL_DELAY + agent.delay) / (_TRIVIAL_DELAY + other.delay)
    return 1 / (1 + ratio * ratio * ratio * ratio)
