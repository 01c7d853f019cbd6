"""Finding the contacts that no solver deals with: those of sensors, and of walls with walls."""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import BODY_LINES, Body, visit
from ecs_hyperview.kernel.physics.contacts.crossing import (
    APART,
    OVERLAPPING,
    TOO_CLOSE,
    classify_overlap,
    describe_overlap,
    report_crossing,
)
from ecs_hyperview.kernel.physics.contacts.hits import LYING
from ecs_hyperview.kernel.physics.contacts.pairs import ContactPairs
from ecs_hyperview.kernel.physics.prefetching import prefetch_item
from ecs_hyperview.kernel.physics.shapes.overlap import INSET, figures_meet, load_if_close
from ecs_hyperview.kernel.physics.shapes.shape_cast import may_touch
from ecs_hyperview.kernel.physics.shapes.vectors import shortest_turn
from ecs_hyperview.kernel.physics.store import FOR_BROAD_PHASE, FOR_SENSORS, FOR_SOLVER, BodyStore

_CHANGED = -(2**40)
"""In a body's slot."""


@final
@cclass
class Sensors:
    """Tests the pairs in which something changed, and remembers the answer for the rest."""

    grazing: list[tuple[Body, Body, float, float]]
    """The pairs that are too close to call, each with the way from a's centre to b's."""
    unlocated: list[tuple[int, Body, Body, float, float, float, float]]
    """The hits whose point is only a guess: the row, the pair, that way, and a's centre."""
    _overlapping: list[Body]
    """The pairs that share area at the end of the step, end to end."""
    _changed: list[Body]
    _store: BodyStore
    _contact_pairs: ContactPairs
    _solved: bool
    _crossed: set[tuple[int, int]]

    def __init__(self, store: BodyStore, contact_pairs: ContactPairs) -> None:
        self._store, self._contact_pairs, self._solved = store, contact_pairs, True
        self.grazing, self.unlocated, self._overlapping, self._changed = [], [], [], []
        self._crossed = set()

    def test(self, solved: bool) -> None:
        """Adds to the store's hits what movers crossed. `solved` is whether physics has run."""
        body: Body
        other: Body
        store = self._store
        self._solved = solved
        self.grazing.clear()
        self.unlocated.clear()
        self._crossed.clear()
        everyone: bool = store.sensor_count > 0 or not solved
        # What coasts has not turned, and is marked anew in each step.
        rows = store.live_rows if everyone else store.busy_rows
        for i in range(store.count_live() if everyone else store.count_busy()):
            row = rows[i]
            if store.stale[row] & FOR_SENSORS:
                if everyone or store.wall[row]:
                    prefetch_item(store.bodies, row + 4, BODY_LINES)
                    self._trace(store.bodies[row])
                store.stale[row] &= FOR_SOLVER + FOR_BROAD_PHASE
                store.sensed_angle[row] = store.angle[row]
        if everyone and self._changed:
            store.update_broad_phase()
        self._forget_changed()
        for place in range(len(self._changed)):
            body = visit(self._changed, place)
            for other in body.near:
                if other.entity > body.entity:
                    self._test_pair(body, other)
                elif other.slot != _CHANGED:
                    self._test_pair(other, body)
        for place in range(len(self._changed)):
            prefetch_item(self._changed, place + 4, BODY_LINES)
            body = self._changed[place]
            body.shift_x = body.shift_y = body.turn = 0.0
            body.slot, body.waypoints = 0, None
        self._changed.clear()

    def confirm(self, a: Body, b: Body) -> None:
        """Says that an `grazing` pair overlaps."""
        self._overlapping += [a, b]

    def report(self) -> None:
        """Tells `contact_pairs` of the overlaps that go on, and adds the new ones to the hits."""
        fresh = []
        for pair in range(0, len(self._overlapping), 2):
            a: Body = self._overlapping[pair]
            b: Body = self._overlapping[pair + 1]
            if not (
                self._contact_pairs.hold(a.entity, b.entity)
                or (a.entity, b.entity) in self._crossed
            ):
                fresh.append(pair)
        store = self._store
        for place in fresh:
            a, b = self._overlapping[place], self._overlapping[place + 1]
            ax, ay = _shift_of(store, a.row)
            bx, by = _shift_of(store, b.row)
            self._add_overlap(a, b, 0.0, 0.0, 0.0, 0.0, ax - bx, ay - by, LYING, True)

    @cfunc
    def _trace(self, body: Body) -> None:
        """Gives a body its path through this step, and covers that in the broad phase."""
        store, row = self._store, body.row
        store.pose(body)
        store.stale[row] &= FOR_SOLVER
        body.slot = _CHANGED
        self._changed.append(body)
        if not body.solid:
            return
        mx, my = _shift_of(store, row)
        body.shift_x, body.shift_y, body.end_angle = mx, my, body.angle
        turn = body.angle - store.sensed_angle[row]
        if turn and (store.has_physics[row] or store.travelled[row]):
            body.turn = store.spin[row] + shortest_turn(turn - store.spin[row])
        left, top, right, bottom = min(-mx, 0.0), min(-my, 0.0), max(-mx, 0.0), max(-my, 0.0)
        if body.waypoints is not None:
            for corner in range(0, len(body.waypoints), 3):
                back_x: float = -body.waypoints[corner + 1]
                back_y: float = -body.waypoints[corner + 2]
                left, top = min(left, back_x), min(top, back_y)
                right, bottom = max(right, back_x), max(bottom, back_y)
        grown = min(abs(body.turn), 2.0) * body.arm
        x, y = body.x + body.offset_x, body.y + body.offset_y
        wide, tall = body.half_x + grown, body.half_y + grown
        left, top, right, bottom = (
            x + left - wide,
            y + top - tall,
            x + right + wide,
            y + bottom + tall,
        )
        store.broad_phase.shrink_aabb(body, right - left - 2 * wide, bottom - top - 2 * tall)
        store.broad_phase.cover_aabb(body, left, top, right, bottom, mx, my)

    @cfunc
    def _forget_changed(self) -> None:
        pairs = self._overlapping
        kept = 0
        for pair in range(0, len(pairs), 2):
            a: Body = pairs[pair]
            b: Body = pairs[pair + 1]
            if a.slot != _CHANGED and b.slot != _CHANGED and self._is_ours(a, b):
                pairs[kept], pairs[kept + 1] = a, b
                kept += 2
        del pairs[kept:]

    @cfunc
    def _is_ours(self, a: Body, b: Body) -> bool:
        if a.physical and b.physical and self._solved:
            return ((a.wall and b.wall) or a.family == b.family) and a.solid and b.solid
        return a.solid and b.solid

    @cfunc
    def _test_pair(self, a: Body, b: Body) -> None:
        dx, dy = (b.x - a.x) + (b.offset_x - a.offset_x), (b.y - a.y) + (b.offset_y - a.offset_y)
        mx, my = a.shift_x - b.shift_x, a.shift_y - b.shift_y
        # A turn that moves nothing far enough to skip over the other is taken as made already.
        turns: bool = abs(a.turn) * a.arm + abs(b.turn) * b.arm > 0.5 * (a.thickness + b.thickness)
        straight: bool = a.waypoints is None and b.waypoints is None and not turns
        if (straight and not may_touch(a, b, dx + mx, dy + my, mx, my)) or not self._is_ours(a, b):
            return
        verdict = classify_overlap(self._store.probe, a, b, dx, dy)
        if verdict == OVERLAPPING:
            self._overlapping.append(a)
            self._overlapping.append(b)
        elif verdict == TOO_CLOSE:
            self.grazing.append((a, b, dx, dy))
        if (mx or my or not straight) and self._contact_pairs.find(a.entity, b.entity) < 0:
            crossed: bool = self._began_inside(a, b, turns)
            crossed = crossed or report_crossing(self._store.probe, self._store.hits, a, b, turns)
            if crossed and verdict != APART:
                self._crossed.add((a.entity, b.entity))

    @cfunc
    def _began_inside(self, a: Body, b: Body, turns: bool) -> bool:
        """A mover may have begun the step inside something, as a shot fired point-blank does."""
        probe, a_angle, b_angle = self._store.probe, a.angle, b.angle
        if turns:
            a.turn_to(a_angle - a.turn)
            b.turn_to(b_angle - b.turn)
        mx, my = a.shift_x - b.shift_x, a.shift_y - b.shift_y
        dx = (b.x - a.x) + (b.offset_x - a.offset_x) + mx
        dy = (b.y - a.y) + (b.offset_y - a.offset_y) + my
        verdict = classify_overlap(probe, a, b, dx, dy)
        inside: bool = verdict == OVERLAPPING
        if verdict == TOO_CLOSE:
            inside = load_if_close(probe, a, b, dx, dy) and figures_meet(probe, a, b, dx, dy, INSET)
        if inside:
            self._add_overlap(a, b, a.shift_x, a.shift_y, mx, my, mx, my, 0.0, not turns)
        a.turn_to(a_angle)
        b.turn_to(b_angle)
        return inside

    @cfunc
    def _add_overlap(
        self,
        a: Body,
        b: Body,
        back_x: float,
        back_y: float,
        farther_x: float,
        farther_y: float,
        mx: float,
        my: float,
        energy: float,
        as_they_lie: bool,
    ) -> None:
        """Adds a hit for an overlap, with a so far back and b so much farther from it."""
        probe, hits = self._store.probe, self._store.hits
        x, y = a.x + a.offset_x - back_x, a.y + a.offset_y - back_y
        dx = (b.x - a.x) + (b.offset_x - a.offset_x) + farther_x
        dy = (b.y - a.y) + (b.offset_y - a.offset_y) + farther_y
        if not describe_overlap(probe, a, b, dx, dy) and as_they_lie:
            self.unlocated.append((hits.count, a, b, dx, dy, x, y))
        nx, ny, x, y = probe.normal_x, probe.normal_y, x + probe.point_x, y + probe.point_y
        hits.add(a.entity, b.entity, x, y, nx, ny, max(mx * nx + my * ny, 0.0), energy, 0.0)


@cfunc
def _shift_of(store: BodyStore, row: int) -> tuple[float, float]:
    if store.travelled[row]:
        return store.shift[2 * row], store.shift[2 * row + 1]
    return 0.0, 0.0
