"""The phases of the systems that do not state their own."""

from ecs_hyperview.core.system import Phase
from ecs_hyperview.systems import boundary, character, collision, physics

for _system, _phase, _priority in (
    (physics.ForceSystem, Phase.PRE_PHYSICS, 20),
    (physics.PhysicsSystem, Phase.PHYSICS, 50),
    (character.CharacterSystem, Phase.PHYSICS, 20),
    (collision.CollisionSystem, Phase.COLLISION, 40),
    (boundary.BoundarySystem, Phase.LATE, 60),
):
    _system.phase, _system.priority, _system.defers_errors = _phase, _priority, True
