"""One step of all walkers: read their bodies, plan, follow and avoid."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Bits,
    bytes_of,
    cclass,
    ceil,
    cfunc,
    doubles_of,
    longs_of,
    masks_of,
)
from ecs_hyperview.kernel.navigation.roadmap.segments import GRAZE, Footprint, norm
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls
from ecs_hyperview.kernel.navigation.roadmap.wall_grid import BLOCK_CELLS
from ecs_hyperview.kernel.navigation.walkers.agent import (
    NEEDS_REVIEW,
    NO_GOAL,
    POINT_GOAL,
    Agent,
)
from ecs_hyperview.kernel.navigation.walkers.avoidance import Avoidance, accelerated
from ecs_hyperview.kernel.navigation.walkers.following import follow_route
from ecs_hyperview.kernel.navigation.walkers.planner import Planner

_NEW_ORDER = 24.0
"""Pixels. A goal that jumps farther in one step is another goal."""
_MOST_STALLED = 240
_DELAY_KEPT = 0.997
"""From one step to the next."""
_MOST_CHANGES = 16
"""When more blocks than this have changed, every route is reviewed."""


@final
@cclass
class Crowd:
    """A world's walkers."""

    agents: list[Agent]
    """In id order."""
    walls: StillWalls
    planner: Planner
    layout: Any
    checksums: Any
    """Those of the walls' grid as the latest step saw it; None if nobody had a goal."""
    checked_version: int
    rows: Any
    """Each agent's row in the body table, or -1. The caller fills it in."""
    motions: Any
    """For each agent: velocity, preferred velocity, speed and slip."""
    _avoidance: Avoidance
    _footprints: dict[Any, Footprint]

    def __init__(self) -> None:
        self.agents, self.walls, self._avoidance = [], StillWalls(), Avoidance()
        self.planner, self.layout, self.checksums = Planner(self.walls), None, None
        self._footprints, self.checked_version = {}, -1

    def new_agent(self, entity: int) -> Agent:
        return Agent(entity, self.footprint(1.0, 1.0, True, 0, 0))

    def footprint(
        self, half_x: float, half_y: float, is_disc: bool, flags: Bits, mask: Bits
    ) -> Footprint:
        """Sizes are rounded up, so that walkers of nearly one size share a roadmap."""
        key = _rounded(half_x), _rounded(half_y), is_disc, flags, mask
        if key not in self._footprints:
            self._footprints[key] = Footprint(*key)
        return self._footprints[key]

    def read_bodies(self, arrays: dict[str, Any]) -> None:
        """Takes each agent's place, velocity and shape from the columns of the body table."""
        agent: Agent
        rows, angle = longs_of(self.rows), doubles_of(arrays["angle"])
        position = doubles_of(arrays["position"].view(float))
        offset = doubles_of(arrays["offset"].view(float))
        velocity = doubles_of(arrays["velocity"].view(float))
        half, radius = doubles_of(arrays["rest_half"].view(float)), doubles_of(arrays["radius"])
        flags, mask = masks_of(arrays["flags"]), masks_of(arrays["mask"])
        solid, physical = bytes_of(arrays["solid"]), bytes_of(arrays["physical"])
        for i in range(len(self.agents)):
            agent, row = self.agents[i], rows[i]
            agent.row = row
            if row < 0:
                continue
            agent.x = position[2 * row] + offset[2 * row]
            agent.y = position[2 * row + 1] + offset[2 * row + 1]
            agent.vx, agent.vy = velocity[2 * row], velocity[2 * row + 1]
            agent.collides = solid[row] != 0 and physical[row] != 0
            is_disc: bool = agent.is_circle or angle[row] != 0
            half_x = radius[row] if is_disc else half[2 * row]
            half_y = radius[row] if is_disc else half[2 * row + 1]
            agent.radius, old = max(radius[row], GRAZE), agent.footprint
            if (
                (old.is_disc != is_disc or old.flags != flags[row] or old.mask != mask[row])
                or not _rounds_to(half_x, old.half_x)
                or not _rounds_to(half_y, old.half_y)
            ):
                agent.footprint = self.footprint(half_x, half_y, is_disc, flags[row], mask[row])

    def steer(self, arrays: dict[str, Any], targets: dict[int, Any], step: int) -> None:
        """Fills in `motions`. `targets` has each goal entity's centre and radius."""
        agent: Agent
        offset = doubles_of(arrays["offset"].view(float))
        seekers = 0
        for agent in self.agents:
            agent.wish_x = agent.wish_y = agent.remaining = 0.0
            agent.presses = agent.jostled = False
            agent.seeks = agent.row >= 0 and agent.goal != NO_GOAL
            if agent.seeks and agent.goal == POINT_GOAL:
                x = agent.point_x + offset[2 * agent.row]
                _aim(agent, x, agent.point_y + offset[2 * agent.row + 1], 0.0, step)
            elif agent.seeks:
                target = targets[agent.goal]
                agent.seeks = target is not None
                if target is not None:
                    _aim(agent, target[0], target[1], target[2], step)
            if agent.seeks:
                seekers += 1
            else:
                agent.end_order()
        if seekers:
            self._review_routes()
            self.planner.plan(self.agents)
        else:
            self.layout = self.checksums = self.planner.query = None
            self.planner.leader = 0
        colliding: list[Agent] = []
        for agent in self.agents:
            if agent.row < 0:
                continue
            if agent.seeks:
                follow_route(agent, self.planner.waypoints, self.walls.grid, step)
                _note_progress(agent)
            elif agent.goal == NO_GOAL:
                share = agent.speed / max(norm(agent.move_x, agent.move_y), 1.0)
                agent.wish_x, agent.wish_y = share * agent.move_x, share * agent.move_y
            if seekers and agent.collides:
                colliding.append(agent)
            else:
                agent.vx, agent.vy = accelerated(agent, agent.wish_x, agent.wish_y)
        if colliding:
            self._avoidance.resolve(colliding, self.walls.grid, doubles_of(arrays["inverse_mass"]))
        self._report()

    @cfunc
    def _report(self) -> None:
        motions, at = doubles_of(self.motions), 0
        agent: Agent
        for agent in self.agents:
            if agent.row >= 0:
                motions[at], motions[at + 1] = agent.vx, agent.vy
                motions[at + 2], motions[at + 3] = agent.wish_x, agent.wish_y
                motions[at + 4], motions[at + 5] = agent.speed, 0.0 if agent.jostled else agent.slip
            at += 6

    @cfunc
    def _review_routes(self) -> None:
        """Marks the routes that a change of the walls may have cut or shortened."""
        agent: Agent
        walls, grid = self.walls, self.walls.grid
        if self.checked_version == walls.version and self.checksums is not None:
            return
        changes = None
        if self.layout == walls.layout:
            changes = np.argwhere(self.checksums != grid.checksums).tolist()
        self.layout, self.checksums = walls.layout, grid.checksums.copy()
        self.checked_version = walls.version
        if changes is None or len(changes) > _MOST_CHANGES:
            for agent in self.agents:
                agent.ask(NEEDS_REVIEW)
            return
        wide, tall = BLOCK_CELLS * grid.width, BLOCK_CELLS * grid.height
        for row, column in changes:
            x: float = grid.left + (column + 0.5) * wide
            y: float = grid.top + (row + 0.5) * tall
            for agent in self.agents:
                if agent.seeks and self._may_pass(agent, x, y, 0.5 * wide, 0.5 * tall):
                    agent.ask(NEEDS_REVIEW)

    @cfunc
    def _may_pass(self, agent: Agent, x: float, y: float, half_x: float, half_y: float) -> bool:
        """Whether a way through a box could be as short as its route."""
        if agent.stops_short or agent.need:
            return True
        ways, length = self.planner.waypoints, agent.from_goal()
        if agent.waypoint >= 0:
            length = norm(ways.x_of(agent.waypoint) - agent.x, ways.y_of(agent.waypoint) - agent.y)
            length += ways.rest_of(agent.waypoint)
            length += norm(agent.goal_x - agent.planned_x, agent.goal_y - agent.planned_y)
        half_x, half_y = half_x + agent.radius, half_y + agent.radius
        there = norm(max(abs(agent.x - x) - half_x, 0.0), max(abs(agent.y - y) - half_y, 0.0))
        x, y = abs(agent.goal_x - x) - half_x, abs(agent.goal_y - y) - half_y
        return there + norm(max(x, 0.0), max(y, 0.0)) <= length


