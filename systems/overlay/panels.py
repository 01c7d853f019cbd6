"""What F3 shows: outlines, contacts, velocities, each system's time, and one entity's parts."""

import dataclasses
import textwrap
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.graphics.pictures import WHITE
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.glyphs.runs import Lettering
from ecs_hyperview.systems import collision, render
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.collision import Contacts
from ecs_hyperview.systems.overlay.marks import MARK_Z, marks
from ecs_hyperview.systems.render import Poses, Stage
from ecs_hyperview.systems.views import view_at, viewpoint_of
from ecs_hyperview.systems.y_sort import with_sort_keys

REFRESH_FRAMES = 15
"""The times are averaged over this many frames, so that they can be read."""

TEXT_SIZE = 12.0
PADDING = 6.0
"""Window pixels. Panels keep their size however small the scene is."""

LINE_CHARACTERS = 56
VALUE_CHARACTERS = 80
MAX_LINES = 60


class Overlay:
    """A world resource, `scene.overlay`, and a source of the stage. It holds no game state."""

    def __init__(self, world: World) -> None:
        self.status = ""
        """One line at the bottom left, shown even while the rest is hidden."""
        self.inspected: int | None = None
        """The entity whose components are listed."""
        self._world = world
        self._visible = False
        self._samples: list[dict[str, float]] = []
        self._table: list[tuple[str, str]] = []
        self._fingerprint: object = None
        world.resource(Stage).add_source(self)
        world.on(Restored, self._forget_if_replaced)

    @property
    def visible(self) -> bool:
        """Systems are timed only while this is true."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        if bool(visible) != self._visible:
            self._world.system_seconds = {} if visible else None
            self._visible, self._samples, self._table = bool(visible), [], []

    def inspect(self, x: float, y: float) -> int | None:
        """Lists the components of the topmost Gob at a HUD point, and returns its entity."""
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
            feet = with_sort_keys(world, view, poses.quads).column("foot")
            order = np.lexsort((poses.entity, feet, poses.z, poses.hud))
            if hits.any():
                self.inspected = int(poses.entity[order[hits[order]][-1]])
                self._fingerprint = _fingerprint(world, self.inspected)
        return self.inspected

    def _forget_if_replaced(self, _: Restored) -> None:
        """After a load, the inspected id may be another entity's."""
        if self.inspected and _fingerprint(self._world, self.inspected) != self._fingerprint:
            self.inspected = None

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        if self._visible:
            yield from marks(world, view, self._poses(view), self.inspected)
        if view.inset is not None:
            return
        if self._visible:
            yield from self._panel(view, (1, 0), *zip(*self._times(), strict=True))
            if self.inspected is not None and world.alive(self.inspected):
                yield from self._panel(view, (0, 0), describe(world, self.inspected).splitlines())
        if self.status:
            yield from self._panel(view, (0, 1), self.status.splitlines())

    def _poses(self, view: Viewpoint) -> Poses | None:
        table = self._world.table(Gob)
        reach = [1e30 if _has_own_shape(self._world, entity) else 0 for entity in table.entities]
        return self._world.resource(Stage).gobs.poses(view, table.entities, reach, copies=False)

    def _times(self) -> list[tuple[str, str]]:
        world = self._world
        self._samples.append(dict(world.system_seconds or {}))
        if len(self._samples) >= REFRESH_FRAMES or len(self._samples[-1]) > len(self._table) - 1:
            means = {
                name: 1000 * float(np.mean([s[name] for s in self._samples if name in s]))
                for name in self._samples[-1]
            }
            means["total"] = sum(means.values())
            self._table = [(name, f"{mean:.2f} ms") for name, mean in means.items()]
            self._samples.clear()
        counts = {
            "step": world.steps,
            "entities": len(world),
            "contacts": len(world.resource(Contacts).point),
        }
        return [*((name, str(count)) for name, count in counts.items()), *self._table]

    def _panel(
        self, view: Viewpoint, corner: tuple[int, int], *columns: Sequence[str]
    ) -> Iterator[Quads]:
        """Columns of lines on a dark ground; all but the first are aligned right."""
        from ecs_hyperview.graphics.text.layout import Ink, lay_out  # With HarfBuzz, on first use.
        from ecs_hyperview.graphics.text.quads import lettering_quads
        from ecs_hyperview.graphics.text.shaping import typesetter

        # Larger windows get larger letters, but a tiny scene blown up does not get huge ones.
        unit = max(1.0, view.size[1] * view.scale / 720) / view.scale
        setter, padding = typesetter((), TEXT_SIZE * unit), PADDING * unit
        texts = [
            Lettering(lay_out("\n".join(lines), setter), Ink(align=min(number, 1)))
            for number, lines in enumerate(columns)
        ]
        lefts = np.cumsum([0, *(text.width + 2 * padding for text in texts)])
        width, height = lefts[-1], texts[0].height + 2 * padding
        left, top = np.subtract(view.size, (width, height)) * corner
        place: dict[str, Any] = {"z": 2 * MARK_Z, "hud": True}
        edges = (left, top), (width, 0), (0, height)
        yield Quads.build([WHITE], 0, *edges, tint=(0, 0, 0, 190), **place)
        yield lettering_quads(
            texts, [(left + x + padding, top + padding) for x in lefts[:-1]], **place
        )


def describe(world: World, entity: int) -> str:
    """An entity's components, one to a paragraph."""
    lines = [f"entity {entity}"]
    for kind, part in world.components(entity).items():
        if dataclasses.is_dataclass(part):
            values = {f.name: getattr(part, f.name, "unset") for f in dataclasses.fields(part)}
        else:
            values = getattr(part, "__dict__", {"value": part})
        shown = "  ".join(f"{name}={_brief(value)}" for name, value in values.items())
        lines += textwrap.wrap(
            f"{kind.__name__}:  {shown}", LINE_CHARACTERS, subsequent_indent="    "
        )
    return "\n".join(lines[:MAX_LINES])


def _brief(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    text = value.name if isinstance(value, Enum) else repr(value).replace(", ", ",")
    return text if len(text) <= VALUE_CHARACTERS else text[: VALUE_CHARACTERS - 3] + "..."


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
