"""Local avoidance, in two stages.

Now and then a walker looks ahead and swerves, which is what forms lanes. In each step the speeds at
which close neighbours near each other are limited, and the one without the right of way makes room.
ORCA's one stage would find no velocity in a dense crowd, where this one still flows.
"""

from typing import final

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc, cinline, sqrt
from ecs_hyperview.kernel.navigation.roadmap.segments import Segment, norm
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls
from ecs_hyperview.kernel.navigation.walkers.agent import Agent, way_left
from ecs_hyperview.kernel.navigation.walkers.jams import (
    backs_off,
    line_up,
    lose_patience,
    may_line_up,
    shoves,
    stands_in_line,
    way_back,
)
from ecs_hyperview.kernel.navigation.walkers.limits import CLEARANCE, SLOT_WIDTH, SpeedLimits
from ecs_hyperview.kernel.navigation.walkers.neighbours import Neighbours
from ecs_hyperview.kernel.navigation.walkers.right_of_way import can_touch, must_avoid
from ecs_hyperview.kernel.navigation.walkers.swerving import (
    ELBOW_ROOM,
    look,
    steps_between_looks,
    swerved,
)

_CLOSING_SHARE, _PARTING_SHARE = 0.8, 0.44
"""Of the gap beyond their elbow room, what two close in a step; and of a lack, what they mend."""
_PACKED_STEPS = 40
"""Those who have been held up for longer do not elbow each other away, or they would tremble."""
_SNUG = 0.98
"""A walker is left to squeeze past a corner that so much of its footprint misses."""
_GATHERED_STEPS = 5
"""A walker gathers the walls around it for so many steps ahead."""
_NO_SEGMENTS: list[Segment] = []
_LEAST_SHUFFLE, _LEAST_WAITING = 0.08, 0.2
"""A share of its preferred speed. A walker that is held to less than this stands instead."""
_STEADY = 0.004
"""A share of its preferred speed. A smaller change is not worth writing to its Physics."""
_KNOCKED = 1.5
"""A walker that goes so many times its own speed has been knocked flying, and cannot steer."""


@cinline
def accelerated(agent: Agent, x: float, y: float) -> tuple[float, float]:
    """The velocity nearest to this one that it can have in one step."""
    dx, dy = x - agent.vx, y - agent.vy
    if dx * dx + dy * dy <= agent.acceleration * agent.acceleration:
        return x, y
    share = agent.acceleration / norm(dx, dy)
    return agent.vx + dx * share, agent.vy + dy * share


@cinline
def prepare(agent: Agent) -> None:
    """Readies one who collides for `resolve`, once it has its preferred velocity."""
    square, most = agent.vx * agent.vx + agent.vy * agent.vy, _KNOCKED * agent.speed
    agent.steers = agent.seeks and agent.avoid and agent.acceleration > 0 and square < most * most
    agent.reach = agent.radius + agent.speed + 0.5 * ELBOW_ROOM
    agent.is_close = agent.is_blocked = agent.waits = False
    agent.gives_way_to = 0
    if not agent.steers:
        agent.by_wall = False
        agent.end_swerve()


@final
@cclass
class Avoidance:
    """It holds nothing from one step to the next."""

    _neighbours: Neighbours
    _limits: SpeedLimits

    def __init__(self) -> None:
        self._neighbours, self._limits = Neighbours(), SpeedLimits()

    @cfunc
    def resolve(self, agents: list[Agent], walls: StillWalls, step: int) -> None:
        """Gives walkers that collide their velocities for this step, and says who is clear."""
        agent: Agent
        neighbours, limits = self._neighbours, self._limits
        count: int = len(agents)
        neighbours.sort(agents)
        agents = neighbours.agents
        limits.clear(agents)
        pairs = neighbours.pairs
        for pair in range(neighbours.find_pairs()):
            slot, place = pairs[2 * pair], pairs[2 * pair + 1]
            _limit(limits, agents[slot], agents[place], slot, place)
        for slot in range(count):
            self._propose(agents[slot], slot, walls, step)
        limits.solve()
        velocities = limits.velocities
        for slot in range(count):
            agent = agents[slot]
            x, y = velocities[SLOT_WIDTH * slot], velocities[SLOT_WIDTH * slot + 1]
            is_in_reach: bool = x * x + y * y <= agent.speed * agent.speed + 1e-3
            agent.vx, agent.vy, agent.is_clear = x, y, is_in_reach and neighbours.complete
            agent.clears_walls = agent.steers
        limits.note_touches()

    @cfunc
    def _propose(self, agent: Agent, slot: int, walls: StillWalls, step: int) -> None:
        """Enters the velocity that it would take, were nobody close."""
        x, y, most, least = agent.wish_x, agent.wish_y, INFINITY, 0.0
        if agent.steers:
            # The walls come after the pairs, so that they have the last word in each sweep.
            self._meet_walls(agent, slot, walls)
            lose_patience(agent)
            turn = step + agent.entity
            if stands_in_line(agent, turn):
                x = y = 0.0
            elif backs_off(agent, turn):
                x, y = way_back(agent, turn)
            elif not (agent.is_blocked and shoves(agent)):
                if turn % steps_between_looks(agent) == 0:
                    look(agent, self._neighbours)
                x, y = swerved(agent)
            most, least = agent.speed, min(agent.pace, agent.acceleration)
            least *= _LEAST_WAITING if agent.waits else _LEAST_SHUFFLE
            if agent.vx * agent.vx + agent.vy * agent.vy > most * most * (1 + 1e-6):
                most = max(most, norm(agent.vx, agent.vy) - agent.acceleration)
            if (
                abs(x - agent.vx) + abs(y - agent.vy) < _STEADY * agent.pace
                and way_left(agent) > 8 * agent.speed
            ):
                x, y = agent.vx, agent.vy
        x, y = accelerated(agent, x, y)
        self._limits.propose(slot, x, y, most, least)

    @cfunc
    def _meet_walls(self, agent: Agent, slot: int, walls: StillWalls) -> None:
        """One who keeps to its route is left to slide along them as any body does."""
        segment: Segment
        near, agent.by_wall = 2 * agent.speed, False
        away = max(abs(agent.x - agent.gathered_x), abs(agent.y - agent.gathered_y))
        if agent.gathered_version != walls.version or away + near > agent.gathered_reach:
            _gather_walls(agent, walls, near + _GATHERED_STEPS * agent.speed)
            away = 0.0
        if away + near < agent.gathered_room:
            return
        footprint, wall = agent.footprint, len(self._neighbours.agents)
        heeds: bool = agent.is_close or agent.presses or agent.swerve_x != 0 or agent.swerve_y != 0
        for segment in agent.segments:
            if not segment.meets_box(
                agent.x, agent.y, near + footprint.half_x, near + footprint.half_y
            ):
                continue
            agent.by_wall = True
            if not segment.faces(agent.x, agent.y):
                continue
            x, y, room = segment.gap(footprint, agent.x, agent.y, agent.wish_x, agent.wish_y)
            if room < agent.speed + CLEARANCE:
                limits: bool = heeds and segment.entity != agent.goal
                if limits and agent.stalled and x * agent.wish_x + y * agent.wish_y > room:
                    # The limit is a corner's tangent, which would shut a door that it just fits.
                    limits = agent.waits or segment.blocks(
                        footprint, _SNUG, agent.x, agent.y, agent.wish_x, agent.wish_y
                    )
                self._limits.add(slot, wall, x, y, max(room, 0.0) if limits else INFINITY, room)


