"""The broad phase: which bodies are near which, kept between steps.

Each body has a fat AABB with room to move in, and is looked at again only when it leaves that. So
`near` may list more than is needed, by an amount that depends on the past. It is sorted by
entity, and whoever reads it tests exactly, so no result does.

A crowd would renew its pairs all the time, and seldom need them. So *steered* bodies have trees
of their own, and no pairs with each other. See `solver/gliding.py`.
"""

from typing import final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc
from ecs_hyperview.kernel.physics.aabb_tree import NO_NODE, AabbForest
from ecs_hyperview.kernel.physics.body import Body, Contact
from ecs_hyperview.kernel.physics.shapes.tolerances import TOUCH

MOST_PAIRS = 100_000
"""Besides twenty for each body, the most near pairs. Pairs with a wall are never left out."""
_IN_A_CROWD = 8
"""The partners that a body gets past that limit."""
_MOST_LAYERS = 16
_STEPS_AHEAD = 32.0
_FARTHEST = 256.0
_MARGIN = 1.0
"""Pixels."""
_STEERED_STEPS_AHEAD, _STEERED_LOOKAHEAD = 32.0, 56.0
_ALL = 2**62


@final
@cclass
class BroadPhaseLayer:
    """One tree. Walls have their own, as has each Filter, so shots skip each other at once."""

    root: int
    wall: bool
    steered: bool
    flags: Bits
    mask: Bits

    def __init__(self, wall: bool, steered: bool) -> None:
        self.root, self.wall, self.steered, self.flags, self.mask = NO_NODE, wall, steered, 0, 0


