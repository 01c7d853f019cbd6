"""Gives routes to the walkers that need them, with a fixed count of work in each step."""

from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import INFINITY, cclass, cfunc
from ecs_hyperview.kernel.navigation.roadmap.graph import NODE_PARENT, NODE_WHOLES, Roadmap
from ecs_hyperview.kernel.navigation.roadmap.pockets import way_in_pocket
from ecs_hyperview.kernel.navigation.roadmap.search import STOPS_SHORT, GoalSearch, RouteQuery
from ecs_hyperview.kernel.navigation.roadmap.segments import Footprint, norm
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls
from ecs_hyperview.kernel.navigation.walkers.agent import (
    LAST_LEG,
    NEEDS_NOTHING,
    NEEDS_ROUTE,
    NO_ROUTE,
    Agent,
)
from ecs_hyperview.kernel.navigation.walkers.waypoints import WAY_WIDTH, Waypoints

_LEAST_WORK, _WORK_EACH, _MOST_WORK = 5000, 200, 30000
"""A step's work grows with each walker that has no route. A unit is one link searched."""
_WORK_FOR_LOOKS = 8000
"""For trying straight lines. A step that uses it all searches only the least."""
_WORK_BEFORE_FLOOD, _WORK_PER_FLOODED, _MOST_FLOODED = 2000, 20, 200
"""A walker that the search is slow to reach may be shut in. So many nodes are tried to see."""
_SHARED_SPREAD = 0.25
"""A walker shares a search for a goal that is this share of its journey from its own, or less."""
_LONGEST_LEG = 12
"""Cells. It bounds the cost of string pulling; a walker still skips a waypoint that it can."""