@cfunc
def _aim(agent: Agent, x: float, y: float, reach: float, step: int) -> None:
    jump = abs(x - agent.goal_x) + abs(y - agent.goal_y)
    agent.goal_x, agent.goal_y, agent.goal_reach = x, y, reach
    if agent.sought != agent.goal or jump > _NEW_ORDER:
        agent.sought = agent.goal
        agent.begin_order(step)


@cfunc
def _note_progress(agent: Agent) -> None:
    wanted = agent.wish_x * agent.wish_x + agent.wish_y * agent.wish_y
    made = agent.vx * agent.wish_x + agent.vy * agent.wish_y
    agent.delay *= _DELAY_KEPT
    if made < wanted:
        agent.delay += min(1 - made / wanted, 2.0)
    if made < 0.25 * wanted:
        agent.stalled = min(agent.stalled + 1, _MOST_STALLED)
    else:
        agent.stalled = agent.stalled * 7 // 8


@cfunc
def _rounded(half: float) -> float:
    return max(ceil(2 * half - 0.5 * GRAZE), 1.0) / 2


@cfunc
def _rounds_to(half: float, rounded: float) -> bool:
    """The same as comparing with `_rounded`, with no rounding to pay for."""
    twice = 2 * half - 0.5 * GRAZE
    return twice <= 2 * rounded and (twice > 2 * rounded - 1 or rounded == 0.5)
