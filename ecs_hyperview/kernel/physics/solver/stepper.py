"""One step of the plain solver, phase by phase."""

from typing import final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import BODY_LINES, Body, visit
from ecs_hyperview.kernel.physics.prefetching import prefetch_item
from ecs_hyperview.kernel.physics.solver.active import ActiveSet
from ecs_hyperview.kernel.physics.solver.carrying import Carrying
from ecs_hyperview.kernel.physics.solver.coasting import certify, coast, recall_neighbours
from ecs_hyperview.kernel.physics.solver.dormancy import (
    SLEEP_STEPS,
    list_resting_pairs,
    make_dormant,
    rouse_disturbed,
    rouse_the_lone,
    sleep,
)
from ecs_hyperview.kernel.physics.solver.islands import Islands
from ecs_hyperview.kernel.physics.solver.resting import solve_resting
from ecs_hyperview.kernel.physics.solver.separation import Separation
from ecs_hyperview.kernel.physics.solver.toi_solver import ToiSolver
from ecs_hyperview.kernel.physics.store import FOR_SOLVER, BodyStore

_SLEEPS = -(2**41)
"""In a body's slot."""


@final
@cclass
class Stepper:
    """Pushes apart what overlaps, solves resting contacts, and sweeps what arrives."""

    active: ActiveSet
    """After a step, it tells what has changed."""
    caches: bool
    """Whether bodies may coast and lie dormant. The tests compare a world that has this off."""
    _store: BodyStore
    _carrying: Carrying
    _islands: Islands
    _separation: Separation
    _toi_solver: ToiSolver
    _due: list[Body]

    def __init__(self, store: BodyStore) -> None:
        self._store, self.active, self.caches, self._due = store, ActiveSet(store), True, []
        self._islands = Islands(store.probe, store.hits, self.active)
        self._separation = Separation(store, self._islands)
        self._carrying = Carrying(store, self._separation)
        self._toi_solver = ToiSolver(store, self._islands)

    def step(self, audit: bool) -> None:
        """Moves every plain row that is not `claimed`. With `audit`, tests them all for overlap."""
        store, active = self._store, self.active
        self._gather(audit)
        if active.spun:
            self._spin()
        if active.disturbed:
            self._rest()
        self._toi_solver.run(active.bodies)
        for place in range(len(active.bodies)):
            active.finish(active.bodies[place])
        active.moved = coast(store, active.moved)
        if self.caches:
            self._retire()
        if store.hits.resting_stale:
            list_resting_pairs(store)
        active.clear()
        self._islands.begin()

    def carry(self, rows: list[int]) -> list[int]:
        """Has these walls, which have `travelled`, take their loads along. Gives those."""
        return sorted(self._carrying.run([self._store.bodies[row] for row in rows]))

    @cfunc
    def _gather(self, audit: bool) -> None:
        """Takes up the rows that are neither coasting nor dormant."""
        body: Body
        store, active, due = self._store, self.active, self._due
        active.clear()
        active.moved, active.sped, active.turned = 0, 0, False
        active.diverted.clear()
        active.carriers.clear()
        for body in store.broad_phase.refitted:
            if body.row >= 0:
                store.coasting[body.row] = 0
        store.broad_phase.refitted.clear()
        rouse_disturbed(store, True)
        if audit:
            rouse_the_lone(store)
            for i in range(store.count_live()):
                body = store.bodies[store.live_rows[i]]
                if not body.steered:
                    store.coasting[body.row] = 0
        for i in range(store.count_busy()):
            if store.stale[store.busy_rows[i]] & FOR_SOLVER:
                due.append(store.bodies[store.busy_rows[i]])
        for place in range(len(due)):
            prefetch_item(due, place + 4, BODY_LINES)
            body = due[place]
            active.prepare(body.row, audit, False)
        due.clear()

    @cfunc
    def _spin(self) -> None:
        body: Body
        active = self.active
        shoved: list[Body] = []
        for body, turn in active.spun:
            self._separation.spin(body, turn, shoved)
        # Those that were reached on the way take their usual places.
        active.disturbed.sort(key=_row_of)
        active.disturbed += shoved

    @cfunc
    def _retire(self) -> None:
        """Lets those bodies coast or lie dormant that can."""
        body: Body
        store, active, islands = self._store, self.active, self._islands
        for body in active.parked:
            recall_neighbours(store, body)
        for body in active.sleepers:
            body.slot = _SLEEPS
        first = islands.stamp
        for place in range(len(active.sleepers)):
            body = active.sleepers[place]
            if body.stamp <= first:
                islands.gather(body)
                self._retire_island()
        for body in active.sleepers:
            body.slot = 0
        for body in active.free:
            if store.velocity[2 * body.row] == 0 and store.velocity[2 * body.row + 1] == 0:
                make_dormant(store, body)
        for place in range(len(active.free)):
            body = visit(active.free, place)
            if not body.idle:
                certify(store, body)

    @cfunc
    def _retire_island(self) -> None:
        body: Body
        for body in self._islands.members:
            if body.slot != _SLEEPS:
                return
        for body in self._islands.members:
            make_dormant(self._store, body)

    @cfunc
    def _rest(self) -> None:
        """Deals with the contacts and overlaps that the step begins with."""
        body: Body
        islands, store, woken = self._islands, self._store, self._islands.woken
        disturbed = self.active.disturbed
        for body in disturbed:
            if body.in_contact and body.sleep_counter < SLEEP_STEPS:
                islands.wake(body)
        self._separation.run(disturbed)
        first = islands.stamp
        for body in disturbed + woken:
            if body.awake and body.in_contact and body.stamp <= first:
                solve_resting(islands, body)
        for body in woken:
            body.moving = body.move_x != 0 or body.move_y != 0 or body.turn != 0
            x, y = body.x + body.origin_x, body.y + body.origin_y
            store.broad_phase.cover_sweep(body, x, y, body.move_x, body.move_y)
        for body in disturbed:
            if body.in_contact and not body.awake:
                sleep(body, store.hits)
        woken.clear()
        disturbed.clear()


def _row_of(body: Body) -> int:
    return body.row
