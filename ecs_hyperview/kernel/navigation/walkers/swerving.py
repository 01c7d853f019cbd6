"""How a walker turns from its preferred velocity, for the sake of the walkers that it sees.

It sums a push out of the velocity obstacle of each, and so heads where fewest come against it.
It also turns as its fellows ahead do, and keeps its distance from them. Lanes come of the two.
Lengths here are in *widths*, the distance at which a pair just passes, and velocities in the
walker's speed. Both are measured along its heading, and to the right of that.
"""

from ecs_hyperview.kernel.common.native import cfunc, cinline, sqrt, whole
from ecs_hyperview.kernel.navigation.roadmap.segments import norm
from ecs_hyperview.kernel.navigation.walkers.agent import Agent, way_left
from ecs_hyperview.kernel.navigation.walkers.neighbours import Neighbours
from ecs_hyperview.kernel.navigation.walkers.right_of_way import can_touch, must_avoid, same_goal

ELBOW_ROOM = 1.5
"""Pixels that walkers keep between them, so that the solver has few contacts."""
_FELLOW_COSINE, _ONCOMING_COSINE = 0.9, -0.8
_IN_THE_WAY = 1.7
"""The square of a distance in widths."""
_MOST_SEEN = 400
_LOOK_RADII, _MOST_LOOK_STEPS, _CALM = 1.0, 8, 0.1
"""A walker looks ahead each time that it could have gone so far, or else this often. While it
sees only fellows and swerves by less than the last, it looks half as often."""
_RESIGNED_STEPS = 120
"""So does one that has been held up for so long."""
_NIMBLE, _MOST_CLUMSY = 0.5, 2.0

# These were found by an evolution strategy, over crossing streams, haulers, doors and marches.
# Where a name has CLUMSY, that much is added for each unit of `_clumsiness`.
_SIGHT_RADII, _CLUMSY_SIGHT, _SIGHT_LEAD = 7.8, 4.4, 0.3
"""The circle in which it looks, and the share of that by which the circle lies ahead."""
_OWN_MOTION, _THEIR_MOTION = 0.14, 0.21
"""How far it reckons with actual velocities, and not with the preferred ones."""
_PASS_ONCOMING, _PASS_CROSSING, _PASS_FELLOW, _PASS_SETTLED, _PASS_IDLE = 3.4, 3.0, 0.58, 1.05, 1.0
_CLUMSY_PASS, _CLUMSY_DITHER = 0.42, 0.27
_BERTH, _CLUMSY_BERTH = 1.07, 0.6
"""One whom it would miss by so many widths does not turn it."""
_RIGHT_BIAS, _DITHER, _NEAREST, _BRAKING = 0.04, 0.35, 1.44, 0.96
"""It passes on the right unless it is this far to the left, and is sure of the side this much
farther out. A push falls with the distance plus this. So much of it may change its pace."""
_ALIGNMENT, _QUEUE_ALIGNMENT = 0.6, 0.7
_SEPARATION, _QUEUE_SEPARATION, _SEPARATION_WIDTHS = 0.18, 0.7, 3.8
"""A *queue* is those with the same goal. It stays loose, so that others can get through."""
_UPSTREAM, _FULL_STREAM = 0.068, 3.1
_LAST_RADII = 7.3
"""Within so many radii of its goal, it heeds its fellows less and less."""
_ROUND_IDLE, _ROUND_ONCOMING = 4.5, 0.7
_MOST_SWERVE, _SWERVE_KEPT = 1.83, 0.28
_MAKING_WAY, _CLUMSY_WAY, _MAKING_WAY_WIDTHS, _HOMING = 1.7, 0.56, 2.1, 0.33


@cinline
def swerved(agent: Agent) -> tuple[float, float]:
    """Its preferred velocity, with its swerve."""
    if not (agent.swerve_x or agent.swerve_y):
        return agent.wish_x, agent.wish_y
    if agent.settled:
        x = agent.swerve_x * agent.speed + _HOMING * agent.wish_x
        y = agent.swerve_y * agent.speed + _HOMING * agent.wish_y
    else:
        x = (1 + agent.swerve_x) * agent.wish_x - agent.swerve_y * agent.wish_y
        y = (1 + agent.swerve_x) * agent.wish_y + agent.swerve_y * agent.wish_x
    most = agent.speed if agent.settled else agent.pace
    share = most / max(norm(x, y), most, 1e-9)
    return x * share, y * share