@final
@cclass
class BroadPhase:
    """Finds the solid bodies in an AABB or along a way, and keeps each body's `near`."""

    crowded: bool
    """Set when pairs are left out."""
    pairs: int
    count: int
    refitted: list[Body]
    """The coasting bodies that have been given another fat AABB, and so other neighbours."""
    _ray_layer: int
    _forest: AabbForest
    _layers: list[BroadPhaseLayer]
    _by_leaf: "list[Body | None]"

    def __init__(self) -> None:
        self._forest, self._layers, self._by_leaf = AabbForest(), [], []
        self.crowded, self.pairs, self.count, self.refitted = False, 0, 0, []
        self._ray_layer = 0

    @cfunc
    def cover_sweep(self, body: Body, x: float, y: float, mx: float, my: float) -> None:
        """Makes `near` complete while the anchor goes from (x, y) by (mx, my), with its `turn`."""
        grown = min(abs(body.turn), 2.0) * body.arm if body.turn else 0.0
        x += body.offset_x
        y += body.offset_y
        wide, tall = body.half_x + grown, body.half_y + grown
        left, top = x + min(mx, 0.0) - wide, y + min(my, 0.0) - tall
        self.cover_aabb(body, left, top, x + max(mx, 0.0) + wide, y + max(my, 0.0) + tall, mx, my)

    @cfunc
    def set_steered(self, body: Body, steered: bool) -> None:
        """Moves a body to the other kind of tree. Its pairs are renewed with its AABB."""
        body.steered, body.stale_proxy = steered, True
        if body.leaf != NO_NODE:
            layer: BroadPhaseLayer = self._layers[body.layer]
            layer.root = self._forest.remove(layer.root, body.leaf)
            body.layer = self._layer_for(body)
            layer = self._layers[body.layer]
            layer.root = self._forest.insert(
                layer.root, body.leaf, body.left, body.top, body.right, body.bottom
            )

    @cfunc
    def cover_aabb(
        self, body: Body, left: float, top: float, right: float, bottom: float, mx: float, my: float
    ) -> None:
        """The same for an AABB. (mx, my) is a guess at its movement in each step to come."""
        if (
            (left >= body.left)
            & (top >= body.top)
            & (right <= body.right)
            & (bottom <= body.bottom)
        ) and not body.stale_proxy:
            return
        if body.leaf == NO_NODE and mx == 0 and my == 0 and (body.wall or not body.physical):
            # Tiles that lie side by side are then no pair.
            self._place(body, left, top, right, bottom)
            return
        # A far-reaching AABB is renewed seldom but has many pairs, so each body finds its balance.
        if len(body.near) < 2:
            body.aabb_lookahead = min(1.5 * body.aabb_lookahead, _FARTHEST)
        elif len(body.near) > 3:
            body.aabb_lookahead = max(0.5 * body.aabb_lookahead, 8.0)
        margin, speed = _margin_of(body), abs(mx) + abs(my)
        if body.in_contact or speed == 0:
            steps = 0.0
        elif body.steered:
            steps = min(_STEERED_LOOKAHEAD / speed, _STEERED_STEPS_AHEAD)
        else:
            steps = min(body.aabb_lookahead / speed, _STEPS_AHEAD)
        mx *= steps
        my *= steps
        left, top = left + min(mx, 0.0) - margin, top + min(my, 0.0) - margin
        self._place(body, left, top, right + max(mx, 0.0) + margin, bottom + max(my, 0.0) + margin)

    @cfunc
    def shrink_aabb(self, body: Body, mx: float, my: float) -> None:
        """Has the next `cover_sweep` renew an AABB that is far too large for this much movement."""
        speed = abs(mx) + abs(my)
        ahead = 0.0 if body.in_contact else min(2 * _STEPS_AHEAD * speed, _FARTHEST)
        if body.steered:
            ahead = _STEERED_LOOKAHEAD
        size = 2 * (body.half_x + body.half_y) + 4 * min(abs(body.turn), 2.0) * body.arm + speed
        spare = (body.right - body.left) + (body.bottom - body.top) - size - 4 * body.aabb_margin
        if spare > ahead + speed + 8 * _margin_of(body):
            body.stale_proxy = True

    @cfunc
    def remove(self, body: Body) -> None:
        if body.leaf == NO_NODE:
            return
        other: Body
        for other in body.near:
            del other.near[_place_of(other.near, body.entity)]
        self.pairs -= len(body.near)
        self.count -= 1
        layer: BroadPhaseLayer = self._layers[body.layer]
        layer.root = self._forest.remove(layer.root, body.leaf)
        self._forest.free_node(body.leaf)
        self._by_leaf[body.leaf] = None
        body.near.clear()
        body.leaf, body.left, body.top, body.right, body.bottom = NO_NODE, 1.0, 1.0, -1.0, -1.0

    @cfunc
    def query(
        self, x: float, y: float, half_x: float, half_y: float, mx: float, my: float, mask: Bits
    ) -> list[Body]:
        """By entity, those with a flag in `mask` that an AABB about (x, y) may meet as it moves."""
        layer: BroadPhaseLayer
        count = 0
        for layer in self._layers:
            if layer.flags & mask:
                count = self._forest.query_sweep(
                    layer.root, x, y, mx, my, half_x + TOUCH, half_y + TOUCH, count
                )
        found: list[Body] = []
        for i in range(count):
            body: Body | None = self._by_leaf[self._forest.found[i]]
            if body is not None and body.flags & mask:
                found.insert(_place_of(found, body.entity), body)
        return found

    @cfunc
    def begin_ray(self) -> None:
        self._ray_layer = 0
        self._forest.begin_ray(NO_NODE)

    @cfunc
    def next_on_ray(self, x: float, y: float, mx: float, my: float, mask: Bits) -> Body | None:
        """Another body with a flag in `mask` that a ray may meet. The ray may be shortened."""
        while True:
            leaf = self._forest.next_on_ray(x, y, mx, my, TOUCH)
            if leaf != NO_NODE:
                body: Body | None = self._by_leaf[leaf]
                if body is not None and body.flags & mask:
                    return body
            elif self._ray_layer == len(self._layers):
                return None
            else:
                layer: BroadPhaseLayer = self._layers[self._ray_layer]
                self._forest.begin_ray(layer.root if layer.flags & mask else NO_NODE)
                self._ray_layer += 1

    @cfunc
    def _place(self, body: Body, left: float, top: float, right: float, bottom: float) -> None:
        forest = self._forest
        layer: BroadPhaseLayer
        if body.idle and body.moving:
            body.idle = False
            self.refitted.append(body)
        if body.leaf == NO_NODE:
            body.leaf, body.layer = forest.new_node(), self._layer_for(body)
            while len(self._by_leaf) <= body.leaf:
                self._by_leaf.append(None)
            self._by_leaf[body.leaf] = body
            self.count += 1
            layer = self._layers[body.layer]
            layer.root = forest.insert(layer.root, body.leaf, left, top, right, bottom)
        else:
            layer = self._layers[body.layer]
            layer.root = forest.move(layer.root, body.leaf, left, top, right, bottom)
        body.left, body.top, body.right, body.bottom = left, top, right, bottom
        self._drop_far(body)
        self._add_near(body)

    @cfunc
    def _drop_far(self, body: Body) -> None:
        for place in range(len(body.near) - 1, -1, -1):
            other: Body = body.near[place]
            if not (
                (not (body.steered and other.steered))
                & (other.left < body.right)
                & (other.top < body.bottom)
                & (other.right > body.left)
                & (other.bottom > body.top)
            ) and not _in_contact(body, other):
                del other.near[_place_of(other.near, body.entity)]
                del body.near[place]
                self.pairs -= 1

    @cfunc
    def _add_near(self, body: Body) -> None:
        layer: BroadPhaseLayer
        full: bool = self.pairs > MOST_PAIRS + 20 * self.count and not body.wall
        count = 0
        body.stale_proxy = False
        for layer in self._layers:
            if layer.steered and body.steered:
                continue
            if layer.flags & body.mask and layer.mask & body.flags:
                most = count + _IN_A_CROWD if full and not layer.wall else _ALL
                count = self._forest.query(
                    layer.root, body.left, body.top, body.right, body.bottom, count, most
                )
                if count == most:
                    body.stale_proxy = self.crowded = True
        for i in range(count):
            other: Body | None = self._by_leaf[self._forest.found[i]]
            if other is None or other is body:
                continue
            if other.flags & body.mask and other.mask & body.flags:
                self.join(body, other)

    @cfunc
    def join(self, body: Body, other: Body) -> None:
        """Puts each in the other's `near`, unless it is there."""
        place = _place_of(body.near, other.entity)
        if place == len(body.near) or body.near[place] is not other:
            body.near.insert(place, other)
            other.near.insert(_place_of(other.near, body.entity), body)
            self.pairs += 1

    @cfunc
    def _layer_for(self, body: Body) -> int:
        layer: BroadPhaseLayer
        chosen = -1
        for number in range(len(self._layers)):
            layer = self._layers[number]
            if layer.wall == body.wall and layer.steered == body.steered:
                if layer.flags == body.flags:
                    chosen = number
                    break
                if len(self._layers) >= _MOST_LAYERS:
                    chosen = number
        if chosen < 0:
            chosen = len(self._layers)
            self._layers.append(BroadPhaseLayer(body.wall, body.steered))
        layer = self._layers[chosen]
        layer.flags |= body.flags
        layer.mask |= body.mask
        return chosen


@cfunc
def _margin_of(body: Body) -> float:
    return _MARGIN + (0.7 if body.steered else 0.1) * body.thickness


@cfunc
def _place_of(bodies: list[Body], entity: int) -> int:
    """Where an entity is in a sorted list, or would go."""
    low = 0
    high: int = len(bodies)
    while low < high:
        middle = (low + high) >> 1
        body: Body = bodies[middle]
        if body.entity < entity:
            low = middle + 1
        else:
            high = middle
    return low


@cfunc
def _in_contact(body: Body, other: Body) -> bool:
    """Such a pair stays near, since a wall finds its contacts that way."""
    contact: Contact
    for contact in other.contacts if body.wall else body.contacts:
        if contact.a.entity + contact.b.entity == body.entity + other.entity:
            return True
    return False
