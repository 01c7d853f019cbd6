"""Finding that a walker is shut in, which a search from its goal learns only at great cost."""

from ecs_hyperview.kernel.common.native import INFINITY, cfunc
from ecs_hyperview.kernel.navigation.roadmap.graph import Roadmap
from ecs_hyperview.kernel.navigation.roadmap.search import RouteQuery
from ecs_hyperview.kernel.navigation.roadmap.segments import norm
from ecs_hyperview.kernel.navigation.roadmap.still_walls import StillWalls


@cfunc
def way_in_pocket(
    walls: StillWalls, roadmap: Roadmap, query: RouteQuery, start: int, most: int
) -> list[int]:
    """The nodes from the one that is nearest to the goal back to `start`, by a flood fill.

    It is empty if more than `most` nodes can be reached, or one from which the goal can.
    """
    grid, footprint = roadmap.grid, roadmap.footprint
    near = query.reach + 2 * (grid.width + grid.height + footprint.half_x + footprint.half_y)
    parents: dict[int, int] = {start: 0}
    reached: list[int] = [start]
    best, least, done = start, INFINITY, 0
    while done < len(reached):
        node: int = reached[done]
        done += 1
        x, y = roadmap.x_of(node), roadmap.y_of(node)
        dx, dy = query.x - x, query.y - y
        if len(reached) > most or (
            norm(dx, dy) < near and grid.is_clear(footprint, 1.0, x, y, dx, dy, query.entity)
        ):
            return []
        if norm(dx, dy) < least:
            best, least = node, norm(dx, dy)
        first, end = roadmap.links_of(node)
        for link in range(first, end):
            other = roadmap.links[link]
            if other not in parents and (
                not query.confined or walls.in_area(roadmap.x_of(other), roadmap.y_of(other))
            ):
                parents[other] = node
                reached.append(other)
    way: list[int] = []
    while best:
        way.append(best)
        best = parents[best]
    return way
