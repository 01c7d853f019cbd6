"""The names under which our own classes stand in saves. A name here never changes or goes.

Each entry gives a module and what it defines. `Saved=Present` keeps a renamed class's old name.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

OURS = "hv."
"""Starts the name of everything built in, so that a game's names never clash with ours."""

_VALUES = {
    "components.animation": "Animation AnimationEnded FrameReached",
    "components.bar": "Bar",
    "components.body_shapes": "CircleShape BoxShape CapsuleShape PolygonShape",
    "components.boundary": "Edge Boundary BoundaryViolated",
    "components.button": "Button ButtonClicked",
    "components.character": "Character OneWay Jumped Ladder",
    "components.contact": "Collided Separated Collision RayHit",
    "components.effect": "Effect",
    "components.emitter": "Emitter",
    "components.force": "UnderForce ForceField",
    "components.gob": "Gob Perspective",
    "components.grid_font": "GridFont",
    "components.hit_points": "HitPoints Breakable Damaged Exploded Broken",
    "components.hud": "Hud Parallax",
    "components.joints": "RevoluteJoint DistanceJoint PrismaticJoint WeldJoint WheelJoint "
    "MouseJoint Grab",
    "components.light": "Light Lighting Occluder",
    "components.material": "Material",
    "components.screen_effects": "Bloom ColorGrade Pixelate ShaderEffect Vignette",
    "components.trail": "Trail",
    "components.view": "View",
    "components.y_sort": "YSort",
    "components.lifetime": "Lifetime",
    "components.outline": "Outline Filter",
    "components.paint": "rgba",
    "components.parent": "Parent Orbit",
    "components.physics": "Response Physics Bumper Gate",
    "components.pickable": "Pickable Picked Selected Deselected",
    "components.picture": "BoxPicture DiscPicture Region Cut box disc",
    "components.pixel_picture": "PixelPicture",
    "components.rigid_body": "BodyKind BodyDefinition RigidBody BodyLoaded BodyUnloaded BodyFailed",
    "components.sequence": "Call Progress Repeat Sequence SequenceEnded Together Until Wait "
    "WaitFor",
    "components.spline": "End Curve Spline PathEnded",
    "components.state_machine": "StateMachine StateEntered",
    "components.terrain": "Terrain TerrainWall Loosened",
    "components.text": "Text",
    "components.tiles": "Stamp TileClip TileLayer WallPieces",
    "components.timer": "is_blendable Timer Ease Tween TweenEnded",
    "components.widgets": "UiNode UiMenu UiBox UiLabel UiPicture UiButton UiSlider UiToggle "
    "UiChoice UiTextField UiKeypad UiRebind UiDialogue UiLine "
    "WidgetPressed WidgetChanged MenuClosed Answered",
    "systems.ui.screens": "reset_controls confirm_slot replace_slot use_slot options_notice",
    "systems.ui.dialogue_box": "open_line line_is_over close_line",
    "components.walker": "Walker",
    "core.world": "Restored",
    "systems.levels": "Level",
    "systems.rooms.rooms": "RoomEntered",
    "systems.input": "PadChanged PlayerJoined Pressed",
}
_RESOURCES = {
    "assets.library": "Assets",
    "systems.levels": "Grid Levels",
    "systems.rooms.rooms": "Rooms",
    "app.stack": "SceneStack",
    "systems.audio": "Audio",
    "systems.bodies": "Colliders=BodyCache",
    "systems.camera": "Camera",
    "systems.collision": "Contacts",
    "systems.hit_stop": "HitStop",
    "systems.input": "Input KeyMap",
    "systems.labels": "Bindings",
    "systems.overlay": "Overlay",
    "systems.particles": "Particles",
    "systems.physics": "Forces",
    "systems.rigid": "Bodies",
}


@cache
def values() -> dict[str, Any]:
    """What a file may name, and a load may make."""
    return _look_up(_VALUES)


@cache
def value_names() -> dict[Any, str]:
    """The inverse of `values`, by `id`."""
    return {id(thing): name for name, thing in values().items()}


@cache
def resource_names() -> dict[int, str]:
    """By the `id` of its class, each resource that is saved or that a component may refer to."""
    return {id(kind): name for name, kind in _look_up(_RESOURCES).items()}


def _look_up(table: Mapping[str, str]) -> dict[str, Any]:
    return {
        OURS + name.partition("=")[0]: getattr(
            import_module(f"ecs_hyperview.{module}"), name.rpartition("=")[2]
        )
        for module, names in table.items()
        for name in names.split()
    }
