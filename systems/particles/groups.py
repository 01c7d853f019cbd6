"""Sorts Emitters into groups whose particles are alike."""

from collections.abc import Callable
from dataclasses import fields

from ecs_hyperview.components.emitter import Emitter
from ecs_hyperview.components.material import Material
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.particles.trajectories import ParticleParams
from ecs_hyperview.systems.render import blend_code_of

SPARE_GROUPS = 64
"""Beyond two for each Emitter, so many may go unused before all are numbered afresh."""


class EmitterGroups:
    """An Emitter is read again only after it, or its entity's Material, has changed."""

    def __init__(self, world: World, check_image: Callable[[Emitter], object]) -> None:
        self.params: list[ParticleParams] = []
        """Of each group, by its number."""
        self._world, self._check_image = world, check_image
        self._known: dict[ParticleParams, int] = {}
        self._numbers: dict[int, int] = {}
        self._kept = [name for name in ParticleParams._fields if name != "style"]
        followed = [it.name for it in fields(Emitter) if it.name != "owed"]
        self._emitters = world.changes(Emitter, *followed)
        self._materials = world.changes(Material, "blend", "lit")
        self._stale: set[int] = set()

    def numbers(self) -> dict[int, int]:
        """The group of each entity that has an Emitter. Raises for a field that is out of range."""
        world, stale = self._world, self._stale
        if written := self._emitters.take():
            kept = self._emitters.mask(*self._kept)
            stale.update(entity for entity, mask in written.items() if mask & kept)
        stale.update(self._materials.take())
        if len(self.params) > 2 * len(self._numbers) + SPARE_GROUPS:
            stale.update(self._numbers)
            self.params, self._known = [], {}
        for entity in sorted(stale):
            if emitter := world.find(entity, Emitter):
                self._check_image(emitter)
                params = ParticleParams.of(emitter, blend_code_of(world, entity))
                number = self._numbers[entity] = self._known.setdefault(params, len(self.params))
                if number == len(self.params):
                    self.params.append(params)
            else:
                self._numbers.pop(entity, None)
            stale.remove(entity)
        return self._numbers