@cfunc
def _limit(limits: SpeedLimits, agent: Agent, other: Agent, slot: int, place: int) -> None:
    if not can_touch(agent, other):
        return
    if not agent.steers:
        agent, other, slot, place = other, agent, place, slot
    x, y, gap = _gap_between(agent, other)
    speed: float = INFINITY
    if agent.steers and (x or y) and must_avoid(agent, other):
        agent.is_close = other.is_close = True
        if other.steers or not shoves(agent):
            # The room is given up near the end, or goals close together could not be reached.
            room = min(ELBOW_ROOM, 0.25 * (agent.remaining + other.remaining))
            if min(agent.stalled, other.stalled if other.seeks else agent.stalled) > _PACKED_STEPS:
                room = min(room, max(gap, 0.0))
            spare = gap - room
            surplus = max(spare, 0.0)
            speed = _CLOSING_SHARE * surplus + _PARTING_SHARE * max(spare - surplus, -room)
        if not other.seeks and x * agent.wish_x + y * agent.wish_y > 0:
            agent.is_blocked = True
        if (gap < 2 * ELBOW_ROOM) & (may_line_up(agent) | may_line_up(other)):
            line_up(agent, other, x, y)
            line_up(other, agent, -x, -y)
    limits.add(slot, place, x, y, speed, gap)


@cfunc
def _gather_walls(agent: Agent, walls: StillWalls, reach: float) -> None:
    segment: Segment
    walls.grid.gather(agent.footprint, agent.x, agent.y, reach + 1, reach + 1)
    walls.grid.sort_found()
    agent.segments = walls.grid.found.copy() if walls.grid.found else _NO_SEGMENTS
    agent.gathered_x, agent.gathered_y, agent.gathered_reach = agent.x, agent.y, reach
    agent.gathered_version, agent.gathered_room = walls.version, INFINITY
    for segment in agent.segments:
        x = max(min(segment.x, segment.end_x) - agent.x, agent.x - max(segment.x, segment.end_x))
        y = max(min(segment.y, segment.end_y) - agent.y, agent.y - max(segment.y, segment.end_y))
        room = max(x - agent.footprint.half_x, y - agent.footprint.half_y) - CLEARANCE
        agent.gathered_room = min(agent.gathered_room, room)


@cinline
def _gap_between(agent: Agent, other: Agent) -> tuple[float, float, float]:
    """A separating axis from the first to the second, and the room that way. On one spot, none."""
    dx, dy = other.x - agent.x, other.y - agent.y
    if not dx * dx + dy * dy:
        return 0.0, 0.0, -agent.radius
    if agent.footprint.is_disc and other.footprint.is_disc:
        apart = sqrt(dx * dx + dy * dy)
        return dx / apart, dy / apart, apart - agent.radius - other.radius
    x: float = abs(dx)
    y: float = abs(dy)
    rounding = 0.0
    if agent.footprint.is_disc:
        rounding = agent.radius
    else:
        x, y = x - agent.footprint.half_x, y - agent.footprint.half_y
    if other.footprint.is_disc:
        rounding = other.radius
    else:
        x, y = x - other.footprint.half_x, y - other.footprint.half_y
    gap = norm(x, y) if x > 0 and y > 0 else max(x, y)
    if x <= 0 or y <= 0:
        x, y = (1.0, 0.0) if x >= y else (0.0, 1.0)
    share = 1 / norm(x, y)
    return x * share if dx > 0 else -x * share, y * share if dy > 0 else -y * share, gap - rounding
