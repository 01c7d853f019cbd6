"""Local avoidance, in two stages.

A walker first swerves, by velocity obstacles and the rules of flocking. Then the speeds at
which close neighbours near each other are limited, and the one without the right of way makes room.
ORCA's one stage would find no velocity in a dense crowd, where this one still flows.
"""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, Doubles, cclass, cfunc, sqrt
from ecs_hyperview.kernel.navigation.roadmap.segments import Segment, norm
from ecs_hyperview.kernel.navigation.roadmap.wall_grid import WallGrid
from ecs_hyperview.kernel.navigation.walkers.agent import Agent
from ecs_hyperview.kernel.navigation.walkers.limits import SpeedLimits
from ecs_hyperview.kernel.navigation.walkers.neighbours import Neighbours
from ecs_hyperview.kernel.navigation.walkers.right_of_way import must_avoid, share_of
from ecs_hyperview.kernel.navigation.walkers.swerving import ELBOW_ROOM, PATIENCE_STEPS, Swerve

_CLOSING_SHARE, _PARTING_SHARE = 0.58, 0.2
"""Of the gap beyond their elbow room, what two close in a step; and of a lack, what they mend."""
_HORIZON_STEPS, _HORIZON_RADII = 40.0, 4.2
"""A walker looks ahead by the lesser of these."""
_LEAST_SHUFFLE = 0.08
"""A share of its preferred speed. A walker that is held to less than this waits instead."""
_KNOCKED = 1.5
"""A walker that goes so many times its own speed has been knocked flying, and cannot steer."""


@cfunc
def accelerated(agent: Agent, x: float, y: float) -> tuple[float, float]:
    """The velocity nearest to this one that it can have in one step."""
    dx, dy = x - agent.vx, y - agent.vy
    if dx * dx + dy * dy <= agent.acceleration * agent.acceleration:
        return x, y
    share = agent.acceleration / norm(dx, dy)
    return agent.vx + dx * share, agent.vy + dy * share


