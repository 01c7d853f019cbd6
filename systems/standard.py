"""The order of a step, whichever of these systems a world has."""

from ecs_hyperview.core.system import System
from ecs_hyperview.systems import (
    animation,
    boundary,
    camera,
    character,
    check,
    collision,
    effects,
    explode,
    hierarchy,
    input,
    lifetime,
    particles,
    physics,
    render,
    rigid,
    sequences,
    spline,
    state_machines,
    terrain,
    timers,
    trails,
    tweens,
)

SCHEDULE: tuple[type[System], ...] = (
    input.InputSystem,
    # A game's own systems run here, unless they ask for another place.
    timers.TimerSystem,
    state_machines.StateMachineSystem,
    sequences.SequenceSystem,
    tweens.TweenSystem,
    check.CheckSystem,
    spline.SplineSystem,
    hierarchy.OrbitSystem,
    physics.ForceSystem,
    terrain.TerrainSystem,
    physics.PhysicsSystem,
    rigid.BodySystem,
    character.CharacterSystem,
    hierarchy.ParentSystem,
    collision.CollisionSystem,
    spline.ArrivalSystem,
    effects.SparkSystem,
    explode.ExplodeSystem,
    boundary.BoundarySystem,
    lifetime.LifetimeSystem,
    animation.AnimationSystem,
    particles.ParticleSystem,
    trails.TrailSystem,
    camera.CameraSystem,
    render.RenderSystem,
)
for _place, _system in enumerate(SCHEDULE):
    _system.runs_before, _system.defers_errors = SCHEDULE[_place + 1 :], True