@final
@cclass
class Planner:
    """One search runs at a time, for its leader and for all whose goals are near the leader's.

    A search that outlasts its step is remembered only as its query and its count of work. After a
    load or a change of the walls it is run again that far, so no cache has any say in the result.
    """

    waypoints: Waypoints
    query: "RouteQuery | None"
    leader: int
    """The entity that began the latest search. Leaders take turns by id."""
    served: int
    """The latest entity that the search has dealt with."""
    done: int
    """The search's work so far."""
    _walls: StillWalls
    _search: GoalSearch
    _searched: Any
    """What `_search` was begun for."""
    _budget: int
    _pulled: dict[int, Any]
    """By node, for this search and step: the waypoint that it sees, and whether that ends short."""
    _corners: dict[int, int]
    """The same, for the waypoint that lies at a node."""

    def __init__(self, walls: StillWalls) -> None:
        self._walls, self._search, self._searched = walls, GoalSearch(walls), None
        self.waypoints, self.query = Waypoints(np.empty((0, WAY_WIDTH))), None
        self.leader = self.served = self.done = 0

    @cfunc
    def plan(self, agents: list[Agent]) -> None:
        agent: Agent
        self._budget = _WORK_FOR_LOOKS
        waiting: list[Agent] = []
        leader: Agent | None = None
        lost = 0
        for agent in agents:
            if not agent.seeks:
                continue
            if agent.entity == self.leader:
                leader = agent
            if agent.need and not agent.looked and self._budget > 0:
                self._look(agent)
            if agent.need and agent.looked:
                waiting.append(agent)
                lost += agent.need == NEEDS_ROUTE
        if self._budget <= 0:
            lost = 0
        self._budget = min(_LEAST_WORK + _WORK_EACH * lost, _MOST_WORK)
        if leader is None:
            self.query = None
        while self._budget > 0:
            if self.query is None:
                leader = self._begin(waiting)
            if leader is None or self.query is None:
                break
            self._serve(waiting, leader.footprint, self.query)
        if self.waypoints.is_littered():
            self.waypoints.compact(agents)

    @cfunc
    def _look(self, agent: Agent) -> None:
        agent.looked = True
        goal_x, goal_y = agent.goal_x, agent.goal_y
        if self._sees(agent.footprint, agent.x, agent.y, goal_x, goal_y, agent.goal):
            _give_route(agent, LAST_LEG, False, goal_x, goal_y)
        elif agent.need == NEEDS_ROUTE and agent.waypoint != NO_ROUTE and not agent.stops_short:
            self._rejoin(agent)

    @cfunc
    def _rejoin(self, agent: Agent) -> None:
        """Spares a search for one that was pushed off its leg, if one more corner gets it back."""
        ways, grid, footprint = self.waypoints, self._walls.grid, agent.footprint
        to_x, to_y, rest, besides = agent.goal_x, agent.goal_y, 0.0, agent.goal
        if agent.waypoint >= 0:
            to_x, to_y = ways.x_of(agent.waypoint), ways.y_of(agent.waypoint)
            rest, besides = ways.rest_of(agent.waypoint), 0
        roadmap: Roadmap = self._walls.roadmap(footprint)
        column, row = grid.column_at(agent.x), grid.row_at(agent.y)
        best, least, confined = 0, INFINITY, self._is_confined(agent)
        self._budget -= 50
        for around in range(25):
            first, end = roadmap.nodes_in(column + around % 5 - 2, row + around // 5 - 2)
            for node in range(first, end):
                x, y = roadmap.x_of(node), roadmap.y_of(node)
                length = norm(x - agent.x, y - agent.y) + norm(to_x - x, to_y - y)
                if (
                    length < least
                    and (not confined or self._walls.in_area(x, y))
                    and self._sees(footprint, x, y, to_x, to_y, besides)
                    and self._sees(footprint, agent.x, agent.y, x, y, 0)
                ):
                    best, least = node, length
        if best:
            x, y = roadmap.x_of(best), roadmap.y_of(best)
            corner = ways.add(x, y, rest + norm(to_x - x, to_y - y), agent.waypoint)
            if agent.waypoint >= 0:
                to_x, to_y = agent.planned_x, agent.planned_y
            _give_route(agent, corner, False, to_x, to_y)

    @cfunc
    def _sees(
        self, footprint: Footprint, x: float, y: float, to_x: float, to_y: float, besides: int
    ) -> bool:
        grid = self._walls.grid
        is_clear: bool = grid.is_clear(footprint, 1.0, x, y, to_x - x, to_y - y, besides)
        self._budget -= 8 + grid.swept // 2
        return is_clear

    @cfunc
    def _begin(self, waiting: list[Agent]) -> "Agent | None":
        """Makes a query for the next walker in turn, those without a route first."""
        agent: Agent
        leader: Agent | None = None
        best = 0
        for agent in waiting:
            rank = 2 * agent.need + (1 if agent.entity > self.leader else 0)
            if agent.need and rank > best:
                leader, best = agent, rank
        if leader is None:
            return None
        self._budget -= 50 + len(waiting)
        query: RouteQuery = RouteQuery()
        query.x, query.y, query.reach = leader.goal_x, leader.goal_y, leader.goal_reach
        query.entity, query.confined = max(leader.goal, 0), self._is_confined(leader)
        query.left = query.top = INFINITY
        query.right = query.bottom = -INFINITY
        for agent in waiting:
            if self._shares(agent, leader.footprint, query):
                query.left, query.right = min(query.left, agent.x), max(query.right, agent.x)
                query.top, query.bottom = min(query.top, agent.y), max(query.bottom, agent.y)
        self.query, self.leader, self.served, self.done = query, leader.entity, 0, 0
        return leader

    @cfunc
    def _is_confined(self, agent: Agent) -> bool:
        walls = self._walls
        return walls.in_area(agent.x, agent.y) and walls.in_area(agent.goal_x, agent.goal_y)

    @cfunc
    def _shares(self, agent: Agent, footprint: Footprint, query: RouteQuery) -> bool:
        if agent.need == NEEDS_NOTHING or agent.footprint is not footprint:
            return False
        return (
            max(agent.goal, 0) == query.entity
            and norm(agent.goal_x - query.x, agent.goal_y - query.y)
            <= _SHARED_SPREAD * agent.from_goal() + footprint.half_x
            and self._is_confined(agent) == query.confined
        )

    @cfunc
    def _serve(self, waiting: list[Agent], footprint: Footprint, query: RouteQuery) -> None:
        """Goes on with the search until all who share it have routes, or the work is spent."""
        agent: Agent
        search = self._search
        roadmap: Roadmap = self._walls.roadmap(footprint)
        searched = query, roadmap, self._walls.version
        if searched != self._searched:
            self._searched = searched
            search.begin(roadmap, query)
        while search.work < self.done and search.advance():
            pass
        self._pulled, self._corners = {}, {}
        for agent in waiting:
            if agent.entity <= self.served or not self._shares(agent, footprint, query):
                continue
            if self._budget <= 0:
                return
            if not (query.entity or self._leads_on(agent, query)):
                continue
            node = self._entry(agent, search.roadmap, query)
            if self._reach(node, _WORK_BEFORE_FLOOD) or not self._route_in_pocket(
                agent, node, query
            ):
                if not self._reach(node, self._budget):
                    return
                self._route(agent, node if node and search.has_closed(node) else 0, query)
            self.served = agent.entity
        self.query = None

    @cfunc
    def _reach(self, node: int, most: int) -> bool:
        """Searches on towards a node. Returns False if that takes more than so much work."""
        search, goes_on = self._search, True
        before = search.work
        while node and goes_on and not search.has_closed(node):
            if search.work - before >= most:
                break
            goes_on = search.advance()
        self._budget -= search.work - before
        self.done = search.work
        return not (node and goes_on) or search.has_closed(node)

    @cfunc
    def _route_in_pocket(self, agent: Agent, node: int, query: RouteQuery) -> bool:
        """Returns whether the walker is shut in a small place, away from the goal."""
        roadmap, ways = self._search.roadmap, self.waypoints
        most = min(self.done // _WORK_PER_FLOODED, _MOST_FLOODED)
        self._budget -= 8 * most
        way = way_in_pocket(self._walls, roadmap, query, node, most)
        waypoint: int = LAST_LEG
        for node in way:
            x, y = roadmap.x_of(node), roadmap.y_of(node)
            waypoint = ways.add(x, y, self._rest_from(x, y, waypoint, query, True), waypoint)
        if way:
            _give_route(agent, waypoint, True, query.x, query.y)
        return len(way) > 0

    @cfunc
    def _leads_on(self, agent: Agent, query: RouteQuery) -> bool:
        """Whether the walker's own goal is in sight of the search's."""
        if agent.goal_x == query.x and agent.goal_y == query.y:
            return True
        return self._sees(agent.footprint, query.x, query.y, agent.goal_x, agent.goal_y, 0)

    @cfunc
    def _entry(self, agent: Agent, roadmap: Roadmap, query: RouteQuery) -> int:
        """The nearest node that the walker can go straight to, or else can see; or 0."""
        grid = roadmap.grid
        column, row = grid.column_at(agent.x), grid.row_at(agent.y)
        best, least = 0, INFINITY
        self._budget -= 20
        for attempt in range(2):
            scale = 0.05 if attempt else 1.0
            for turn in range(9):
                around = (turn + 4) % 9
                first, end = roadmap.nodes_in(column + around % 3 - 1, row + around // 3 - 1)
                for node in range(first, end):
                    x, y = roadmap.x_of(node), roadmap.y_of(node)
                    dx, dy = x - agent.x, y - agent.y
                    if (
                        dx * dx + dy * dy < least
                        and (not query.confined or self._walls.in_area(x, y))
                        and grid.is_clear(agent.footprint, scale, agent.x, agent.y, dx, dy, 0)
                    ):
                        best, least = node, dx * dx + dy * dy
            if best:
                break
        return best

    @cfunc
    def _route(self, agent: Agent, node: int, query: RouteQuery) -> None:
        if not node:
            _give_route(agent, LAST_LEG, True, query.x, query.y)
            return
        waypoint: int
        stops_short: bool
        waypoint, stops_short = self._pull(node, query)
        if not self._sees_waypoint(agent.x, agent.y, waypoint, query):
            waypoint = self._corner(node, waypoint, query)
        _give_route(agent, waypoint, stops_short, query.x, query.y)

    @cfunc
    def _pull(self, node: int, query: RouteQuery) -> Any:
        """String pulling down the tree: a node heads for its parent's waypoint if it sees that."""
        roadmap, grid = self._search.roadmap, self._walls.grid
        branch: list[int] = []
        parent = node
        while parent > 0 and parent not in self._pulled:
            branch.append(parent)
            parent = roadmap.wholes[parent * NODE_WHOLES + NODE_PARENT]
        pulled = self._pulled[parent] if parent > 0 else (LAST_LEG, False)
        if parent == STOPS_SHORT:
            pulled = self._corner(branch[len(branch) - 1], LAST_LEG, query), True
        longest = _LONGEST_LEG * (grid.width + grid.height) / 2
        while branch:
            node = branch.pop()
            waypoint: int = pulled[0]
            x, y = roadmap.x_of(node), roadmap.y_of(node)
            self._budget -= 4
            if parent > 0 and not (
                self._rest_from(x, y, waypoint, query, False) <= longest
                and self._sees_waypoint(x, y, waypoint, query)
            ):
                pulled = self._corner(parent, waypoint, query), pulled[1]
            self._pulled[node], parent = pulled, node
        return pulled

    @cfunc
    def _corner(self, node: int, following: int, query: RouteQuery) -> int:
        if node not in self._corners:
            x, y = self._search.roadmap.x_of(node), self._search.roadmap.y_of(node)
            rest = self._rest_from(x, y, following, query, True)
            self._corners[node] = self.waypoints.add(x, y, rest, following)
        return self._corners[node]

    @cfunc
    def _rest_from(
        self, x: float, y: float, waypoint: int, query: RouteQuery, onward: bool
    ) -> float:
        """The distance to a waypoint, and perhaps on to the goal."""
        if waypoint < 0:
            return norm(query.x - x, query.y - y)
        leg = norm(self.waypoints.x_of(waypoint) - x, self.waypoints.y_of(waypoint) - y)
        return leg + self.waypoints.rest_of(waypoint) if onward else leg

    @cfunc
    def _sees_waypoint(self, x: float, y: float, waypoint: int, query: RouteQuery) -> bool:
        footprint, ways = self._search.roadmap.footprint, self.waypoints
        if waypoint < 0:
            return self._sees(footprint, x, y, query.x, query.y, query.entity)
        return self._sees(footprint, x, y, ways.x_of(waypoint), ways.y_of(waypoint), 0)


@cfunc
def _give_route(agent: Agent, waypoint: int, stops_short: bool, x: float, y: float) -> None:
    agent.waypoint, agent.stops_short, agent.planned_x, agent.planned_y = (
        waypoint,
        stops_short,
        x,
        y,
    )
    agent.need, agent.looked = NEEDS_NOTHING, False
