"""What a crowd remembers between steps, as plain values for a save."""

from typing import Any

import numpy as np

from ecs_hyperview.kernel.common.native import doubles_of, longs_of
from ecs_hyperview.kernel.navigation.roadmap.search import RouteQuery
from ecs_hyperview.kernel.navigation.walkers.agent import NO_GOAL, Agent
from ecs_hyperview.kernel.navigation.walkers.crowd import Crowd
from ecs_hyperview.kernel.navigation.walkers.waypoints import WAY_WIDTH, Waypoints

ORDER_ENTITY, _SOUGHT, _ORDERED, ORDER_WAYPOINT, _NEED, _SWITCHES, _STALLED, ORDER_WIDTH = range(8)
PLACES_WIDTH = 7
QUERY_FIELDS = ["x", "y", "entity", "reach", "confined", "left", "top", "right", "bottom"]


def remember(crowd: Crowd) -> dict[str, Any]:
    """Is empty if nobody had a goal in the latest step."""
    agent: Agent
    if crowd.checksums is None:
        return {}
    planner = crowd.planner
    planner.waypoints.compact(crowd.agents)
    orders = np.empty((len(crowd.agents) + 1, ORDER_WIDTH), np.int64)
    places = np.empty((len(crowd.agents) + 1, PLACES_WIDTH))
    order, place, count = longs_of(orders), doubles_of(places), 0
    for agent in crowd.agents:
        if agent.sought == NO_GOAL:
            continue
        at = count * ORDER_WIDTH
        order[at + ORDER_ENTITY], order[at + _SOUGHT] = agent.entity, agent.sought
        order[at + _ORDERED], order[at + ORDER_WAYPOINT] = agent.ordered, agent.waypoint
        order[at + _NEED], order[at + _STALLED] = agent.need, agent.stalled
        switches = agent.looked + 2 * agent.stops_short + 4 * agent.settled + 8 * agent.alerted
        order[at + _SWITCHES] = switches + 16 * agent.is_close + 32 * agent.by_wall
        at = count * PLACES_WIDTH
        place[at], place[at + 1] = agent.goal_x, agent.goal_y
        place[at + 2], place[at + 3] = agent.planned_x, agent.planned_y
        place[at + 4], place[at + 5], place[at + 6] = agent.delay, agent.swerve_x, agent.swerve_y
        count += 1
    search = None
    if planner.query is not None:
        search = [getattr(planner.query, name) for name in QUERY_FIELDS]
        search += [planner.served, planner.done]
    return {
        "orders": orders[:count],
        "places": places[:count],
        "waypoints": planner.waypoints.array[: planner.waypoints.count].copy(),
        "leader": planner.leader,
        "search": search,
        "layout": crowd.layout.copy(),
        "checksums": crowd.checksums.copy(),
    }


def recall(crowd: Crowd, memory: dict[str, Any]) -> None:
    """Takes back what `remember` returned, once it has been checked."""
    agent: Agent
    planner = crowd.planner
    for agent in crowd.agents:
        agent.end_order()
    planner.waypoints = Waypoints(memory.get("waypoints", np.empty((0, WAY_WIDTH))))
    planner.leader, planner.query = memory.get("leader", 0), None
    crowd.layout, crowd.checksums = memory.get("layout"), memory.get("checksums")
    crowd.checked_version = -1
    if not memory:
        return
    if memory["search"] is not None:
        planner.query = RouteQuery()
        for name, value in zip(QUERY_FIELDS, memory["search"], strict=False):
            setattr(planner.query, name, value)
        *_, planner.served, planner.done = memory["search"]
    order, place = longs_of(memory["orders"]), doubles_of(memory["places"])
    count: int = len(memory["orders"])
    i = 0
    for agent in crowd.agents:
        while i < count and order[i * ORDER_WIDTH + ORDER_ENTITY] < agent.entity:
            i += 1
        at = i * ORDER_WIDTH
        if i == count or order[at + ORDER_ENTITY] != agent.entity:
            continue
        agent.sought, agent.ordered = order[at + _SOUGHT], order[at + _ORDERED]
        agent.waypoint, agent.need = order[at + ORDER_WAYPOINT], order[at + _NEED]
        agent.stalled, switches = order[at + _STALLED], order[at + _SWITCHES]
        agent.looked, agent.stops_short = switches & 1 != 0, switches & 2 != 0
        agent.settled, agent.alerted, at = switches & 4 != 0, switches & 8 != 0, i * PLACES_WIDTH
        agent.is_close, agent.by_wall = switches & 16 != 0, switches & 32 != 0
        agent.goal_x, agent.goal_y = place[at], place[at + 1]
        agent.planned_x, agent.planned_y = place[at + 2], place[at + 3]
        agent.delay = max(place[at + 4], 0.0)
        agent.swerve_x, agent.swerve_y = place[at + 5], place[at + 6]
