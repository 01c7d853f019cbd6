"""Which of two walkers makes room for the other."""

from ecs_hyperview.kernel.common.native import cinline
from ecs_hyperview.kernel.navigation.walkers.agent import Agent, way_left

_JAM_STEPS = 60
"""Two who have been held up for longer are in a jam, as are any by a wall."""
IN_LINE = 0.5
"""A cosine, above which two directions count as one."""
_IN_A_QUEUE, _IN_A_JAM, _YIELDED = 0.55, 0.9, 0.97
"""The part of the avoiding that falls to the one without the right of way."""
_TRIVIAL_DELAY, _TRIVIAL_RADII = 10.0, 6.5
"""Steps, and radii of the way that is left."""


@cinline
def can_touch(agent: Agent, other: Agent) -> bool:
    return (
        agent.footprint.flags & other.footprint.mask != 0
        and other.footprint.flags & agent.footprint.mask != 0
    )


@cinline
def must_avoid(agent: Agent, other: Agent) -> bool:
    """Not if one is what the other is after, or stands on it."""
    if agent.goal == other.entity or other.goal == agent.entity:
        return False
    dx, dy = agent.goal_x - other.x, agent.goal_y - other.y
    return other.seeks or dx * dx + dy * dy > other.radius * other.radius


@cinline
def same_goal(agent: Agent, other: Agent) -> bool:
    if agent.goal != other.goal:
        return False
    return agent.goal > 0 or (agent.point_x == other.point_x and agent.point_y == other.point_y)


@cinline
def go_one_way(agent: Agent, other: Agent) -> bool:
    return agent.heading_x * other.heading_x + agent.heading_y * other.heading_y > IN_LINE


@cinline
def goes_second(agent: Agent, other: Agent) -> bool:
    """Whether the first does, in a jam. The answer lasts, so the winner goes on winning."""
    if same_goal(agent, other) and agent.remaining != other.remaining:
        return agent.remaining > other.remaining
    if go_one_way(agent, other):
        x, y = agent.heading_x + other.heading_x, agent.heading_y + other.heading_y
        return (other.x - agent.x) * x + (other.y - agent.y) * y > 0
    # The newer order goes first, which lets a hauler out of a dead end.
    if agent.ordered != other.ordered:
        return agent.ordered < other.ordered
    # Any order would do in which those who are bound for one place stand together.
    lead = (agent.goal_x - other.goal_x) + 0.618 * (agent.goal_y - other.goal_y)
    return lead < 0 if lead else agent.entity > other.entity


@cinline
def share_of(agent: Agent, other: Agent) -> float:
    """How much of the avoiding falls to the first, who steers. The lighter moves more."""
    if not other.steers:
        return 1.0
    share = _share_of_equals(agent, other)
    own = share * agent.inverse_mass
    total = own + (1 - share) * other.inverse_mass
    return own / total if total else share


@cinline
def _share_of_equals(agent: Agent, other: Agent) -> float:
    jammed: bool = agent.by_wall or other.by_wall or min(agent.stalled, other.stalled) > _JAM_STEPS
    queue: bool = same_goal(agent, other)
    if queue and (agent.settled or other.settled):
        return 1.0 if goes_second(agent, other) else 0.0
    if jammed and not queue and agent.settled != other.settled:
        return _YIELDED if agent.settled else 1 - _YIELDED
    arriving: bool = agent.settled if jammed else _is_arriving(agent) or _is_arriving(other)
    if arriving and not queue:
        return (way_left(other) + 1) / (way_left(agent) + way_left(other) + 2)
    # Priority inheritance: who is made to give way may push others aside for that.
    if agent.gives_way_to == other.entity or other.gives_way_to == agent.entity:
        return _YIELDED if agent.gives_way_to == other.entity else 1 - _YIELDED
    if (agent.gives_way_to == 0) != (other.gives_way_to == 0):
        return _YIELDED if other.gives_way_to else 1 - _YIELDED
    if jammed or queue:
        share = _IN_A_JAM if jammed else _IN_A_QUEUE
        return share if goes_second(agent, other) else 1 - share
    # In the open that one wins who has lost more time and has farther to go. So no stream carries
    # a walker off, and one who has been to a crowded place gets out through those who wait.
    trivial = _TRIVIAL_RADII * agent.radius
    ratio = (_TRIVIAL_DELAY + agent.delay) * (trivial + way_left(agent))
    ratio /= (_TRIVIAL_DELAY + other.delay) * (trivial + way_left(other))
    return 1 / (1 + ratio * ratio * ratio * ratio)


@cinline
def _is_arriving(agent: Agent) -> bool:
    return agent.settled or (agent.stalled > 0 and way_left(agent) < 4 * agent.radius)
