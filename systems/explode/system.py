"""Charging damage, and exploding what has no points left."""

import math
from itertools import starmap

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hit_points import Breakable, Broken, Damaged, Exploded, HitPoints
from ecs_hyperview.components.rules import LARGEST, NOT_NEGATIVE, POINT, Point, bad_value
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.kernel.fields.shortcuts import UsualCase
from ecs_hyperview.systems import effects
from ecs_hyperview.systems.bodies import Impacts
from ecs_hyperview.systems.collision import Contacts
from ecs_hyperview.systems.effects import explosion
from ecs_hyperview.systems.explode.breaking import middle_and_size, pieces_of

BLAST_SCALE = 1.5
"""How much wider an explosion is than what explodes."""
BLAST_SIZES = (24.0, 512.0)
"""The least and the greatest width of an explosion, in pixels."""
_PLAIN = (int, float)


@declare(HitPoints, Breakable, Damaged, Exploded, Broken)
def install(world: World) -> None:
    """Impacts cost hit points, and what has none left explodes and breaks."""
    world.ensure_system(ExplodeSystem)


class ExplodeSystem(System):
    """Charges the step's impacts to HitPoints, then explodes and breaks what has run out.

    What a handler of Exploded destroys waits for the next step, so a chain advances one link a
    step and no step runs away.
    """

    phase, priority = Phase.COLLISION, 10
    needs = (HitPoints,)
    defers_errors = True

    def install(self) -> None:
        self.world.use(effects.install)
        self._table = self.world.table(HitPoints)
        self._changes = self.world.changes(HitPoints, "points", "exploded")
        self._charged: Impacts | None = None
        self.world.on_add(HitPoints, UsualCase(_note_maximum, _note_maximum), existing=True)
        self.world.on_add(Breakable, UsualCase(_check_piece_counts, _has_counts), existing=True)

    def process(self) -> None:
        if not self._table.entities:
            return
        self._charge_impacts()
        written = [(entity, self.world.find(entity, HitPoints)) for entity in self._changes.take()]
        try:
            for entity in [e for e, it in written if it and (it.points <= 0) != it.exploded]:
                health = self.world.find(entity, HitPoints)
                if health is not None and health.points <= 0:
                    self._explode(entity, health)
                if health is not None:
                    _rearm(health)
        except BaseException:
            self._changes.rescind()
            raise

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, breakable in entities.query(Breakable):
            _check_piece_counts(entity, breakable)

    def _charge_impacts(self) -> None:
        world = self.world
        damaging = world.resource(Contacts).damaging
        if damaging is self._charged:
            return
        self._charged = damaging
        scale = world.resource(Settings).damage_scale
        events = []
        columns = (damaging.a, damaging.b, damaging.point, damaging.energy)
        for a, b, point, energy in zip(*(column.tolist() for column in columns), strict=True):
            for entity, source in ((a, b), (b, a)):
                health = world.find(entity, HitPoints)
                if health and (amount := energy * scale * health.damage_factor) > 0:
                    if _charge(health, amount):
                        health.source, health.impact = source, (point.real, point.imag)
                    events.append(Damaged(entity, amount, source))
        for event in events:
            if world.alive(event.entity):
                world.emit(event)

    def _explode(self, entity: int, health: HitPoints) -> None:
        world = self.world
        if breakable := world.find(entity, Breakable):
            _check_piece_counts(entity, breakable)
        health.exploded = True
        event = Exploded(entity, world.find(entity, Gob) or Gob(), health.source)
        world.emit(event)
        if event.handled or not world.alive(entity):
            return
        gob = world.find(entity, Gob)
        if gob is None:
            world.despawn(entity)
            return
        middle, width = middle_and_size(world, entity)
        size = min(max(BLAST_SCALE * width, BLAST_SIZES[0]), BLAST_SIZES[1])
        breaks = world.has(entity, Breakable)
        plans = pieces_of(world, entity, health) if breaks else []
        world.despawn(entity)
        pieces = tuple(starmap(world.spawn, plans))
        explosion(world, middle.real, middle.imag, size, z=gob.z)
        if breaks:
            world.emit(Broken(entity, pieces))


def damage(
    world: World, entity: int, amount: float, source: int | None = None, *, at: Point | None = None
) -> None:
    """Takes hit points from an entity. If it breaks, it breaks around the scene point `at`."""
    world.use(install)
    plain = type(amount) in _PLAIN and 0 <= amount <= LARGEST
    if not (plain or amount == math.inf or NOT_NEGATIVE.allows(amount)):
        raise ValueError(
            f"entity {entity}: the amount of damage is {amount!r}; it must be 0 or more "
            "(to heal, add to HitPoints.points)"
        )
    if at is not None and not POINT.allows(at):
        raise ValueError(f"entity {entity}: damage is at {at!r}; that must be {POINT.wanted}")
    if (health := world.find(entity, HitPoints)) is None:
        if not world.alive(entity):
            return
        health = world.get(entity, HitPoints)
    if not amount:
        return
    if _charge(health, amount):
        health.source, health.impact = source, _origin(world, entity, source) if at is None else at
    world.emit(Damaged(entity, amount, source))


def _origin(world: World, entity: int, source: int | None) -> Point | None:
    """Where a blow from this source lands."""
    if source is None:
        return None
    contact = world.resource(Contacts).of(entity)
    if contact.collided and contact.other == source:
        return contact.point
    gob = world.find(source, Gob)
    return None if gob is None else (gob.x, gob.y)


def _charge(health: HitPoints, amount: float) -> bool:
    """Returns whether that was the last blow."""
    before = health.points
    if health.exploded or health.source is not None or health.impact is not None:
        _rearm(health)
    left = before - (amount if amount <= LARGEST else LARGEST)
    health.points = left if left >= -LARGEST else -LARGEST
    return before > 0 >= left


def _rearm(health: HitPoints) -> None:
    if health.points > 0:
        health.exploded, health.source, health.impact = False, None, None


def _note_maximum(entity: int, health: HitPoints) -> bool:
    if health.maximum is None:
        health.maximum = health.points
    return True


def _has_counts(_: int, breakable: Breakable) -> bool:
    return breakable.max_pieces >= breakable.min_pieces


def _check_piece_counts(entity: int, breakable: Breakable) -> None:
    if not _has_counts(entity, breakable):
        least = breakable.min_pieces
        raise bad_value(entity, breakable, "max_pieces", f"at least min_pieces, which is {least}")
