"""A 2D entity-component-system game framework."""

from ecs_hyperview.assets.tracing import trace
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.contact import Collided, Collision, RayHit, Separated
from ecs_hyperview.components.force import ForceField, UnderForce
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.outline import ALL, Filter, Outline
from ecs_hyperview.components.parent import Parent
from ecs_hyperview.components.physics import Physics, Response
from ecs_hyperview.components.picture import box, disc
from ecs_hyperview.components.spline import Curve, End, Spline
from ecs_hyperview.core.query import Query
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.errors import BadFileError, HyperViewError, MissingFileError
from ecs_hyperview.scene import Scene
from ecs_hyperview.systems.check import CheckSystem
from ecs_hyperview.systems.forces import ForceSystem
from ecs_hyperview.wiring.assets import *
from ecs_hyperview.wiring.games import *
from ecs_hyperview.wiring.motion import *
from ecs_hyperview.wiring.play import *
from ecs_hyperview.wiring.render import *
from ecs_hyperview.wiring.rigid import *
from ecs_hyperview.wiring.saves import *
from ecs_hyperview.wiring.tiled import *
from ecs_hyperview.systems.collision import CollisionSystem
from ecs_hyperview.systems.physics import PhysicsSystem
