# Written by scripts/stubs.py from features.py.
# ruff: noqa
# fmt: off
from ecs_hyperview.systems.animation import install as animation
from ecs_hyperview.systems.audio import install as audio
from ecs_hyperview.systems.boundary import install as boundaries
from ecs_hyperview.systems.camera import install as camera
from ecs_hyperview.systems.canvas import install as canvas
from ecs_hyperview.systems.character import install as characters
from ecs_hyperview.systems.check import install as checks
from ecs_hyperview.systems.collision import install as collisions
from ecs_hyperview.systems.explode import install as damage
from ecs_hyperview.systems.effects import install as effects
from ecs_hyperview.systems.hierarchy import install as hierarchy
from ecs_hyperview.systems.hit_stop import install as hit_stops
from ecs_hyperview.systems.input import install as input
from ecs_hyperview.systems.labels import install as labels
from ecs_hyperview.systems.levels import install as levels
from ecs_hyperview.systems.lifetime import install as lifetimes
from ecs_hyperview.systems.lighting import install as lighting
from ecs_hyperview.systems.materials import install as materials
from ecs_hyperview.systems.ui import install as menus
from ecs_hyperview.systems.overlay import install as overlay
from ecs_hyperview.systems.particles import install as particles
from ecs_hyperview.systems.physics import install as physics
from ecs_hyperview.systems.prefabs import install as prefabs
from ecs_hyperview.systems.render import install as rendering
from ecs_hyperview.systems.rigid import install as rigid_bodies
from ecs_hyperview.saves.api import install as saves
from ecs_hyperview.systems.screen_effects import install as screen_effects
from ecs_hyperview.systems.selection_box import install as selection_boxes
from ecs_hyperview.systems.sequences import install as sequences
from ecs_hyperview.systems.spline import install as splines
from ecs_hyperview.systems.state_machines import install as state_machines
from ecs_hyperview.systems.terrain import install as terrain
from ecs_hyperview.systems.tiles import install as tiles
from ecs_hyperview.systems.timers import install as timers
from ecs_hyperview.systems.touch import install as touch
from ecs_hyperview.systems.trails import install as trails
from ecs_hyperview.systems.tweens import install as tweens
from ecs_hyperview.systems.views import install as views
from ecs_hyperview.systems.walkers import install as walkers
from ecs_hyperview.systems.y_sort import install as y_sort
__all__ = [
    "animation",
    "audio",
    "boundaries",
    "camera",
    "canvas",
    "characters",
    "checks",
    "collisions",
    "damage",
    "effects",
    "hierarchy",
    "hit_stops",
    "input",
    "labels",
    "levels",
    "lifetimes",
    "lighting",
    "materials",
    "menus",
    "overlay",
    "particles",
    "physics",
    "prefabs",
    "rendering",
    "rigid_bodies",
    "saves",
    "screen_effects",
    "selection_boxes",
    "sequences",
    "splines",
    "state_machines",
    "terrain",
    "tiles",
    "timers",
    "touch",
    "trails",
    "tweens",
    "views",
    "walkers",
    "y_sort",
]
