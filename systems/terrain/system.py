"""The plugin, and the system that lets a Terrain's walls follow its Gob."""

from ecs_hyperview.assets.images.painting import unpack_pixels
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.light import WALL_DEPTH
from ecs_hyperview.components.terrain import Loosened, Terrain, TerrainWall
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.systems import bodies, lighting
from ecs_hyperview.systems.render import Stage
from ecs_hyperview.systems.terrain.ground import SIDE, square_of
from ecs_hyperview.systems.terrain.layout import MAX_SIDE, TerrainLayout
from ecs_hyperview.systems.terrain.painter import squares_of
from ecs_hyperview.systems.terrain.terrains import Terrains


@declare(Terrain, TerrainWall, Loosened)
def install(world: World) -> None:
    """Terrains collide by their pixels, and can be carved."""
    world.ensure_system(TerrainSystem)


class TerrainSystem(System):
    """Keeps each Terrain's walls where its Gob is, and true to its picture."""

    phase, priority = Phase.PRE_PHYSICS, 10
    needs = (Terrain, TerrainWall)
    defers_errors = True

    def install(self) -> None:
        world = self.world
        world.use(bodies.install)
        world.use(lighting.install)
        self._terrains = world.find_resource(Terrains) or world.add_resource(Terrains(world))
        world.resource(bodies.BodyCache).add_bodiless(Terrain)
        world.resource(bodies.Outlines).sources[Terrain] = self._terrains.shape
        world.resource(lighting.Casters).add_kind(TerrainWall, WALL_DEPTH)
        world.resource(Stage).self_drawn.append(Terrain)
        world.resource(Stage).add_source(squares_of, under=True)
        world.on_add(Terrain, self._start, existing=True)
        world.on_remove(Terrain, self._stop)

    def process(self) -> None:
        terrains = self._terrains
        terrains.walls.catch_up()
        for entity in terrains.table.entities.copy():
            terrains.update(entity)
            terrains.walls.follow(entity)
        for entity in terrains.walls.owners():
            if terrains.table.find(entity) is None:
                self._stop(entity, self.world.find(entity, Terrain))

    def check_saved(self, entities: SavedEntities) -> None:
        for entity, terrain in entities.query(Terrain):
            try:
                _check_state(terrain, self.world.resource(Assets))
            except (TypeError, ValueError, AttributeError, BadFileError) as error:
                raise ValueError(f"entity {entity}: its Terrain is damaged ({error})") from None

    def _start(self, entity: int, terrain: Terrain) -> None:
        terrain.patches = dict(terrain.patches)  # It may be a copy of another entity's.
        if terrain.layout is not None:
            terrain.layout = terrain.layout[:3]
        if self.world.has(entity, Gob):
            self._terrains.update(entity)

    def _stop(self, entity: int, terrain: Terrain | None) -> None:
        if terrain is not None and terrain.layout is not None:
            terrain.layout = terrain.layout[:3]
        self._terrains.walls.remove(entity)
        self._terrains.forget(entity)


def _check_state(terrain: Terrain, assets: Assets) -> None:
    """A layout that ends after the size says that the walls are yet to be made."""
    if terrain.layout is None:
        return
    image, width, height = TerrainLayout(*terrain.layout, *[0.0] * (7 - len(terrain.layout)))[:3]
    assets.check(image)
    if not all(type(side) is int and 0 < side <= MAX_SIDE for side in (width, height)):
        raise ValueError(f"it is {width!r} by {height!r} pixels")
    for key, patch in terrain.patches.items():
        column, row = square_of(key)
        if not (0 <= column * SIDE < width and 0 <= row * SIDE < height):
            raise ValueError(f"there is no square {key}")
        unpack_pixels(patch, min(width - column * SIDE, SIDE), min(height - row * SIDE, SIDE))
