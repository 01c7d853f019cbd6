# Written by scripts/stubs.py from features.py.
# ruff: noqa
# fmt: off
from ecs_hyperview.core.world import World
import ecs_hyperview.systems.camera as _systems_camera
import ecs_hyperview.systems.render as _systems_render
import ecs_hyperview.systems.physics as _systems_physics
import ecs_hyperview.systems.collision as _systems_collision
import ecs_hyperview.systems.input as _systems_input
import ecs_hyperview.systems.animation as _systems_animation
import ecs_hyperview.systems.audio as _systems_audio
import ecs_hyperview.systems.effects as _systems_effects
import ecs_hyperview.systems.explode as _systems_explode
import ecs_hyperview.systems.hit_stop as _systems_hit_stop
import ecs_hyperview.systems.labels as _systems_labels
import ecs_hyperview.systems.levels as _systems_levels
import ecs_hyperview.systems.ui as _systems_ui
import ecs_hyperview.systems.overlay as _systems_overlay
import ecs_hyperview.systems.particles as _systems_particles
import ecs_hyperview.systems.prefabs as _systems_prefabs
import ecs_hyperview.systems.rigid as _systems_rigid
import ecs_hyperview.systems.tweens as _systems_tweens
import ecs_hyperview.systems.sequences as _systems_sequences
import ecs_hyperview.systems.spline as _systems_spline
import ecs_hyperview.systems.terrain as _systems_terrain
import ecs_hyperview.systems.timers as _systems_timers
import ecs_hyperview.systems.views as _systems_views
import ecs_hyperview.systems.walkers as _systems_walkers
import ecs_hyperview.systems.picking as _systems_picking
import ecs_hyperview.systems.places as _systems_places
import ecs_hyperview.systems.saving as _systems_saving
import ecs_hyperview.systems.spatial as _systems_spatial
import ecs_hyperview.systems.translation as _systems_translation
import ecs_hyperview.systems.window as _systems_window
import ecs_hyperview.saves.api as _saves_api
class Verbs(World):
    @property
    def camera(self) -> _systems_camera.Camera: ...
    screenshot = _systems_render.screenshot
    apply_force = _systems_physics.apply_force
    push = _systems_physics.push
    touching = _systems_collision.touching
    on_collision = _systems_collision.on_collision
    clear_collision = _systems_collision.clear_collision
    collision = _systems_collision.collision
    on_press = _systems_input.on_press
    @property
    def input(self) -> _systems_input.Input: ...
    animate = _systems_animation.animate
    @property
    def audio(self) -> _systems_audio.Audio: ...
    explosion = _systems_effects.explosion
    damage = _systems_explode.damage
    hit_stop = _systems_hit_stop.hit_stop
    label = _systems_labels.label
    bar = _systems_labels.bar
    measure_text = _systems_labels.measure_text
    load_map = _systems_levels.load_map
    build_level = _systems_levels.build_level
    loaded_levels = _systems_levels.loaded_levels
    add_button = _systems_ui.add_button
    @property
    def overlay(self) -> _systems_overlay.Overlay: ...
    burst = _systems_particles.burst
    load_prefabs = _systems_prefabs.load_prefabs
    @property
    def bodies(self) -> _systems_rigid.Bodies: ...
    tween = _systems_tweens.tween
    cancel_tweens = _systems_tweens.cancel_tweens
    sequence = _systems_sequences.sequence
    skip = _systems_sequences.skip
    set_velocity = _systems_spline.set_velocity
    resume_spline = _systems_spline.resume_spline
    path_length = _systems_spline.path_length
    path_point = _systems_spline.path_point
    carve = _systems_terrain.carve
    add_ground = _systems_terrain.add_ground
    after = _systems_timers.after
    every = _systems_timers.every
    view_at = _systems_views.view_at
    march = _systems_walkers.march
    contains = _systems_picking.contains
    pick = _systems_picking.pick
    pick_all = _systems_picking.pick_all
    click = _systems_picking.click
    select = _systems_picking.select
    nearest = _systems_places.nearest
    save = _systems_saving.save
    load = _systems_saving.load
    restore = _systems_saving.restore
    outline = _systems_spatial.outline
    rect = _systems_spatial.rect
    invalidate_outline = _systems_spatial.invalidate_outline
    raycast = _systems_spatial.raycast
    within = _systems_spatial.within
    overlapping = _systems_spatial.overlapping
    filter = _systems_spatial.filter
    set_language = _systems_translation.set_language
    set_cursor = _systems_window.set_cursor
    set_icon = _systems_window.set_icon
    snapshot = _saves_api.snapshot
    state_hash = _saves_api.state_hash
    register = _saves_api.register
    add_migration = _saves_api.add_migration
