"""A 2D entity-component-system game framework. These are its public names."""

__save_prefix__ = "hv"

from ecs_hyperview import plugins, ui
from ecs_hyperview.app.scene import Scene
from ecs_hyperview.assets.images.tracing import trace
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps.model import Tile
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.sheets.slices import Slice
from ecs_hyperview.components.animation import Animation, AnimationEnded, FrameReached
from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.body_shapes import BoxShape, CapsuleShape, CircleShape, PolygonShape
from ecs_hyperview.components.boundary import Boundary, BoundaryViolated, Edge
from ecs_hyperview.components.button import Button, ButtonClicked
from ecs_hyperview.components.character import Character, Jumped, Ladder, OneWay
from ecs_hyperview.components.contact import Collided, Collision, RayHit, Separated
from ecs_hyperview.components.emitter import Emitter
from ecs_hyperview.components.force import ForceField, UnderForce
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.components.hit_points import Breakable, Broken, Damaged, Exploded, HitPoints
from ecs_hyperview.components.hud import Hud, Parallax
from ecs_hyperview.components.joints import (
    DistanceJoint,
    MouseJoint,
    PrismaticJoint,
    RevoluteJoint,
    WeldJoint,
    WheelJoint,
)
from ecs_hyperview.components.lifetime import Lifetime
from ecs_hyperview.components.light import Light, Lighting, Occluder
from ecs_hyperview.components.material import Material
from ecs_hyperview.components.outline import ALL, Filter, Outline
from ecs_hyperview.components.parent import Orbit, Parent
from ecs_hyperview.components.physics import Bumper, Gate, Physics, Response
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.components.picture import box, disc
from ecs_hyperview.components.rigid_body import (
    BodyDefinition,
    BodyFailed,
    BodyKind,
    BodyLoaded,
    BodyUnloaded,
    RigidBody,
)
from ecs_hyperview.components.rules import Finite, NotNegative, Positive, Rule, Share, component
from ecs_hyperview.components.screen_effects import (
    Bloom,
    ColorGrade,
    Pixelate,
    ShaderEffect,
    Vignette,
)
from ecs_hyperview.components.sequence import (
    Call,
    Repeat,
    Sequence,
    SequenceEnded,
    Steps,
    Together,
    Until,
    Wait,
    WaitFor,
)
from ecs_hyperview.components.spline import Curve, End, PathEnded, Spline
from ecs_hyperview.components.state_machine import StateEntered, StateMachine
from ecs_hyperview.components.terrain import Loosened, Terrain, TerrainWall
from ecs_hyperview.components.text import Text
from ecs_hyperview.components.timer import Ease, Timer, Tween, TweenEnded
from ecs_hyperview.components.trail import Trail
from ecs_hyperview.components.view import View
from ecs_hyperview.components.walker import Walker
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.core.query import Query
from ecs_hyperview.core.registry import OldSave, declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import HandedOver, Restored, World
from ecs_hyperview.errors import BadFileError, HyperViewError, MissingFileError
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.saves.api import add_migration, register, restore, snapshot, state_hash
from ecs_hyperview.saves.problems import UnsaveableError
from ecs_hyperview.systems.animation import AnimationSystem
from ecs_hyperview.systems.audio import Audio, Bus, Voice
from ecs_hyperview.systems.bodies import Movement
from ecs_hyperview.systems.boundary import BoundarySystem
from ecs_hyperview.systems.camera import Camera, CameraSystem
from ecs_hyperview.systems.canvas import Canvas
from ecs_hyperview.systems.character import CharacterSystem
from ecs_hyperview.systems.check import CheckSystem
from ecs_hyperview.systems.collision import CollisionSystem, touching
from ecs_hyperview.systems.effects import SparkSystem
from ecs_hyperview.systems.explode import ExplodeSystem
from ecs_hyperview.systems.hierarchy import OrbitSystem, ParentSystem
from ecs_hyperview.systems.hit_stop import hit_stop
from ecs_hyperview.systems.input import (
    Input,
    InputSystem,
    KeyMap,
    PadChanged,
    PlayerInput,
    PlayerJoined,
    Pressed,
)
from ecs_hyperview.systems.labels import measure_text
from ecs_hyperview.systems.levels import (
    Autotile,
    Grid,
    Level,
    MapObject,
    build_level,
    loaded_levels,
)
from ecs_hyperview.systems.lifetime import LifetimeSystem
from ecs_hyperview.systems.options import (
    Options,
    SaveInfo,
    SaveSlots,
    SlotInfo,
    load_options,
    peek,
    player_folder,
)
from ecs_hyperview.systems.particles import ParticleSystem
from ecs_hyperview.systems.physics import ForceSystem, PhysicsSystem
from ecs_hyperview.systems.render import RenderSystem, Stage
from ecs_hyperview.systems.rigid import BodyError, BodyHandle, BodySystem, drag_bodies
from ecs_hyperview.systems.rooms import RoomEntered, Rooms
from ecs_hyperview.systems.saving import load, save
from ecs_hyperview.systems.sequences import SequenceSystem, sequence, skip
from ecs_hyperview.systems.spatial import overlapping
from ecs_hyperview.systems.spline import ArrivalSystem, SplineSystem
from ecs_hyperview.systems.state_machines import StateMachineSystem
from ecs_hyperview.systems.terrain import TerrainSystem, add_ground, carve
from ecs_hyperview.systems.timers import TimerSystem
from ecs_hyperview.systems.trails import TrailSystem
from ecs_hyperview.systems.transitions import Transition, fade, wipe
from ecs_hyperview.systems.tweens import TweenSystem, cancel_tweens
from ecs_hyperview.systems.ui import MenuSystem
from ecs_hyperview.systems.views import view_at
from ecs_hyperview.systems.walker import BumpSystem, WalkerSystem

