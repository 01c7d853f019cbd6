"""Taking rigid bodies out of walls, by the ways that `Depenetration` found as the step began."""

import numpy as np

from ecs_hyperview import math as hvmath
from ecs_hyperview.systems.bodies import BodyCache
from ecs_hyperview.systems.rigid.space_bodies import SpaceBodies


def leave_walls(cache: BodyCache, in_space: SpaceBodies) -> None:
    """Joined bodies go as one, if all can. One that a joint pins to the scene or a wall stays."""
    walls, store = cache.depenetration, cache.rows.store
    shifts = {entity: shift for entity, shift in walls.delegated if entity in in_space}
    walls.delegated = []
    while shifts:
        members = _assembly(in_space, next(iter(shifts)))
        own = {entity: shifts.pop(entity) for entity in members if entity in shifts}
        pinned = {entity for entity in members if _is_pinned(in_space, entity)}
        moves = {entity: shift for entity, shift in own.items() if entity not in pinned}
        for entity in moves:
            walls.report_row(store.row_of(entity))
        if len(members) > 1 and not pinned:
            shift = max(own.values(), key=hvmath.length)
            if all(walls.can_shift(store.row_of(e), shift.real, shift.imag) for e in members):
                moves = dict.fromkeys(members, shift)
        rows = np.array([store.row_of(entity) for entity in moves], np.int64)
        cache.write_positions(rows, cache.rows.position[rows] + np.array([*moves.values()]))


def _assembly(in_space: SpaceBodies, entity: int) -> list[int]:
    """A body, and all the dynamic ones that joints link to it."""
    found, frontier = {entity}, [entity]
    while frontier:
        for other, _ in in_space.space.partners(frontier.pop()):
            if other and other not in found and in_space.is_dynamic(other):
                found.add(other)
                frontier.append(other)
    return sorted(found)


def _is_pinned(in_space: SpaceBodies, entity: int) -> bool:
    partners = in_space.space.partners(entity)
    return any(not (tether or (other and in_space.is_dynamic(other))) for other, tether in partners)
