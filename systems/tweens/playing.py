"""Starting, advancing and ending tweens."""

import math
from collections.abc import Iterator
from functools import partial

from ecs_hyperview import math as hvmath
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.lifetime import TIME_TOLERANCE
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.components.timer import Ease, Tween, TweenEnded
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.batches.tweening import Tweener
from ecs_hyperview.systems.tweens.fields import (
    check_fields,
    check_values,
    field_of,
    part_of,
    tweened_field,
)
from ecs_hyperview.systems.tweens.sweeping import TweenedWalls


class Tweens:
    """A world resource. It has no state: all of that is in the Tween components."""

    def __init__(self, world: World) -> None:
        self._world, self.walls = world, TweenedWalls(world)
        self._tweens = world.table(Tween)
        kinds = Tween, Gob, Outline, Physics, RigidBody
        finder = partial(part_of, world)
        self._tweener = Tweener(
            world, kinds, tuple(Ease), _elastic, finder, tweened_field, TIME_TOLERANCE
        )
        self._aimed = world.changes(Tween, "target", checked=False)
        self._targets: dict[int, int | None] = {}
        self._by_target: dict[int | None, dict[int, Tween]] = {}

    def step(self) -> None:
        """Takes every tween one step further."""
        self._index()
        for _ in self.play(None):
            pass
        moves, self._tweener.moves = self._tweener.moves, []
        if moves:
            self.walls.sweep(moves)

    def play(self, only: set[int] | None) -> Iterator[Tween]:
        """Takes these tweens, or all, one step further, and yields each as it ends."""
        world, tweener = self._world, self._tweener
        for entity, tween in tweener.starting(self._tweens, only, world.step_seconds):
            owned = tween.owner is None or world.alive(tween.owner)
            if not (owned and self._start(entity, tween)):
                world.despawn(entity)
        for entity, tween, done in tweener.play(self._tweens, only, world.step_seconds):
            if done:
                _end(world, entity, tween)
                yield tween
            else:
                world.despawn(entity)
        if only is not None:
            tweener.moves.clear()  # A skip goes straight to the end, and hits nothing on the way.

    def finish(self, entity: int, tween: Tween) -> None:
        """Takes a tween to its end at once."""
        part = self._tweener.part(tween)
        if part is not None and (tween.start is not None or self._start(entity, tween)):
            self._tweener.write(tween, part, 0.0 if tween.yoyo else 1.0)
            _end(self._world, entity, tween)

    def aimed_at(self, target: int | None) -> list[tuple[int, Tween]]:
        """The tweens of an entity or, with None, of the resources; in id order."""
        self._index()
        return sorted(self._by_target.get(target, {}).items())

    def admit(self, entity: int, tween: Tween) -> None:
        """Raises unless a new tween can be played."""
        part = self._tweener.part(tween)
        if part is None:
            check_values(entity, tween)
            holder = "the world" if tween.target is None else f"entity {tween.target}"
            raise KeyError(f"{holder} has no {tween.of} to tween")
        if not self._tweener.fits(tween, part):
            check_fields(entity, tween, part)

    def is_plain(self, _: int, tween: Tween) -> bool:
        """Whether a new tween is a Gob's, and `admit` would plainly have nothing against it."""
        gob = self._tweener.part(tween) if tween.of == "Gob" else None
        return type(gob) is Gob and self._tweener.fits(tween, gob)

    def _start(self, entity: int, tween: Tween) -> bool:
        """Returns whether there is still anything to tween."""
        if (part := self._tweener.part(tween)) is None:
            return False
        if not self._tweener.fits(tween, part):
            check_fields(entity, tween, part)
        for _, older in self.aimed_at(tween.target):
            if older.start and older.of == tween.of:
                for name in tween.end:
                    give_up(older, field_of(tween, name))
        tween.start = {name: getattr(part, name) for name in tween.end} | (tween.begin or {})
        return True

    def _index(self) -> None:
        for entity in self._aimed.take():
            if entity in self._targets:
                target = self._targets.pop(entity)
                del self._by_target[target][entity]
                if not self._by_target[target]:
                    del self._by_target[target]
            if tween := self._world.find(entity, Tween):
                self._targets[entity] = tween.target
                self._by_target.setdefault(tween.target, {})[entity] = tween


def _elastic(t: float) -> float:
    """The one easing that needs more than arithmetic. The kernel has the others."""
    return 1 - (1 - t) * hvmath.pow(2, -8 * t) * hvmath.cos(t * math.tau / 0.3)


def give_up(tween: Tween, field: tuple[int | None, str, str]) -> None:
    """Has a tween leave a field alone from now on."""
    tween.end = {name: end for name, end in tween.end.items() if field_of(tween, name) != field}
    tween.begin = tween.begin and {k: v for k, v in tween.begin.items() if k in tween.end}


def _end(world: World, entity: int, tween: Tween) -> None:
    world.despawn(entity)
    if tween.then is not None:
        world.call(tween.then)
    world.emit(TweenEnded(entity, tween))