__all__ = [
    "ALL",
    "Animation",
    "AnimationEnded",
    "AnimationSystem",
    "ArrivalSystem",
    "Assets",
    "Audio",
    "Autotile",
    "BadFileError",
    "Bar",
    "Bloom",
    "BodyDefinition",
    "BodyError",
    "BodyFailed",
    "BodyHandle",
    "BodyKind",
    "BodyLoaded",
    "BodySystem",
    "BodyUnloaded",
    "Boundary",
    "BoundarySystem",
    "BoundaryViolated",
    "BoxShape",
    "Breakable",
    "Broken",
    "BumpSystem",
    "Bumper",
    "Bus",
    "Button",
    "ButtonClicked",
    "Call",
    "Camera",
    "CameraSystem",
    "Canvas",
    "CapsuleShape",
    "Character",
    "CharacterSystem",
    "CheckSystem",
    "CircleShape",
    "Collided",
    "Collision",
    "CollisionSystem",
    "ColorGrade",
    "Curve",
    "Damaged",
    "Deselected",
    "DistanceJoint",
    "Ease",
    "Edge",
    "Emitter",
    "End",
    "ExplodeSystem",
    "Exploded",
    "Filter",
    "Finite",
    "ForceField",
    "ForceSystem",
    "FrameReached",
    "Gate",
    "Gob",
    "Grid",
    "GridFont",
    "HandedOver",
    "HitPoints",
    "Hud",
    "HyperViewError",
    "Input",
    "InputSystem",
    "Jumped",
    "KeyMap",
    "Ladder",
    "Level",
    "Lifetime",
    "LifetimeSystem",
    "Light",
    "Lighting",
    "Loosened",
    "MapObject",
    "Material",
    "MenuSystem",
    "MissingFileError",
    "MouseJoint",
    "Movement",
    "NotNegative",
    "Occluder",
    "OldSave",
    "OneWay",
    "Options",
    "Orbit",
    "OrbitSystem",
    "Outline",
    "PadChanged",
    "Parallax",
    "Parent",
    "ParentSystem",
    "ParticleSystem",
    "PathEnded",
    "Perspective",
    "Phase",
    "Physics",
    "PhysicsSystem",
    "Pickable",
    "Picked",
    "Pixelate",
    "PlayerInput",
    "PlayerJoined",
    "PolygonShape",
    "Positive",
    "Pressed",
    "PrismaticJoint",
    "Quads",
    "Query",
    "RayHit",
    "RenderSystem",
    "Repeat",
    "Response",
    "Restored",
    "RevoluteJoint",
    "RigidBody",
    "RoomEntered",
    "Rooms",
    "Rule",
    "SaveInfo",
    "SaveSlots",
    "Scene",
    "Selected",
    "Separated",
    "Sequence",
    "SequenceEnded",
    "SequenceSystem",
    "Settings",
    "ShaderEffect",
    "Share",
    "Sheet",
    "Slice",
    "SlotInfo",
    "SparkSystem",
    "Spline",
    "SplineSystem",
    "Stage",
    "StateEntered",
    "StateMachine",
    "StateMachineSystem",
    "Steps",
    "System",
    "Terrain",
    "TerrainSystem",
    "TerrainWall",
    "Text",
    "Tile",
    "Timer",
    "TimerSystem",
    "Together",
    "Trail",
    "TrailSystem",
    "Transition",
    "Tween",
    "TweenEnded",
    "TweenSystem",
    "UnderForce",
    "UnsaveableError",
    "Until",
    "View",
    "Viewpoint",
    "Vignette",
    "Voice",
    "Wait",
    "WaitFor",
    "Walker",
    "WalkerSystem",
    "WeldJoint",
    "WheelJoint",
    "World",
    "YSort",
    "add_ground",
    "add_migration",
    "box",
    "build_level",
    "cancel_tweens",
    "carve",
    "component",
    "declare",
    "disc",
    "drag_bodies",
    "fade",
    "hit_stop",
    "load",
    "load_options",
    "loaded_levels",
    "measure_text",
    "overlapping",
    "peek",
    "player_folder",
    "plugins",
    "register",
    "restore",
    "save",
    "sequence",
    "skip",
    "snapshot",
    "state_hash",
    "touching",
    "trace",
    "ui",
    "view_at",
    "wipe",
]
