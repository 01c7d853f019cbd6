"""The quads of the Gobs' own pictures."""

from collections.abc import Iterator

from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.quads.sprites import place_pictures
from ecs_hyperview.systems.render.mirror import id_array
from ecs_hyperview.systems.render.stage import Stage


def sprites(world: World, view: Viewpoint) -> Iterator[Quads]:
    """The stage's first source."""
    stage = world.resource(Stage)
    poses = stage.gobs.poses(view)
    if poses is None:
        return
    hidden = stage.replaced
    for kind in stage.self_drawn:
        hidden = sorted(hidden + world.table(kind).entities)
    yield Quads.of(place_pictures(*poses.tables, id_array(hidden)), poses.pictures)
