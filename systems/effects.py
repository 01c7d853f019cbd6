"""Explosions and sparks: short-lived entities that take no part in collisions."""

from ecs_hyperview.assets.images.effects import SIDES
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.effect import FRAME_COUNTS, Effect
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.lifetime import Lifetime
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import animation, collision, lifetime
from ecs_hyperview.systems.collision import Contacts

__all__ = ["SparkSystem", "explosion", "install"]

FRAME_SECONDS = 1 / 30
"""How long each frame of an effect shows."""
MAX_SPARKS = 100
"""The most sparks that begin in one step."""

# Effects share their frames, which are then checked and looked up only once.
_FRAMES = {
    kind: tuple(Effect(kind, frame) for frame in range(count))
    for kind, count in FRAME_COUNTS.items()
}


@declare(Effect)
def install(world: World) -> None:
    """Explosions and sparks play."""
    world.ensure_system(SparkSystem)


class SparkSystem(System):
    """Plays a spark at each new contact, if the scene has `contact_effect`."""

    phase, priority = Phase.COLLISION, 20
    needs = (Gob,)
    defers_errors = True

    def install(self) -> None:
        self.world.use(animation.install)
        self.world.use(lifetime.install)
        self.world.use(collision.install)

    def process(self) -> None:
        world = self.world
        if not world.resource(Settings).contact_effect:
            return
        begun = world.resource(Contacts).begun
        columns = (column[:MAX_SPARKS].tolist() for column in (begun.a, begun.b, begun.point))
        for a, b, point in zip(*columns, strict=True):
            z = max((gob.z for e in (a, b) if (gob := world.find(e, Gob))), default=0.0)
            _play(world, "spark", point.real, point.imag, SIDES["spark"], z)


def explosion(world: World, x: float, y: float, size: float = 64, *, z: float = 0.0) -> int:
    """Plays an explosion `size` pixels across, which harms nothing, and returns its entity."""
    world.use(install)
    return _play(world, "explosion", x, y, size, z)


def _play(world: World, kind: str, x: float, y: float, size: float, z: float) -> int:
    """Spawns an effect `size` pixels across, and returns its entity."""
    frames = _FRAMES[kind]
    # Each is turned differently, without using up the game's random numbers.
    angle = world.next_entity * 2.4 % 6.28
    return world.spawn(
        Gob(frames[0], x, y, z=z, angle=angle, scale=size / SIDES[kind]),
        Animation(frames, frame_seconds=FRAME_SECONDS, loop=False),
        Lifetime(len(frames) * FRAME_SECONDS),
    )