@cinline
def steps_between_looks(agent: Agent) -> int:
    steps: int = _MOST_LOOK_STEPS
    if agent.speed * _MOST_LOOK_STEPS > _LOOK_RADII * agent.radius:
        steps = max(whole(_LOOK_RADII * agent.radius / agent.speed + 0.5), 2)
    is_keen: bool = agent.alerted or agent.settled or agent.stalled > 0
    return steps if is_keen and agent.stalled < _RESIGNED_STEPS else 2 * steps


@cinline
def _clumsiness(agent: Agent) -> float:
    """By how many of its own radii its tightest turn at full speed is wider than a nimble one's."""
    turn = agent.speed * agent.speed / (agent.acceleration * agent.radius)
    return min(max(turn - _NIMBLE, 0.0), _MOST_CLUMSY)


@cfunc
def look(agent: Agent, neighbours: Neighbours) -> None:
    """Sets its swerve."""
    if agent.settled and (agent.alerted or agent.swerve_x or agent.swerve_y):
        _make_way(agent, neighbours)
    elif agent.settled or not agent.pace:
        agent.end_swerve()
    else:
        _look_ahead(agent, neighbours)


@cfunc
def _look_ahead(agent: Agent, neighbours: Neighbours) -> None:
    other: Agent
    x, y, clumsiness = agent.heading_x, agent.heading_y, _clumsiness(agent)
    sight = (_SIGHT_RADII + _CLUMSY_SIGHT * clumsiness) * agent.radius
    dither = _DITHER + _CLUMSY_DITHER * clumsiness
    per_speed, left = 1 / agent.speed, way_left(agent)
    own_on = 1 + _OWN_MOTION * ((agent.vx * x + agent.vy * y) * per_speed - 1)
    own_right = _OWN_MOTION * (agent.vy * x - agent.vx * y) * per_speed
    on, right, apart_on, apart_right, flow, stream = 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
    fellows, others = 0, 0
    faces_idle: bool = agent.is_blocked
    faces_oncoming = False
    lead = _SIGHT_LEAD * sight
    for i in range(min(neighbours.near(agent.x + lead * x, agent.y + lead * y, sight), _MOST_SEEN)):
        other = neighbours.agents[neighbours.found[i]]
        if other is agent or not (can_touch(agent, other) and must_avoid(agent, other)):
            continue
        width = agent.radius + other.radius + ELBOW_ROOM
        per_width, dx, dy = 1 / width, other.x - agent.x, other.y - agent.y
        ahead, aside = (dx * x + dy * y) * per_width, (dy * x - dx * y) * per_width
        square, cosine = ahead * ahead + aside * aside, other.heading_x * x + other.heading_y * y
        their_on = (other.vx * x + other.vy * y) * per_speed
        their_right = (other.vy * x - other.vx * y) * per_speed
        wished_on = cosine * other.pace * per_speed
        wished_right = (other.heading_y * x - other.heading_x * y) * other.pace * per_speed
        weight: float = _PASS_CROSSING
        berth = _BERTH + (_CLUMSY_BERTH * clumsiness if other.seeks and not other.settled else 0.0)
        if not other.seeks:
            weight, wished_on, wished_right = _PASS_IDLE, their_on, their_right
            faces_idle = faces_idle or (ahead > 0 and square < _IN_THE_WAY)
        elif other.settled:
            weight, wished_on, wished_right = _PASS_SETTLED, 0.0, 0.0
            other.alerted = other.steers
        elif cosine > _FELLOW_COSINE or same_goal(agent, other):
            queues: bool = same_goal(agent, other)
            turn = (their_right - wished_right) * (_QUEUE_ALIGNMENT if queues else _ALIGNMENT)
            flow, fellows = flow + (turn if ahead > 0 else 0.0), fellows + (1 if ahead > 0 else 0)
            push = max(1 / (square + 1e-6) - 1 / (_SEPARATION_WIDTHS * _SEPARATION_WIDTHS), 0.0)
            push *= _QUEUE_SEPARATION if queues else _SEPARATION
            apart_on, apart_right = apart_on - ahead * push, apart_right - aside * push
            if queues:
                continue
            weight = _PASS_FELLOW
        elif cosine < _ONCOMING_COSINE:
            weight = _PASS_ONCOMING
            faces_oncoming = faces_oncoming or (ahead > 0 and square < _IN_THE_WAY)
        elif ahead > 0:
            stream += wished_right
        others += 1 if weight != _PASS_FELLOW else 0
        if other.radius < agent.radius:
            weight *= other.radius / agent.radius
        closing_on = own_on - wished_on - _THEIR_MOTION * (their_on - wished_on)
        closing_right = own_right - wished_right - _THEIR_MOTION * (their_right - wished_right)
        push = weight * _sidestep(
            ahead, aside, closing_on, closing_right, berth, dither, left * per_width
        )
        on, right = on - _BRAKING * closing_right * push, right + closing_on * push
    on, right = on * (1 + _CLUMSY_PASS * clumsiness), right * (1 + _CLUMSY_PASS * clumsiness)
    # It heads up a stream that crosses its way, or that would carry it off.
    apart_right -= _UPSTREAM * min(max(stream, -_FULL_STREAM), _FULL_STREAM)
    heed = min(left / (_LAST_RADII * agent.radius), 1.0)
    on, right = on + heed * apart_on, right + heed * (apart_right + flow / max(fellows, 1))
    most: float = _MOST_SWERVE
    if faces_idle:
        most = _MOST_SWERVE + _ROUND_IDLE
        right += (-_ROUND_IDLE if agent.swerve_y < -0.3 else _ROUND_IDLE) * min(
            agent.stalled / 4, 1.0
        )
    elif faces_oncoming:
        right += _ROUND_ONCOMING * min(agent.stalled / 10, 1.0)
    share = (1 - _SWERVE_KEPT) * most / max(norm(on, right), most)
    agent.swerve_x = _SWERVE_KEPT * agent.swerve_x + share * on
    agent.swerve_y = _SWERVE_KEPT * agent.swerve_y + share * right
    if abs(agent.swerve_x) + abs(agent.swerve_y) < 1e-3:
        agent.end_swerve()
    agent.alerted = others > 0 or abs(agent.swerve_x) + abs(agent.swerve_y) > _CALM


