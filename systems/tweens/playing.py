"""Starting, advancing and ending tweens."""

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
    part_of,
    tweened_field,
)
from ecs_hyperview.systems.tweens.sweeping import TweenedWalls


class Tweens:
    """A world resource. It has no state: all of that is in the Tween components."""

    def __init__(self, world: World) -> None:
        self._world, self.walls = world, TweenedWalls(world)
        kinds = Tween, Gob, Outline, Physics, RigidBody
        calls = hvmath.pow, partial(part_of, world), tweened_field, check_fields
        self.tweener = Tweener(world, kinds, tuple(Ease), *calls, TIME_TOLERANCE)

    def step(self) -> None:
        """Takes every tween one step further."""
        for entity, tween, done in self.tweener.play():
            self._stop(entity, tween, done)
        moves, self.tweener.moves = self.tweener.moves, []
        if moves:
            self.walls.sweep(moves)

    def play(self, only: set[int]) -> Iterator[Tween]:
        """Takes these tweens one step further, and yields each as it ends."""
        for entity, tween, done in self.tweener.play_only(sorted(only)):
            self._stop(entity, tween, done)
            if done:
                yield tween
        self.tweener.moves.clear()  # A skip goes straight to the end, and hits nothing on the way.

    def finish(self, entity: int, tween: Tween) -> None:
        """Takes a tween to its end at once."""
        if self.tweener.finish(entity, tween):
            self._stop(entity, tween, True)

    def admit(self, entity: int, tween: Tween) -> None:
        """Raises unless a new tween can be played."""
        part = self.tweener.changed_by(tween)
        if part is None:
            check_values(entity, tween)
            holder = "the world" if tween.target is None else f"entity {tween.target}"
            raise KeyError(f"{holder} has no {tween.of} to tween")
        if not self.tweener.is_plain(entity, tween):
            check_fields(entity, tween, part)

    def _stop(self, entity: int, tween: Tween, done: bool) -> None:
        self._world.despawn(entity)
        if done:
            if tween.then is not None:
                self._world.call(tween.then)
            self._world.emit(TweenEnded(entity, tween))
