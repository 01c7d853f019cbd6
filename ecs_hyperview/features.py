"""The one list of the framework's features. After changing it, run scripts/stubs.py.

`hv`, `hv.plugins` and `Scene` get their names from here, and import each when it is first used.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

PACKAGE = "ecs_hyperview"


class Feature(NamedTuple):
    """What one module or folder offers. Several names are written with spaces between them."""

    module: str
    names: str = ""
    """Those of its names that `hv` has."""
    plugin: str = ""
    """The name of its `install` in `hv.plugins`. A Scene installs that on first use."""
    always: bool = False
    """Whether a Scene installs it at once, since it works without components of its own."""
    components: Mapping[str, str] = {}
    """The modules of `components/` whose classes need the plugin, with the names that `hv` has."""
    resource: str = ""
    """A resource that a Scene has as an attribute, in lower case."""
    verbs: str = ""
    """Its functions of the world that a Scene has as methods."""


# Where the plugins' hooks, handlers or draw sources tie, they run in this order.
FEATURES = (
    Feature("systems.basics", components={"gob": "Gob Perspective", "picture": "box disc"}),
    Feature("systems.bodies", "Movement", components={"outline": "ALL Filter Outline"}),
    Feature(
        "systems.camera", "Camera CameraSystem", plugin="camera", always=True, resource="Camera"
    ),
    Feature(
        "systems.render",
        "RenderSystem Stage",
        plugin="rendering",
        always=True,
        components={"hud": "Hud Parallax"},
        verbs="screenshot",
    ),
    Feature("systems.check", "CheckSystem", plugin="checks", always=True),
    Feature(
        "systems.physics",
        "ForceSystem PhysicsSystem",
        plugin="physics",
        always=True,
        components={"force": "ForceField UnderForce", "physics": "Bumper Gate Physics Response"},
        verbs="apply_force push",
    ),
    Feature(
        "systems.collision",
        "CollisionSystem touching",
        plugin="collisions",
        always=True,
        components={"contact": "Collided Collision RayHit Separated"},
        verbs="touching on_collision clear_collision collision",
    ),
    Feature(
        "systems.input",
        (
            "Input InputSystem KeyMap PadChanged PlayerInput PlayerJoined PlayerLeft "
            "PlayerReturned Pressed"
        ),
        plugin="input",
        always=True,
        components={"pickable": "Deselected Pickable Picked Selected"},
        resource="Input",
        verbs="on_press",
    ),
    Feature(
        "systems.animation",
        "AnimationSystem",
        plugin="animation",
        components={"animation": "Animation AnimationEnded FrameReached"},
        verbs="animate",
    ),
    Feature(
        "systems.audio",
        "Audio Bus Voice",
        plugin="audio",
        always=True,
        components={"made_sound": "sfx"},
        resource="Audio",
    ),
    Feature(
        "systems.boundary",
        "BoundarySystem",
        plugin="boundaries",
        components={"boundary": "Boundary BoundaryViolated Edge"},
    ),
    Feature("systems.canvas", "Canvas", plugin="canvas"),
    Feature(
        "systems.character",
        "CharacterSystem",
        plugin="characters",
        components={"character": "Character Jumped Ladder OneWay"},
    ),
    Feature(
        "systems.lifetime",
        "LifetimeSystem",
        plugin="lifetimes",
        components={"lifetime": "Lifetime"},
    ),
    Feature(
        "systems.effects",
        "SparkSystem",
        plugin="effects",
        always=True,
        components={"effect": ""},
        verbs="explosion",
    ),
    Feature(
        "systems.explode",
        "ExplodeSystem",
        plugin="damage",
        components={"hit_points": "Breakable Broken Damaged Exploded HitPoints"},
        verbs="damage",
    ),
    Feature(
        "systems.hierarchy",
        "OrbitSystem ParentSystem",
        plugin="hierarchy",
        components={"parent": "Orbit Parent"},
    ),
    Feature("systems.hit_stop", "hit_stop", plugin="hit_stops", verbs="hit_stop"),
    Feature(
        "systems.labels",
        "measure_text",
        plugin="labels",
        components={
            "bar": "Bar",
            "grid_font": "GridFont",
            "rich": "Phrase Rich rich tr",
            "text": "Text",
        },
        verbs="label bar measure_text",
    ),
    Feature("systems.tiles", plugin="tiles", components={"tiles": ""}),
    Feature(
        "systems.levels",
        "Autotile Grid Level MapObject build_level loaded_levels",
        plugin="levels",
        components={"tiles": ""},
        verbs="load_map build_level loaded_levels",
    ),
    Feature("systems.lighting", plugin="lighting", components={"light": "Light Lighting Occluder"}),
    Feature("systems.materials", plugin="materials", components={"material": "Material"}),
    Feature(
        "systems.ui",
        "MenuSystem TooltipSystem",
        plugin="menus",
        components={"button": "Button ButtonClicked", "tooltip": "Tooltip", "widgets": ""},
        verbs="add_button",
    ),
    Feature("systems.overlay", plugin="overlay", resource="Overlay"),
    Feature(
        "systems.particles",
        "ParticleSystem",
        plugin="particles",
        components={"emitter": "Emitter"},
        verbs="burst",
    ),
    Feature(
        "systems.prefabs",
        "Prefabs load_prefabs",
        plugin="prefabs",
        components={"prefab": "FromPrefab"},
        verbs="load_prefabs",
    ),
    Feature(
        "systems.rigid",
        "BodyError BodyHandle BodySystem drag_bodies",
        plugin="rigid_bodies",
        components={
            "body_shapes": "BoxShape CapsuleShape CircleShape PolygonShape",
            "joints": (
                "DistanceJoint MouseJoint PrismaticJoint RevoluteJoint WeldJoint WheelJoint"
            ),
            "rigid_body": "BodyDefinition BodyFailed BodyKind BodyLoaded BodyUnloaded RigidBody",
        },
        resource="Bodies",
    ),
    Feature(
        "systems.screen_effects",
        plugin="screen_effects",
        components={"screen_effects": "Bloom ColorGrade Pixelate ShaderEffect Vignette"},
    ),
    Feature(
        "systems.tweens",
        "TweenSystem TweenedWallSystem cancel_tweens",
        plugin="tweens",
        components={"timer": "Ease Tween TweenEnded"},
        verbs="tween cancel_tweens",
    ),
    Feature(
        "systems.selection_box",
        plugin="selection_boxes",
        components={"selection_box": "SelectionBox"},
    ),
    Feature(
        "systems.sequences",
        "SequenceSystem sequence skip",
        plugin="sequences",
        components={
            "sequence": "Call Repeat Sequence SequenceEnded Steps Together Until Wait WaitFor"
        },
        verbs="sequence skip",
    ),
    Feature(
        "systems.spline",
        "ArrivalSystem SplineSystem",
        plugin="splines",
        components={"spline": "Curve End PathEnded Spline"},
        verbs="set_velocity resume_spline path_length path_point",
    ),
    Feature(
        "systems.state_machines",
        "StateMachineSystem",
        plugin="state_machines",
        components={"state_machine": "StateEntered StateMachine"},
    ),
    Feature(
        "systems.terrain",
        "TerrainSystem add_ground carve",
        plugin="terrain",
        components={"terrain": "Loosened Terrain TerrainWall"},
        verbs="carve add_ground",
    ),
    Feature(
        "systems.timers",
        "TimerSystem",
        plugin="timers",
        components={"timer": "Timer"},
        verbs="after every",
    ),
    Feature(
        "systems.touch",
        "TouchSystem",
        plugin="touch",
        components={"touch": "TouchButton TouchStick"},
    ),
    Feature("systems.trails", "TrailSystem", plugin="trails", components={"trail": "Trail"}),
    Feature(
        "systems.views",
        "view_at",
        plugin="views",
        components={"view": "Icon View"},
        verbs="view_at",
    ),
    Feature(
        "systems.walkers",
        "BumpSystem WalkerSystem",
        plugin="walkers",
        components={"walker": "Walker"},
        verbs="march",
    ),
    Feature("systems.y_sort", plugin="y_sort", components={"y_sort": "YSort"}),
    Feature(
        "systems.options", "Options SaveInfo SaveSlots SlotInfo load_options peek player_folder"
    ),
    Feature("systems.picking", verbs="contains pick pick_all click select"),
    Feature("systems.places", verbs="nearest"),
    Feature("systems.rooms", "RoomEntered Rooms"),
    Feature("systems.saving", "load restore save", verbs="save load restore"),
    Feature(
        "systems.spatial",
        "overlapping",
        verbs="outline rect invalidate_outline raycast within overlapping filter",
    ),
    Feature("systems.translation", "set_language", verbs="set_language"),
    Feature("systems.window", "set_cursor set_icon", verbs="set_cursor set_icon"),
    Feature("systems.transitions", "Transition fade wipe"),
    # What the features are built on.
    Feature("app.scene", "Scene"),
    Feature("assets.images.tracing", "trace"),
    Feature("assets.library", "Assets"),
    Feature("assets.maps.model", "Tile"),
    Feature("assets.sheets.sheet", "Sheet"),
    Feature("assets.sheets.slices", "Slice"),
    Feature("components.rules", "Finite NotNegative Positive Rule Share component"),
    Feature("core.query", "Query"),
    Feature("core.registry", "OldSave declare"),
    Feature("core.settings", "Settings"),
    Feature("core.system", "Phase System"),
    Feature("core.world", "HandedOver Restored World"),
    Feature("errors", "BadFileError HyperViewError MissingFileError"),
    Feature("graphics.quads", "Quads"),
    Feature("graphics.view", "Viewpoint"),
    Feature(
        "saves.api",
        "add_migration first_difference register snapshot state_hash",
        plugin="saves",
        always=True,
        verbs="snapshot state_hash register add_migration",
    ),
    Feature("saves.problems", "UnsaveableError"),
)

NAMES = {
    name: module
    for it in FEATURES
    for module, names in (
        (it.module, it.names),
        *((f"components.{module}", names) for module, names in it.components.items()),
    )
    for name in names.split()
}
"""The module of each name that `hv` has."""
PLUGINS = {it.plugin: it for it in FEATURES if it.plugin}
MODULES = [
    f"{PACKAGE}.{module}"
    for it in FEATURES
    for module in (*(f"components.{name}" for name in it.components), it.module)
]
"""All that are named above, in an order in which each has little else to import."""


def fetch(module: str, name: str) -> Any:
    """Imports a name from one of the package's modules."""
    return getattr(import_module(f"{PACKAGE}.{module}"), name)


@cache
def import_features() -> None:
    """Imports every feature, so that all that they declare is known."""
    for module in MODULES:
        import_module(module)
