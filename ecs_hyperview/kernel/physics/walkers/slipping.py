"""Slipping round the corner of a wall that a walker has only just caught."""

from ecs_hyperview.kernel.common.native import INFINITY, cfunc
from ecs_hyperview.kernel.physics.body import Body, Contact, remove_contact, wake
from ecs_hyperview.kernel.physics.shapes.probe import PosedShape, Probe
from ecs_hyperview.kernel.physics.shapes.tolerances import OVERLAP
from ecs_hyperview.kernel.physics.shapes.vectors import clamp

SLIP_AHEAD = 0.5
"""Pixels. Walls that are no farther in front of a walker are in its way."""
_MOST_CORNERS_PASSED = 4
_ALONGSIDE = 1e-6
"""A contact's normal that has less than this along a walker's way does not hold it back."""


@cfunc
def way_round(probe: Probe, body: Body, sideways: bool, forward: float, most: float) -> float:
    """The least shift across its way, up to `most`, that frees a walker's box of the walls ahead.

    It walks along x if `sideways`, or else along y, and `forward` is 1 or -1. The answer is 0 if
    it is free, and infinite if no such shift will do. Its `near` must be complete that far.
    """
    more = _shift_to_clear(probe, body, sideways, forward, 1.0, most)
    if more == 0:
        return 0.0
    less = _shift_to_clear(probe, body, sideways, forward, -1.0, most)
    return more if more <= less else -less


@cfunc
def leans_on_wall(body: Body) -> bool:
    contact: Contact
    for contact in body.contacts:  # noqa: SIM110 - a generator would be no C loop
        if contact.a.wall or contact.b.wall:
            return True
    return False


@cfunc
def let_go_ahead(body: Body, sideways: bool, forward: float) -> None:
    """Ends its contacts with the walls in its way, which would hold even from corner to corner."""
    for place in range(len(body.contacts) - 1, -1, -1):
        contact: Contact = body.contacts[place]
        along = forward * (contact.normal_x if sideways else contact.normal_y)
        if (contact.b.wall and along > _ALONGSIDE) or (contact.a.wall and along < -_ALONGSIDE):
            remove_contact(contact)
            wake(body)


@cfunc
def _shift_to_clear(
    probe: Probe, body: Body, sideways: bool, forward: float, side: float, most: float
) -> float:
    other: Body
    front = body.half_x if sideways else body.half_y
    half = body.half_y if sideways else body.half_x
    shift = 0.0
    for _ in range(_MOST_CORNERS_PASSED):
        reach: float = -INFINITY
        for other in body.near:
            if other.wall and other.physical and other.family != body.family:
                dx = other.x + other.offset_x - body.x - body.offset_x
                dy = other.y + other.offset_y - body.y - body.offset_y
                probe.first.load(other, other.rings, dx, dy)
                edge = _edge_in_window(probe.first, sideways, forward, side, front, shift, half)
                reach = max(reach, edge)
        if reach == -INFINITY:
            return shift
        shift = reach + half
        if shift > most:
            break
    return INFINITY


@cfunc
def _edge_in_window(
    figure: PosedShape,
    sideways: bool,
    forward: float,
    side: float,
    front: float,
    shift: float,
    half: float,
) -> float:
    """How far to the side those edges go that cross the shifted box, or lie just ahead of it."""
    along = figure.x if sideways else figure.y
    across = figure.y if sideways else figure.x
    back, ahead = OVERLAP - front, front + SLIP_AHEAD
    reach: float = -INFINITY
    for i in range(figure.count):
        j = figure.following[i]
        start, end = forward * along[i], forward * along[j]
        if max(start, end) <= back or min(start, end) >= ahead:
            continue
        one, other = side * across[i], side * across[j]
        if start != end:
            slope = (other - one) / (end - start)
            other = one + slope * (clamp(end, back, ahead) - start)
            one += slope * (clamp(start, back, ahead) - start)
        if max(one, other) > shift - half + OVERLAP and min(one, other) < shift + half - OVERLAP:
            reach = max(reach, max(one, other))
    return reach
