# Written by scripts/stubs.py from features.py.
# ruff: noqa
# fmt: off
from ecs_hyperview.components.outline import ALL
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.animation import AnimationEnded
from ecs_hyperview.systems.animation import AnimationSystem
from ecs_hyperview.systems.spline import ArrivalSystem
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.systems.audio import Audio
from ecs_hyperview.systems.levels import Autotile
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.screen_effects import Bloom
from ecs_hyperview.components.rigid_body import BodyDefinition
from ecs_hyperview.systems.rigid import BodyError
from ecs_hyperview.components.rigid_body import BodyFailed
from ecs_hyperview.systems.rigid import BodyHandle
from ecs_hyperview.components.rigid_body import BodyKind
from ecs_hyperview.components.rigid_body import BodyLoaded
from ecs_hyperview.systems.rigid import BodySystem
from ecs_hyperview.components.rigid_body import BodyUnloaded
from ecs_hyperview.components.boundary import Boundary
from ecs_hyperview.systems.boundary import BoundarySystem
from ecs_hyperview.components.boundary import BoundaryViolated
from ecs_hyperview.components.body_shapes import BoxShape
from ecs_hyperview.components.hit_points import Breakable
from ecs_hyperview.components.hit_points import Broken
from ecs_hyperview.systems.walkers import BumpSystem
from ecs_hyperview.components.physics import Bumper
from ecs_hyperview.systems.audio import Bus
from ecs_hyperview.components.button import Button
from ecs_hyperview.components.button import ButtonClicked
from ecs_hyperview.components.sequence import Call
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.camera import CameraSystem
from ecs_hyperview.systems.canvas import Canvas
from ecs_hyperview.components.body_shapes import CapsuleShape
from ecs_hyperview.components.character import Character
from ecs_hyperview.systems.character import CharacterSystem
from ecs_hyperview.systems.check import CheckSystem
from ecs_hyperview.components.body_shapes import CircleShape
from ecs_hyperview.components.contact import Collided
from ecs_hyperview.components.contact import Collision
from ecs_hyperview.systems.collision import CollisionSystem
from ecs_hyperview.components.screen_effects import ColorGrade
from ecs_hyperview.components.spline import Curve
from ecs_hyperview.components.hit_points import Damaged
from ecs_hyperview.components.pickable import Deselected
from ecs_hyperview.components.joints import DistanceJoint
from ecs_hyperview.components.timer import Ease
from ecs_hyperview.components.boundary import Edge
from ecs_hyperview.components.emitter import Emitter
from ecs_hyperview.components.spline import End
from ecs_hyperview.systems.explode import ExplodeSystem
from ecs_hyperview.components.hit_points import Exploded
from ecs_hyperview.components.outline import Filter
from ecs_hyperview.components.rules import Finite
from ecs_hyperview.components.force import ForceField
from ecs_hyperview.systems.physics import ForceSystem
from ecs_hyperview.components.animation import FrameReached
from ecs_hyperview.components.prefab import FromPrefab
from ecs_hyperview.components.physics import Gate
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.systems.levels import Grid
from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.core.world import HandedOver
from ecs_hyperview.components.hit_points import HitPoints
from ecs_hyperview.components.hud import Hud
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.components.view import Icon
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.input import InputSystem
from ecs_hyperview.components.character import Jumped
from ecs_hyperview.systems.input import KeyMap
from ecs_hyperview.components.character import Ladder
from ecs_hyperview.systems.levels import Level
from ecs_hyperview.components.lifetime import Lifetime
from ecs_hyperview.systems.lifetime import LifetimeSystem
from ecs_hyperview.components.light import Light
from ecs_hyperview.components.light import Lighting
from ecs_hyperview.components.terrain import Loosened
from ecs_hyperview.systems.levels import MapObject
from ecs_hyperview.components.material import Material
from ecs_hyperview.systems.ui import MenuSystem
from ecs_hyperview.errors import MissingFileError
from ecs_hyperview.components.joints import MouseJoint
from ecs_hyperview.systems.bodies import Movement
from ecs_hyperview.components.rules import NotNegative
from ecs_hyperview.components.light import Occluder
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.components.character import OneWay
from ecs_hyperview.systems.options import Options
from ecs_hyperview.components.parent import Orbit
from ecs_hyperview.systems.hierarchy import OrbitSystem
from ecs_hyperview.components.outline import Outline
from ecs_hyperview.systems.input import PadChanged
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.systems.hierarchy import ParentSystem
from ecs_hyperview.systems.particles import ParticleSystem
from ecs_hyperview.components.spline import PathEnded
from ecs_hyperview.components.gob import Perspective
from ecs_hyperview.core.system import Phase
from ecs_hyperview.components.rich import Phrase
from ecs_hyperview.components.physics import Physics
from ecs_hyperview.systems.physics import PhysicsSystem
from ecs_hyperview.components.pickable import Pickable
from ecs_hyperview.components.pickable import Picked
from ecs_hyperview.components.screen_effects import Pixelate
from ecs_hyperview.systems.input import PlayerInput
from ecs_hyperview.systems.input import PlayerJoined
from ecs_hyperview.systems.input import PlayerLeft
from ecs_hyperview.systems.input import PlayerReturned
from ecs_hyperview.components.body_shapes import PolygonShape
from ecs_hyperview.components.rules import Positive
from ecs_hyperview.systems.prefabs import Prefabs
from ecs_hyperview.systems.input import Pressed
from ecs_hyperview.components.joints import PrismaticJoint
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.core.query import Query
from ecs_hyperview.components.contact import RayHit
from ecs_hyperview.systems.render import RenderSystem
from ecs_hyperview.components.sequence import Repeat
from ecs_hyperview.components.physics import Response
from ecs_hyperview.core.world import Restored
from ecs_hyperview.components.joints import RevoluteJoint
from ecs_hyperview.components.rich import Rich
from ecs_hyperview.components.rigid_body import RigidBody
from ecs_hyperview.systems.rooms import RoomEntered
from ecs_hyperview.systems.rooms import Rooms
from ecs_hyperview.components.rules import Rule
from ecs_hyperview.systems.options import SaveInfo
from ecs_hyperview.systems.options import SaveSlots
from ecs_hyperview.app.scene import Scene
from ecs_hyperview.components.pickable import Selected
from ecs_hyperview.components.selection_box import SelectionBox
from ecs_hyperview.components.contact import Separated
from ecs_hyperview.components.sequence import Sequence
from ecs_hyperview.components.sequence import SequenceEnded
from ecs_hyperview.systems.sequences import SequenceSystem
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.components.screen_effects import ShaderEffect
from ecs_hyperview.components.rules import Share
from ecs_hyperview.assets.sheets.sheet import Sheet
from ecs_hyperview.assets.sheets.slices import Slice
from ecs_hyperview.systems.options import SlotInfo
from ecs_hyperview.systems.effects import SparkSystem
from ecs_hyperview.components.spline import Spline
from ecs_hyperview.systems.spline import SplineSystem
from ecs_hyperview.systems.render import Stage
from ecs_hyperview.components.state_machine import StateEntered
from ecs_hyperview.components.state_machine import StateMachine
from ecs_hyperview.systems.state_machines import StateMachineSystem
from ecs_hyperview.components.sequence import Steps
from ecs_hyperview.core.system import System
from ecs_hyperview.components.terrain import Terrain
from ecs_hyperview.systems.terrain import TerrainSystem
from ecs_hyperview.components.terrain import TerrainWall
from ecs_hyperview.components.text import Text
from ecs_hyperview.assets.maps.model import Tile
from ecs_hyperview.components.timer import Timer
from ecs_hyperview.systems.timers import TimerSystem
from ecs_hyperview.components.sequence import Together
from ecs_hyperview.components.tooltip import Tooltip
from ecs_hyperview.systems.ui import TooltipSystem
from ecs_hyperview.components.touch import TouchButton
from ecs_hyperview.components.touch import TouchStick
from ecs_hyperview.systems.touch import TouchSystem
from ecs_hyperview.components.trail import Trail
from ecs_hyperview.systems.trails import TrailSystem
from ecs_hyperview.systems.transitions import Transition
from ecs_hyperview.components.timer import Tween
from ecs_hyperview.components.timer import TweenEnded
from ecs_hyperview.systems.tweens import TweenSystem
from ecs_hyperview.systems.tweens import TweenedWallSystem
from ecs_hyperview.components.force import UnderForce
from ecs_hyperview.saves.problems import UnsaveableError
from ecs_hyperview.components.sequence import Until
from ecs_hyperview.components.view import View
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.components.screen_effects import Vignette
from ecs_hyperview.systems.audio import Voice
from ecs_hyperview.components.sequence import Wait
from ecs_hyperview.components.sequence import WaitFor
from ecs_hyperview.components.walker import Walker
from ecs_hyperview.systems.walkers import WalkerSystem
from ecs_hyperview.components.joints import WeldJoint
from ecs_hyperview.components.joints import WheelJoint
from ecs_hyperview.core.world import World
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.systems.terrain import add_ground
from ecs_hyperview.saves.api import add_migration
from ecs_hyperview.components.picture import box
from ecs_hyperview.systems.levels import build_level
from ecs_hyperview.systems.tweens import cancel_tweens
from ecs_hyperview.systems.terrain import carve
from ecs_hyperview.components.rules import component
from ecs_hyperview.core.registry import declare
from ecs_hyperview.components.picture import disc
from ecs_hyperview.systems.rigid import drag_bodies
from ecs_hyperview.systems.transitions import fade
from ecs_hyperview.saves.api import first_difference
from ecs_hyperview.systems.hit_stop import hit_stop
from ecs_hyperview.systems.saving import load
from ecs_hyperview.systems.options import load_options
from ecs_hyperview.systems.prefabs import load_prefabs
from ecs_hyperview.systems.levels import loaded_levels
from ecs_hyperview import math
from ecs_hyperview.systems.labels import measure_text
from ecs_hyperview import net
from ecs_hyperview.systems.spatial import overlapping
from ecs_hyperview.systems.options import peek
from ecs_hyperview.systems.options import player_folder
from ecs_hyperview import plugins
from ecs_hyperview.saves.api import register
from ecs_hyperview.systems.saving import restore
from ecs_hyperview.components.rich import rich
from ecs_hyperview.systems.saving import save
from ecs_hyperview.systems.sequences import sequence
from ecs_hyperview.systems.window import set_cursor
from ecs_hyperview.systems.window import set_icon
from ecs_hyperview.systems.translation import set_language
from ecs_hyperview.components.made_sound import sfx
from ecs_hyperview.systems.sequences import skip
from ecs_hyperview.saves.api import snapshot
from ecs_hyperview.saves.api import state_hash
from ecs_hyperview.systems.collision import touching
from ecs_hyperview.components.rich import tr
from ecs_hyperview.assets.images.tracing import trace
from ecs_hyperview import ui
from ecs_hyperview.systems.views import view_at
from ecs_hyperview.systems.transitions import wipe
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
    "FromPrefab",
    "Gate",
    "Gob",
    "Grid",
    "GridFont",
    "HandedOver",
    "HitPoints",
    "Hud",
    "HyperViewError",
    "Icon",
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
    "Phrase",
    "Physics",
    "PhysicsSystem",
    "Pickable",
    "Picked",
    "Pixelate",
    "PlayerInput",
    "PlayerJoined",
    "PlayerLeft",
    "PlayerReturned",
    "PolygonShape",
    "Positive",
    "Prefabs",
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
    "Rich",
    "RigidBody",
    "RoomEntered",
    "Rooms",
    "Rule",
    "SaveInfo",
    "SaveSlots",
    "Scene",
    "Selected",
    "SelectionBox",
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
    "Tooltip",
    "TooltipSystem",
    "TouchButton",
    "TouchStick",
    "TouchSystem",
    "Trail",
    "TrailSystem",
    "Transition",
    "Tween",
    "TweenEnded",
    "TweenSystem",
    "TweenedWallSystem",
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
    "first_difference",
    "hit_stop",
    "load",
    "load_options",
    "load_prefabs",
    "loaded_levels",
    "math",
    "measure_text",
    "net",
    "overlapping",
    "peek",
    "player_folder",
    "plugins",
    "register",
    "restore",
    "rich",
    "save",
    "sequence",
    "set_cursor",
    "set_icon",
    "set_language",
    "sfx",
    "skip",
    "snapshot",
    "state_hash",
    "touching",
    "tr",
    "trace",
    "ui",
    "view_at",
    "wipe",
]
