"""A binary heap of time-of-impact (TOI) events, earliest first."""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import Body

_LAST = 2**30


@final
@cclass
class ToiEvent:
    """A pair's next impact, with `a.entity < b.entity`. It is void once either changes course."""

    order: float
    """Its place in the queue: the time, or a hair later."""
    priority: int
    """At the same moment walls and supports go first, so that a stack is solved from below."""
    a: Body
    b: Body
    versions: int
    serial: int
    """Orders one pair's events at the same moment: its contacts in turn, and then its sweep."""
    time: float
    normal_x: float
    normal_y: float
    point_x: float
    point_y: float
    drift_x: float
    drift_y: float
    sunk: bool

    def __init__(self, a: Body, b: Body) -> None:
        self.a, self.b, self.versions = a, b, a.version + b.version
        self.drift_x, self.drift_y, self.sunk, self.serial = 0.0, 0.0, False, _LAST
        self.priority = 2 if a.wall or b.wall else 1 if a.in_contact or b.in_contact else 0

    @cfunc
    def goes_before(self, other: "ToiEvent") -> bool:
        if self.order != other.order:
            return self.order < other.order
        if self.priority != other.priority:
            return self.priority > other.priority
        if self.a is not other.a:
            return self.a.entity < other.a.entity
        if self.b is not other.b:
            return self.b.entity < other.b.entity
        return self.serial < other.serial


@cfunc
def push_event(heap: list[ToiEvent], touch: ToiEvent) -> None:
    place: int = len(heap)
    heap.append(touch)
    while place:
        above: ToiEvent = heap[(place - 1) >> 1]
        if not touch.goes_before(above):
            break
        heap[place] = above
        place = (place - 1) >> 1
    heap[place] = touch


@cfunc
def pop_event(heap: list[ToiEvent]) -> ToiEvent:
    first: ToiEvent = heap[0]
    last: ToiEvent = heap.pop()
    count: int = len(heap)
    place = 0
    while 2 * place + 1 < count:
        below = 2 * place + 1
        child: ToiEvent = heap[below]
        if below + 1 < count:
            sibling: ToiEvent = heap[below + 1]
            if sibling.goes_before(child):
                child, below = sibling, below + 1
        if not child.goes_before(last):
            break
        heap[place] = child
        place = below
    if count:
        heap[place] = last
    return first
