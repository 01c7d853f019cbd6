"""What F3 shows: outlines, contacts and velocities. It also knows the chosen entity."""

from collections.abc import Iterator

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import collision, render
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.overlay.marks import marks
from ecs_hyperview.systems.overlay.text import text_panel
from ecs_hyperview.systems.render import Poses, Stage
from ecs_hyperview.systems.views import view_at, viewpoint_of
from ecs_hyperview.systems.y_sort import with_sort_keys


class Overlay:
    """A world resource, `scene.overlay`, and a source of the stage. It holds no game state."""

    def __init__(self, world: World) -> None:
        self.status = ""
        """One line at the bottom left, shown even while the rest is hidden."""
        self.inspected: int | None = None
        """The chosen entity, which the inspector shows and which is outlined in magenta."""
        self.visible = False
        self.shows_chosen = False
        """Whether that outline shows even while the rest is hidden."""
        self._world = world
        self._fingerprint: object = None
        world.resource(Stage).add_source(self)
        world.on(Restored, self._forget_if_replaced)

    def choose(self, entity: int | None) -> None:
        self.inspected = entity
        self._fingerprint = entity and _fingerprint(self._world, entity)

    def inspect(self, x: float, y: float) -> int | None:
        """Chooses the Gob that is seen at a HUD point, or else the topmost, and returns it."""
        world = self._world
        self.inspected = None
        stage = world.resource(Stage)
        stage.gobs.update()
        view = viewpoint_of(world, view_at(world, x, y))
        poses = stage.gobs.poses(view, margin=np.inf)
        if poses is not None:
            at = world.resource(Camera).to_scene(x, y)
            s, t = poses.frames().to_unit(*np.where(poses.hud[:, None], (x, y), at).T)
            hits = (s >= 0) & (s <= 1) & (t >= 0) & (t <= 1)
            for row, entity in enumerate(poses.entity.tolist()):
                if _has_own_shape(world, entity) and (hits[row] or poses.index[row] < 0):
                    import shapely

                    hits[row] = shapely.intersects_xy(
                        world.resource(Outlines).geometry(entity), *at
                    )
            feet = with_sort_keys(world, view, poses.quads).foot
            order = np.lexsort((poses.entity, feet, poses.z, poses.hud))
            if rows := order[hits[order]][::-1].tolist():
                seen = (row for row in rows if _covers(poses, row, s[row], t[row]))
                self.choose(int(poses.entity[next(seen, rows[0])]))
        return self.inspected

    def _forget_if_replaced(self, _: Restored) -> None:
        """After a load, the id may be another entity's. The inspector's own rewinds keep it."""
        if self.shows_chosen or not self.inspected:
            return
        if _fingerprint(self._world, self.inspected) != self._fingerprint:
            self.inspected = None

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        chosen = self.inspected
        if self.visible:
            yield from marks(world, view, self._poses(view, world.table(Gob).entities), chosen)
        elif self.shows_chosen and chosen is not None and world.has(chosen, Gob):
            yield from marks(world, view, self._poses(view, [chosen]), chosen, with_contacts=False)
        if self.status and view.inset is None:
            yield from text_panel(view, (0, 1), self.status.splitlines())

    def _poses(self, view: Viewpoint, entities: list[int]) -> Poses | None:
        reach = [1e30 if _has_own_shape(self._world, entity) else 0 for entity in entities]
        return self._world.resource(Stage).gobs.poses(view, entities, reach, copies=False)


def _covers(poses: Poses, row: int, s: float, t: float) -> bool:
    """Whether a Gob is at least half opaque at a point of its picture, which runs from 0 to 1."""
    alpha = 255
    if (index := poses.index[row]) >= 0 and 0 <= s <= 1 and 0 <= t <= 1:
        pixels = getattr(poses.quads.pictures[index], "pixels", None)
        if pixels is not None:
            height, width = pixels.shape[:2]
            alpha = pixels[min(int(t * height), height - 1), min(int(s * width), width - 1), 3]
    return bool(alpha * poses.opacity[row] >= 255 / 2)


def _fingerprint(world: World, entity: int) -> object:
    gob = world.find(entity, Gob)
    return gob and (gob.image, set(world.components(entity)))


def _has_own_shape(world: World, entity: int) -> bool:
    return world.resource(Outlines).may_stick_out(world.components(entity))


@declare(resources=[Overlay])
def install(world: World) -> None:
    """The world has an Overlay."""
    world.use(render.install)
    world.use(collision.install)
    world.add_resource(Overlay(world))
