"""The touches that are foreseen, earliest first."""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import Body


@final
@cclass
class Arrival:
    """A pair's next touch, with `a.entity < b.entity`. It is void once either has a new leg."""

    turn: float
    """Its place in the queue: the time, or a hair later."""
    footing: int
    """At the same moment walls and supports go first, so that a stack is solved from below."""
    a: Body
    b: Body
    versions: int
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
        self.drift_x, self.drift_y, self.sunk = 0.0, 0.0, False
        self.footing = 2 if a.wall or b.wall else 1 if a.in_contact or b.in_contact else 0

    @cfunc
    def goes_before(self, other: "Arrival") -> bool:
        if self.turn != other.turn:
            return self.turn < other.turn
        if self.footing != other.footing:
            return self.footing > other.footing
        if self.a is not other.a:
            return self.a.entity < other.a.entity
        return self.b.entity < other.b.entity


@cfunc
def add_touch(heap: list[Arrival], touch: Arrival) -> None:
    place: int = len(heap)
    heap.append(touch)
    while place:
        above: Arrival = heap[(place - 1) >> 1]
        if not touch.goes_before(above):
            break
        heap[place] = above
        place = (place - 1) >> 1
    heap[place] = touch


@cfunc
def take_touch(heap: list[Arrival]) -> Arrival:
    first: Arrival = heap[0]
    last: Arrival = heap.pop()
    count: int = len(heap)
    place = 0
    while 2 * place + 1 < count:
        below = 2 * place + 1
        child: Arrival = heap[below]
        if below + 1 < count:
            sibling: Arrival = heap[below + 1]
            if sibling.goes_before(child):
                child, below = sibling, below + 1
        if not child.goes_before(last):
            break
        heap[place] = child
        place = below
    if count:
        heap[place] = last
    return first
