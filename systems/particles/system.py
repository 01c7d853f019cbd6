"""Gives birth to the particles of Emitters."""

from typing import Unpack

from ecs_hyperview.components.emitter import Emitter
from ecs_hyperview.components.styles import EmitterStyle
from ecs_hyperview.core.registry import OldSave, declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import render
from ecs_hyperview.systems.particles.state import Particles
from ecs_hyperview.systems.render import Stage


def _add_styles(save: OldSave) -> None:
    """Migration to version 3. Until then the plain style and no scrolling were left out."""
    for particles in save.records("hv.Particles"):
        particles["$state"].setdefault("scrolling", [])
        for group in particles["$state"]["groups"]:
            group[2:] = group[2:] or [0]


@declare(Emitter, resources=[Particles], migrations={3: _add_styles})
def install(world: World) -> None:
    """Emitters spray particles."""
    world.ensure_system(ParticleSystem)


def burst(
    world: World,
    x: float,
    y: float,
    count: int = 30,
    *,
    hud: bool = False,
    **style: Unpack[EmitterStyle],
) -> None:
    """Throws particles from a point, all at once. `style` is Emitter's fields."""
    world.use(install)
    world.resource(Particles).burst(x, y, count, {**style}, hud)


class ParticleSystem(System):
    """Emits from where each Gob ended the step, and forgets the particles that have died."""

    phase, priority = Phase.LATE, 30
    defers_errors = True

    def install(self) -> None:
        self.world.use(render.install)
        world = self.world
        self._particles = world.find_resource(Particles) or world.add_resource(Particles(world))
        world.resource(Stage).add_source(self._particles)
        world.on_add(Emitter, lambda _, emitter: self._particles.check_image(emitter))

    def process(self) -> None:
        self._particles.expire()
        self._particles.emit()
