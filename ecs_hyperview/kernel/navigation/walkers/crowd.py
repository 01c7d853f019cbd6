"""One step of all walkers: read their bodies, plan, follow and avoid."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import cclass, cfunc, cinline, doubles_of, longs_of
from ecs_hyperview.kernel.navigation.roadmap.segments import norm
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls
from ecs_hyperview.kernel.navigation.roadmap.wall_grid import BLOCK_CELLS
from ecs_hyperview.kernel.navigation.walkers.agent import NEEDS_REVIEW, NO_GOAL, Agent
from ecs_hyperview.kernel.navigation.walkers.avoidance import Avoidance, accelerated, prepare
from ecs_hyperview.kernel.navigation.walkers.following import follow_route
from ecs_hyperview.kernel.navigation.walkers.jams import note_progress
from ecs_hyperview.kernel.navigation.walkers.planner import Planner
from ecs_hyperview.kernel.navigation.walkers.table import TableReader

_MOST_CHANGES = 16
"""When more blocks than this have changed, every route is reviewed."""
_MOTION_COLUMNS = 7


@final
@cclass
class Crowd:
    """A world's walkers."""

    agents: list[Agent]
    """In id order."""
    by_entity: dict[int, Agent]
    with_goals: int
    """How many have a goal, be that there or gone."""
    walls: StillWalls
    planner: Planner
    table: TableReader
    layout: Any
    checksums: Any
    """Those of the walls' grid as the latest step saw it; None if nobody had a goal."""
    checked_version: int
    entities: Any
    rows: Any
    """Each agent's row in the body table, or -1. The caller fills it in."""
    motions: Any
    """For each agent: velocity, preferred velocity, speed and slip. Then 1 if it `is_clear`, or 2
    if it `clears_walls` too."""
    _avoidance: Avoidance

    def __init__(self) -> None:
        self.by_entity, self.walls, self._avoidance = {}, StillWalls(), Avoidance()
        self.planner, self.layout, self.checksums = Planner(self.walls), None, None
        self.table, self.checked_version, self.with_goals = TableReader(), -1, 0
        self._regroup()

    def take_fields(self, entities: Any, find: Any, kind: Any) -> list[int]:
        """Reads `find(entity, kind)` for each. Returns those that have come or gone."""
        agent: Agent | None
        regrouped: list[int] = []
        for entity in entities:
            walker, agent = find(entity, kind), self.by_entity.get(entity)
            if agent is not None:
                self.with_goals -= agent.goal != NO_GOAL
                if walker is None:
                    del self.by_entity[entity]
                    regrouped.append(entity)
            elif walker is not None:
                agent = Agent(entity, self.table.footprint(1.0, 1.0, True, 0, 0))
                self.by_entity[entity] = agent
                regrouped.append(entity)
            if agent is not None and walker is not None:
                agent.take_fields(walker)
                self.with_goals += agent.goal != NO_GOAL
        if regrouped:
            self._regroup()
        return regrouped

    def steer(self, store: Any, locate: Any, step: int) -> None:
        """Fills in `motions`. `locate` is as for `TableReader.begin`."""
        agent: Agent
        if self._read(store, locate, step):
            self._review_routes()
            self.planner.plan(self.agents)
        else:
            self.layout = self.checksums = self.planner.query = None
            self.planner.leader = 0
        colliding: list[Agent] = []
        is_still = True
        for agent in self.agents:
            if agent.row < 0:
                continue
            if agent.seeks:
                follow_route(agent, self.planner.waypoints, self.walls.grid, step)
                note_progress(agent)
            elif agent.goal == NO_GOAL and (agent.move_x or agent.move_y):
                share = agent.speed / max(norm(agent.move_x, agent.move_y), 1.0)
                agent.wish_x, agent.wish_y = share * agent.move_x, share * agent.move_y
            if agent.collides:
                prepare(agent)
                colliding.append(agent)
                is_still = is_still and _is_still(agent)
            else:
                agent.is_close, agent.reach = False, agent.radius
                agent.vx, agent.vy = accelerated(agent, agent.wish_x, agent.wish_y)
        if not is_still:
            self._avoidance.resolve(colliding, self.walls, step)
        self._report()

    @cfunc
    def _regroup(self) -> None:
        entities = sorted(self.by_entity)
        self.agents = [self.by_entity[entity] for entity in entities]
        self.entities = np.fromiter(entities, np.int64, len(entities))
        self.rows = np.empty_like(self.entities)
        self.motions = np.zeros((len(entities), _MOTION_COLUMNS))

    @cfunc
    def _read(self, store: Any, locate: Any, step: int) -> bool:
        """Returns whether anyone seeks a goal."""
        agent: Agent
        table, rows, any_seeks = self.table, longs_of(self.rows), False
        table.begin(store, locate)
        for i in range(len(self.agents)):
            agent = self.agents[i]
            agent.row, agent.seeks = rows[i], False
            agent.wish_x = agent.wish_y = agent.remaining = 0.0
            agent.heading_x = agent.heading_y = agent.pace = 0.0
            agent.presses = agent.is_clear = False
            if agent.row >= 0:
                table.read_body(agent)
                agent.seeks = agent.goal != NO_GOAL and table.read_goal(agent, step)
            if agent.seeks:
                any_seeks = True
            elif agent.sought != NO_GOAL:
                agent.end_order()
        return any_seeks

    @cfunc
    def _report(self) -> None:
        motions, at = doubles_of(self.motions), 0
        agent: Agent
        for agent in self.agents:
            if agent.row >= 0:
                motions[at], motions[at + 1] = agent.vx, agent.vy
                motions[at + 2], motions[at + 3] = agent.wish_x, agent.wish_y
                motions[at + 4], motions[at + 5] = (
                    agent.speed,
                    agent.slip if _may_slip(agent) else 0.0,
                )
                motions[at + 6] = (2.0 if agent.clears_walls else 1.0) if agent.is_clear else 0.0
            at += _MOTION_COLUMNS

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


@cinline
def _may_slip(agent: Agent) -> bool:
    """Not if it is walkers who hold it up, or it has come as far as it can."""
    if not agent.seeks:
        return True
    if agent.presses or (agent.goal_reach and agent.remaining < agent.goal_reach + agent.reach):
        return False
    return not (agent.is_close and agent.steers and (agent.waits or not agent.by_wall))


@cinline
def _is_still(agent: Agent) -> bool:
    if agent.vx or agent.vy or agent.wish_x or agent.wish_y:
        return False
    return not (agent.swerve_x or agent.swerve_y or agent.alerted)