@final
@cclass
class Avoidance:
    """It holds nothing from one step to the next."""

    _neighbours: Neighbours
    _limits: SpeedLimits
    _swerve: Swerve
    _inverse_mass: Doubles

    def __init__(self) -> None:
        self._neighbours, self._limits, self._swerve = Neighbours(), SpeedLimits(), Swerve()

    @cfunc
    def resolve(self, agents: list[Agent], grid: WallGrid, inverse_mass: Doubles) -> None:
        """Gives walkers that collide their velocities for this step."""
        agent: Agent
        limits = self._limits
        count: int = len(agents)
        self._inverse_mass = inverse_mass
        for agent in agents:
            most = _KNOCKED * agent.speed
            agent.steers = agent.seeks and agent.avoid and agent.acceleration > 0
            agent.steers = agent.steers and agent.vx * agent.vx + agent.vy * agent.vy < most * most
            reach = agent.speed + agent.radius
            agent.by_wall = agent.steers and grid.has_wall(agent.footprint, agent.x, agent.y, reach)
        self._neighbours.sort(agents)
        limits.clear(count)
        agents, velocities = self._neighbours.agents, limits.velocities
        hemmed: list[int] = []
        slot: int
        x: float
        y: float
        for slot in range(count):
            agent = agents[slot]
            x, y, most = agent.wish_x, agent.wish_y, INFINITY
            if agent.steers:
                x, y, is_close = self._meet_neighbours(agent, slot)
                most, agent.jostled = agent.speed, is_close and not agent.by_wall
                if (is_close or agent.presses) and agent.by_wall:
                    hemmed.append(slot)
            velocities[3 * slot], velocities[3 * slot + 1] = accelerated(agent, x, y)
            velocities[3 * slot + 2] = max(most, norm(agent.vx, agent.vy) - agent.acceleration)
        # The walls come last, so that they have the last word in each sweep.
        for i in range(len(hemmed)):
            slot = hemmed[i]
            self._meet_walls(agents[slot], slot, count, grid)
        limits.solve()
        for slot in range(count):
            agent = agents[slot]
            x, y = velocities[3 * slot], velocities[3 * slot + 1]
            if agent.steers:
                least = _LEAST_SHUFFLE * min(norm(agent.wish_x, agent.wish_y), agent.acceleration)
                if x * x + y * y < least * least:
                    x = y = 0.0
            agent.vx, agent.vy = x, y

    @cfunc
    def _meet_neighbours(self, agent: Agent, slot: int) -> tuple[float, float, bool]:
        """Adds its limits. Returns the velocity that it turns to, and whether anyone is close."""
        neighbours, swerve = self._neighbours, self._swerve
        swerve.begin(agent)
        close = ELBOW_ROOM + 2 * agent.speed
        looks: bool = swerve.pace > 1e-6 and not agent.settled
        # The circle that it looks in lies ahead of it, but holds all who are close.
        ahead = 0.5 * min(_HORIZON_STEPS * swerve.pace, _HORIZON_RADII * agent.radius) * looks
        lead = ahead / swerve.pace if looks else 0.0
        x, y = agent.x + lead * agent.wish_x, agent.y + lead * agent.wish_y
        is_close = False
        for i in range(neighbours.near(x, y, agent.radius + close + ahead)):
            place = neighbours.found[i]
            other: Agent = neighbours.agents[place]
            dx, dy, both = other.x - agent.x, other.y - agent.y, agent.radius + other.radius + close
            square = dx * dx + dy * dy
            if not square or not must_avoid(agent, other):
                continue
            if square < both * both:
                is_close, apart = True, sqrt(square)
                self._limit(agent, slot, other, place, apart)
                swerve.note_close(agent, other, apart, (both - apart) / close)
            if looks:
                swerve.note_seen(agent, other, square)
        x, y = swerve.velocity(agent)
        return x, y, is_close

    @cfunc
    def _limit(self, agent: Agent, slot: int, other: Agent, place: int, apart: float) -> None:
        share = 1.0
        if other.steers:
            # The faster of the two looks farther, so it is the one that is sure to find the pair.
            if other.speed > agent.speed or (other.speed == agent.speed and place < slot):
                return
            share = share_of(agent, other)
            own = share * self._inverse_mass[agent.row]
            total = own + (1 - share) * self._inverse_mass[other.row]
            share = own / total if total else share
        elif agent.stalled > PATIENCE_STEPS:
            return
        # The room is given up near the end, or goals that lie close together could not be reached.
        room = min(ELBOW_ROOM, 0.25 * (agent.remaining + other.remaining))
        x, y, gap = _gap_between(agent, other, apart)
        gap -= room
        speed = _CLOSING_SHARE * gap if gap > 0 else _PARTING_SHARE * max(gap, -room)
        self._limits.add(slot, place, x, y, speed, share)

    @cfunc
    def _meet_walls(self, agent: Agent, slot: int, wall_slot: int, grid: WallGrid) -> None:
        segment: Segment
        grid.gather(agent.footprint, agent.x, agent.y, agent.speed, agent.speed)
        for segment in grid.found:
            x, y, room = segment.gap(agent.footprint, agent.x, agent.y, agent.wish_x, agent.wish_y)
            if room < agent.speed and segment.entity != agent.goal:
                self._limits.add(slot, wall_slot, x, y, max(room, 0.0), 1.0)


@cfunc
def _gap_between(agent: Agent, other: Agent, apart: float) -> tuple[float, float, float]:
    """The unit vector from the first to the second, and the room that way."""
    dx, dy, mine, theirs = other.x - agent.x, other.y - agent.y, agent.footprint, other.footprint
    if mine.is_disc and theirs.is_disc:
        return dx / apart, dy / apart, apart - agent.radius - other.radius
    x: float = abs(dx)
    y: float = abs(dy)
    rounding = 0.0
    if mine.is_disc:
        rounding = agent.radius
    else:
        x, y = x - mine.half_x, y - mine.half_y
    if theirs.is_disc:
        rounding = other.radius
    else:
        x, y = x - theirs.half_x, y - theirs.half_y
    gap = norm(x, y) if x > 0 and y > 0 else max(x, y)
    if x <= 0 or y <= 0:
        x, y = (1.0, 0.0) if x >= y else (0.0, 1.0)
    share = 1 / norm(x, y)
    return x * share if dx > 0 else -x * share, y * share if dy > 0 else -y * share, gap - rounding
