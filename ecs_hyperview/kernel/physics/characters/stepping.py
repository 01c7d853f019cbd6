"""Takes every Character through its step."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc
from ecs_hyperview.kernel.physics.body import Body
from ecs_hyperview.kernel.physics.characters.controls import CharacterControls
from ecs_hyperview.kernel.physics.characters.mover import CharacterMover
from ecs_hyperview.kernel.physics.characters.obstacles import NO_ROW
from ecs_hyperview.kernel.physics.columns import PASSING_CHARACTER, SOLID_CHARACTER
from ecs_hyperview.kernel.physics.solver.depenetration import Depenetration
from ecs_hyperview.kernel.physics.store import BodyStore

LADDER_REACH = 1.0
"""Pixels. A ladder that begins this far under its feet can be climbed down."""


@final
@cclass
class CharacterStepper:
    """A scene's characters. A step is `follow`, `unsettled` and `step`."""

    jumped: list[int]
    """The entities that jumped in the latest step."""
    pushes: list[Any]
    """The impulses that they gave, each as an entity, its two parts, and a point."""
    carriers: list[int]
    """The rows of those that moved, and may have a load."""
    _store: BodyStore
    _mover: CharacterMover
    _members: list[CharacterControls]
    """In id order."""
    _by_entity: dict[int, CharacterControls]
    _shovers: list[int]
    _version: int
    _step_seconds: float

    def __init__(self, store: BodyStore, walls: Depenetration) -> None:
        self._store, self._mover = store, CharacterMover(store, walls)
        self.jumped, self.pushes, self.carriers, self._shovers = [], [], [], []
        self._members, self._by_entity, self._version, self._step_seconds = [], {}, -1, 0.0

    def follow(self, table: Any, written: Any, step_seconds: float) -> None:
        """Catches up with a table of Characters, of which these entities' were written."""
        known, members = self._by_entity, self._members
        entities, characters = table.entities, table.columns[0]
        if step_seconds != self._step_seconds:
            self._version, self._step_seconds, known = -1, step_seconds, {}
        for entity in written:
            old: CharacterControls | None = known.get(entity)
            if old is not None and table.version == self._version:
                old.load(old.character)
            elif old is not None:
                del known[entity]
        if table.version != self._version:
            self._version, self._by_entity = table.version, {}
            members.clear()
            for number in range(len(entities)):
                entity = entities[number]
                member: CharacterControls | None = known.get(entity)
                if member is None:
                    member = CharacterControls(entity, characters[number], step_seconds)
                members.append(member)
                self._by_entity[entity] = member

    def unsettled(self) -> list[int]:
        """The characters that are anything but a still wall to the solvers."""
        member: CharacterControls
        store, found = self._store, []
        for member in self._members:
            row = _find_again(store, member.entity, member.row)
            if row == NO_ROW or not _is_settled(store, row):
                found.append(member.entity)
        return found

    def step(self) -> int:
        """Moves them, carriers first. Returns how many rows are in the store's first list."""
        member: CharacterControls
        store = self._store
        self.jumped, self.pushes, self.carriers = [], [], []
        riders = self._begin()
        for _, entity in sorted([(-len(riders[entity]), entity) for entity in riders]):
            self._move(self._by_entity[entity], riders[entity])
        for member in self._members:
            if not (riders and member.entity in riders):
                self._move(member, ())
        count = 0
        for member in self._members:
            row = member.row
            if row == NO_ROW:
                continue
            x = store.position[2 * row] - member.start_x
            y = store.position[2 * row + 1] - member.start_y
            store.shift[2 * row], store.shift[2 * row + 1], store.travelled[row] = x, y, 1
            store.mark(row)
            store.listed[count] = row
            count += 1
            if (x or y) and store.dynamic_count and _is_near_a_contact(store.bodies[row]):
                self.carriers.append(row)
        return count

    @cfunc
    def _begin(self) -> dict[int, Any]:
        """Returns, for each that carries any, those that stand on it, however indirectly."""
        member: CharacterControls
        store = self._store
        store.update_broad_phase()
        self._shovers.clear()
        for row in range(store.count):
            if _moves(store, row) and _shoves(store, row):
                self._shovers.append(row)
        for member in self._members:
            row = member.row = _find_again(store, member.entity, member.row)
            if row != NO_ROW:
                store.role[row] = SOLID_CHARACTER if member.solid else PASSING_CHARACTER
                member.start_x, member.start_y = (
                    store.position[2 * row],
                    store.position[2 * row + 1],
                )
        riders: dict[int, Any] = {}
        for member in self._members:
            row = _find_again(store, member.ground, member.ground_row) if member.ground else NO_ROW
            member.ground_row = row
            if row != NO_ROW and store.role[row] >= PASSING_CHARACTER:
                below: CharacterControls | None = self._by_entity.get(member.ground)
                while below is not None:
                    above = riders.setdefault(below.entity, set())
                    if member.entity in above:
                        break
                    above.add(member.entity)
                    below = self._by_entity.get(below.ground)
        return riders

    @cfunc
    def _move(self, controls: CharacterControls, riders: Any) -> None:
        store, mover, row = self._store, self._mover, controls.row
        if row == NO_ROW or (store.half[2 * row] == 0 and store.half[2 * row + 1] == 0):
            return  # Its picture is loading.
        mover.begin(controls, riders)
        mover.pass_through(controls.drop, controls.on_ladder)
        carrier: int = mover.ground
        if controls.on_ladder and controls.ladder:
            carrier = store.find_row(controls.ladder)
        lift: float = mover.ride(
            carrier, controls.ground_x, controls.ground_y, controls.ground_angle, self._shovers
        )
        crushed: bool = mover.get_free()
        if controls.on_ladder or (controls.climb != 0 and not controls.rising):
            controls.on_ladder = mover.ladder(LADDER_REACH if controls.climb > 0 else 0.0) != NO_ROW
        if controls.steer(mover.ground != NO_ROW, lift):
            self.jumped.append(controls.entity)
        controls.store(self._travel(controls), crushed)

    @cfunc
    def _travel(self, controls: CharacterControls) -> int:
        """Goes across, and then up or down. Returns the side of a wall that it can cling to."""
        store, mover = self._store, self._mover
        mover.pass_through(controls.drop, controls.on_ladder)
        vx: float = controls.vx
        vy: float = controls.fall()
        if vy < 0:
            mover.ground = NO_ROW
        blocker: int = mover.walk(vx)
        reach = abs(vx) * controls.steepest + controls.step_height
        if mover.fall(vy, reach if mover.ground != NO_ROW else 0.0):
            controls.vy = 0.0
        ladder: int = mover.ladder(0.0) if controls.on_ladder and mover.ground == NO_ROW else NO_ROW
        if controls.on_ladder and ladder == NO_ROW:
            controls.on_ladder, controls.vy = False, 0.0
            if vy < 0:  # It has climbed off the top, and stands there.
                mover.pass_through(False, False)
                mover.fall(0.0, LADDER_REACH - vy)
        wall = self._wall_beside(controls)
        mover.finish(vx, vy)
        ground = controls.ground_row = mover.ground
        controls.store_holds(
            0 if ground == NO_ROW else store.entity[ground],
            0 if ladder == NO_ROW else store.entity[ladder],
        )
        row = ground if ladder == NO_ROW else ladder
        if row != NO_ROW:
            x, y = store.position[2 * row], store.position[2 * row + 1]
            controls.store_carrier(x, y, store.angle[row])
        self._press(controls, blocker, ground)
        return wall

    @cfunc
    def _wall_beside(self, controls: CharacterControls) -> int:
        if not controls.clings or self._mover.ground != NO_ROW or controls.on_ladder:
            return 0
        side: int = -1 if controls.move < 0 else 1
        if self._mover.wall_beside(float(side)):
            return side
        return -side if self._mover.wall_beside(float(-side)) else 0

    @cfunc
    def _press(self, controls: CharacterControls, blocker: int, ground: int) -> None:
        """Stops at or shoves what is in the way, and weighs on a rigid floor."""
        store = self._store
        if blocker != NO_ROW and _is_loose(store, blocker):
            closing, mass = (
                controls.vx - store.velocity[2 * blocker],
                float(controls.character.mass),
            )
            if closing * controls.vx > 0:
                impulse = closing / (1 / mass + store.inverse_mass[blocker])
                controls.vx -= impulse / mass
                self._push(blocker, impulse, 0.0)
        elif blocker != NO_ROW:
            controls.vx = 0.0
        if ground != NO_ROW and store.delegated[ground] and _is_loose(store, ground):
            self._push(ground, 0.0, float(controls.character.mass) * controls.gravity)

    @cfunc
    def _push(self, row: int, ix: float, iy: float) -> None:
        """At the point where it last touched the row."""
        touches = self._mover.touches
        number = touches.kept - 1
        while number > 0 and touches.row(number) != row:
            number -= 1
        x, y = touches.point(number)
        self.pushes.append((self._store.entity[row], ix, iy, (x, y)))


@cfunc
def _find_again(store: BodyStore, entity: int, row: int) -> int:
    """An entity's row, which is likely to be the one that it had."""
    return row if 0 <= row < store.count and store.entity[row] == entity else store.find_row(entity)


@cfunc
def _moves(store: BodyStore, row: int) -> bool:
    return store.velocity[2 * row] != 0 or store.velocity[2 * row + 1] != 0


@cfunc
def _is_settled(store: BodyStore, row: int) -> bool:
    if store.delegated[row] or store.measured[row] or _moves(store, row):
        return False
    return store.wall[row] != 0


@cfunc
def _shoves(store: BodyStore, row: int) -> bool:
    """Whether no solver stops it at a character."""
    if not (store.solid[row] and (store.wall[row] or store.delegated[row])):
        return False
    return not _is_loose(store, row)


@cfunc
def _is_loose(store: BodyStore, row: int) -> bool:
    if store.wall[row] or store.measured[row] or store.stops[row] or store.immovable[row]:
        return False
    return store.physical[row] != 0


@cfunc
def _is_near_a_contact(body: Body) -> bool:
    other: Body
    for other in body.near:  # noqa: SIM110 - a generator would be no C loop
        if other.in_contact:
            return True
    return False