@cinline
def _sidestep(
    ahead: float, aside: float, on: float, right: float, berth: float, dither: float, left: float
) -> float:
    """How hard to turn a relative velocity to its right, to miss one who is at this place."""
    square, closing = on * on + right * right, ahead * on + aside * right
    miss = on * aside - right * ahead
    if (closing <= 0) | (square < 0.01) | (miss * miss >= berth * berth * square):
        return 0.0
    if closing > square * left:
        return 0.0
    per_speed = 1 / sqrt(square)
    miss *= per_speed
    side = min(max((_RIGHT_BIAS - miss) / dither, -1.0), 1.0)
    return side * (berth - abs(miss)) / (berth * (closing * per_speed + _NEAREST))


@cfunc
def _make_way(agent: Agent, neighbours: Neighbours) -> None:
    """One who has arrived steps out of the line of each who has farther to go."""
    other: Agent
    agent.end_swerve()
    keenness = _MAKING_WAY / (1 + _CLUMSY_WAY * _clumsiness(agent))
    sight = _MAKING_WAY_WIDTHS * (2 * agent.radius + ELBOW_ROOM)
    for i in range(min(neighbours.near(agent.x, agent.y, sight), _MOST_SEEN)):
        other = neighbours.agents[neighbours.found[i]]
        if other.settled or not other.pace or way_left(other) < max(way_left(agent), 1.0):
            continue
        if same_goal(agent, other) or not (can_touch(agent, other) and must_avoid(other, agent)):
            continue
        x, y, dx, dy = other.heading_x, other.heading_y, agent.x - other.x, agent.y - other.y
        aside = (x * dy - y * dx) / (agent.radius + other.radius + ELBOW_ROOM)
        if 0 < x * dx + y * dy < way_left(other) + other.radius and abs(aside) < 1:
            push = keenness * (1 - aside if aside > 0 else -1 - aside)
            agent.swerve_x, agent.swerve_y = agent.swerve_x - y * push, agent.swerve_y + x * push
