"""What a walker does that others hold up: it waits in line, backs off, or at last shoves.

A *turn* is the step plus the walker's entity, so that they do not all act at once.
"""

from ecs_hyperview.kernel.common.native import cinline
from ecs_hyperview.kernel.navigation.walkers.agent import POINT_GOAL, Agent
from ecs_hyperview.kernel.navigation.walkers.right_of_way import (
    IN_LINE,
    go_one_way,
    goes_second,
    same_goal,
)

_ROUND_STEPS, _LONG_ROUND_STEPS, _RETRY_STEPS, _BACKING_STEPS = 64, 256, 6, 10
"""In each round, one who waits tries to get on for so long, and one who is wedged backs off."""
_QUEUEING_STEPS, _WEDGED_STEPS, _PATIENCE_STEPS = 20, 120, 180
"""Once it has been held up for so long, a walker waits in line, backs off, or shoves."""
_PATIENT_DELAY = 70.0
_SHOVING_STEPS = 30
"""Once it shoves, it goes on for so many steps of progress."""
_DELAY_KEPT = 0.995
"""From one step to the next."""
_THRONG_RADII = 24


@cinline
def note_progress(agent: Agent) -> None:
    """Brings `stalled` and `delay` up to date, once it has its preferred velocity."""
    wanted = agent.wish_x * agent.wish_x + agent.wish_y * agent.wish_y
    made = agent.vx * agent.wish_x + agent.vy * agent.wish_y
    agent.delay *= _DELAY_KEPT
    if made < wanted:
        agent.delay += min(1 - made / wanted, 2.0)
    if made < 0.25 * wanted:
        agent.stalled += 1
        if agent.stalled >= _PATIENCE_STEPS:
            agent.stalled = _PATIENCE_STEPS + _SHOVING_STEPS
    elif agent.stalled > _PATIENCE_STEPS and agent.is_close:
        agent.stalled -= 1
    else:
        agent.stalled = agent.stalled * 7 // 8


@cinline
def lose_patience(agent: Agent) -> None:
    """One who tries in vain to get round someone in a door keeps moving, so its delay decides."""
    if agent.is_blocked and agent.by_wall and agent.delay > _PATIENT_DELAY and not shoves(agent):
        agent.stalled, agent.delay = _PATIENCE_STEPS + _SHOVING_STEPS, 0.0


@cinline
def may_line_up(agent: Agent) -> bool:
    return agent.stalled > _QUEUEING_STEPS


@cinline
def line_up(agent: Agent, other: Agent, x: float, y: float) -> None:
    """Has it wait for one who is beside it along this unit vector, if that one goes first.

    So nobody presses from behind, and the front of a jam can give way.
    """
    is_ahead: bool = x * agent.heading_x + y * agent.heading_y > IN_LINE
    is_slow: bool = 16 * (agent.vx * agent.vx + agent.vy * agent.vy) <= agent.speed * agent.speed
    recedes: bool = agent.vx * agent.heading_x + agent.vy * agent.heading_y < -0.1 * agent.speed
    if not (may_line_up(agent) & is_ahead & (is_slow | recedes)):
        return
    if not other.seeks:
        agent.waits = agent.waits or (_is_in_throng(agent) and not agent.by_wall)
    elif other.settled:
        agent.waits = agent.waits or same_goal(agent, other)
    elif other.pace and goes_second(agent, other):
        agent.waits = True
        if not (same_goal(agent, other) or go_one_way(agent, other)):
            agent.gives_way_to = other.entity
    elif min(agent.stalled, other.stalled) > _WEDGED_STEPS:
        along = agent.heading_x * other.heading_x + agent.heading_y * other.heading_y
        agent.waits = agent.waits or (along > 0 and _is_in_throng(agent))


@cinline
def stands_in_line(agent: Agent, turn: int) -> bool:
    if not agent.waits:
        return False
    if agent.stalled > _PATIENCE_STEPS and _is_near_goal(agent):
        return turn % _LONG_ROUND_STEPS >= _RETRY_STEPS
    return turn % _ROUND_STEPS >= _RETRY_STEPS


@cinline
def backs_off(agent: Agent, turn: int) -> bool:
    """It does if others have long held it up, though it waits for none of them."""
    if agent.stalled < _WEDGED_STEPS or turn % _ROUND_STEPS >= _BACKING_STEPS:
        return False
    if agent.waits or agent.is_blocked or agent.settled or agent.stops_short:
        return False
    if _is_near_goal(agent):
        return agent.is_close and agent.by_wall and agent.goal == POINT_GOAL
    return agent.is_close


@cinline
def way_back(agent: Agent, turn: int) -> tuple[float, float]:
    """A velocity back and to one side. It differs in each round, so that no jam lasts."""
    right = 0.35 * ((turn // _ROUND_STEPS * 3 + agent.entity) % 5 - 2)
    x, y = -0.7 * agent.wish_x, -0.7 * agent.wish_y
    return x - right * agent.wish_y, y + right * agent.wish_x


@cinline
def shoves(agent: Agent) -> bool:
    """Whether it has waited long enough for one who does not steer, and may be blocking a door."""
    return agent.stalled > _PATIENCE_STEPS and (agent.by_wall or not _is_in_throng(agent))


@cinline
def _is_in_throng(agent: Agent) -> bool:
    """Whether it is near the entity that it is after, where all wait their turn."""
    return agent.goal != POINT_GOAL and _is_near_goal(agent)


@cinline
def _is_near_goal(agent: Agent) -> bool:
    return agent.remaining < _THRONG_RADII * agent.radius
