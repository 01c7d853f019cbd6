"""Every Gob as a row of numbers, from which each frame is posed."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.paint import rgb
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.geometry.transform import depth_scale
from ecs_hyperview.graphics.view import Rect, Viewpoint
from ecs_hyperview.kernel.quads.layout import (
    DEPTH_SCALE,
    DRIFT_X,
    GOB_COLUMNS,
    HUD,
    PICTURE,
    REPEATS,
    Z,
)
from ecs_hyperview.kernel.quads.looks import drop_unused_pictures, read_looks
from ecs_hyperview.kernel.quads.poses import pose_gobs
from ecs_hyperview.systems.render.interpolation import Interpolation
from ecs_hyperview.systems.render.layers import copy_shifts, hud_entities, parallax_layers
from ecs_hyperview.systems.render.mirror import Mirror, id_array, rows_among
from ecs_hyperview.systems.render.poses import Poses

_NUMBERS = ("x", "y", "z", "angle", "scale", "opacity")
_NOBODY: Ints = np.empty(0, np.int64)
_NO_MARGIN = np.zeros(1)


class GobTable:
    """The Gobs as they were at the latest `update`. It holds no game state."""

    def __init__(self, world: World) -> None:
        self.interpolation = Interpolation()
        self._world = world
        self._on_hud: frozenset[int] = frozenset()
        self._hud_entities, self._hud_version = _NOBODY, -1
        self._mirror = Mirror(world, world.table(Gob), GOB_COLUMNS, _NUMBERS)
        self._pictures: dict[Picture, int] = {}
        self._listed: list[Picture] = []
        self._assets: tuple[Assets, int] | None = None
        self._depths: Mirror | None = None
        self._far: Mapping[int, tuple[int, Parallax]] = {}
        self._repeating: dict[int, tuple[int, Parallax]] = {}
        self._measured = False
        self._version = self._repaints = -1
        self._added: dict[str, Picture] = {}
        """Those of `_pictures` that a game may paint on, by name."""
        self.narrowed: tuple[object, Ints] = None, _NOBODY
        """The Viewpoint's layers to which `poses` keeps, and the entities that it leaves out."""
        self.layered: list[int] = []
        """The entities that have a Parallax, or ride on one that has."""
        self.periods: dict[int, Floats] = {}
        """How far apart the copies of each repeated entity are, sideways and down, or 0."""
        self.sizes: dict[type, Callable[[int], Floats]] = {}
        """For a component that is drawn in place of a picture: an entity's width and height."""

    def update(self) -> None:
        """Reads what has changed. Raises for a bad value, as spawning it would."""
        self._read_fields()
        self._read_hud()
        self._read_perspectives()
        self._read_parallaxes()

    def remember(self, longest: float) -> None:
        """Notes where every Gob is, for the frames after the coming step."""
        self._read_fields()
        self.interpolation.record(self._mirror.data, self._world.steps, longest)

    @property
    def tables(self) -> tuple[Floats, Ints]:
        """The rows, and their entities."""
        return self._mirror.data, self._mirror.entities

    def moment(self, view: Viewpoint) -> tuple[float, float, float]:
        """The share of the latest step that a view undoes, and how far it has scrolled."""
        return self.interpolation.back(self._world.steps, view.fraction), *view.parallax_shift(0, 0)

    def poses(
        self,
        view: Viewpoint,
        entities: Sequence[int] | Ints | None = None,
        margin: ArrayLike | None = None,
        rect: Rect | None = None,
        *,
        copies: bool = True,
    ) -> Poses | None:
        """The Gobs of these entities, or all, that come within `margin` pixels of the view.

        An entity with a negative margin is left out. `rect` is a part of the scene to use in
        place of the one that shows. A repeated Gob comes once for each copy, if `copies`.
        """
        gobs, known = self._mirror.data, self._mirror.entities
        if not len(known if entities is None else entities):
            return None
        wanted = known if entities is None else id_array(entities)
        margins = _NO_MARGIN if margin is None else np.array(margin, np.float64, ndmin=1)
        if len(margins) not in (1, len(wanted)):
            raise ValueError(f"there are {len(margins)} margins for {len(wanted)} entities")
        moment = self.moment(view)
        table = pose_gobs(gobs, known, wanted, margins, moment, rect or view.rect, *self.narrowed)
        if not len(table):
            return None
        found = Poses(gobs, known, table, self._listed)
        if not (copies and self.periods):
            return found
        return self._repeated(
            found, margins[found.rows] if len(margins) > 1 else margins, view, rect
        )

    def _repeated(
        self, poses: Poses, margins: Floats, view: Viewpoint, rect: Rect | None
    ) -> Poses | None:
        rows = rows_among(poses.entity, sorted(self.periods))[0]
        if not len(rows):
            return poses
        counts, grids = np.ones(len(poses.rows), np.int64), []
        margins = np.broadcast_to(margins, len(counts))
        lows, highs = poses.quads.take(rows).bounds()
        for at, row in enumerate(rows.tolist()):
            low, high = lows[at], highs[at]
            reach = margins[row] * max(poses.scale[row], 1)
            if reach := reach if reach < np.inf else max(view.size) / view.zoom:
                place = poses.x[row], poses.y[row]
                low, high = np.minimum(low, place) - reach, np.maximum(high, place) + reach
            within = view.hud_rect if poses.hud[row] else rect or view.rect
            grids.append(copy_shifts(low, high, self.periods[int(poses.entity[row])], within))
            counts[row] = len(grids[-1])
        shifts = np.zeros((counts.sum(), 2))
        for end, grid in zip(counts.cumsum()[rows].tolist(), grids, strict=True):
            shifts[end - len(grid) : end] = grid
        return poses.copied(np.arange(len(counts)).repeat(counts), shifts) if len(shifts) else None

    def _read_fields(self) -> None:
        mirror, assets = self._mirror, self._world.resource(Assets)
        version = (assets, assets.version)
        mirror.update(lambda rows: self._convert(rows, mirror.changes.masks))
        if self._assets not in (None, version) and (count := len(mirror.entities)):
            self._convert(np.arange(count, dtype=np.int64), ~np.zeros(count, np.uint64))
        self._assets = version
        if self._repaints != assets.repaints:
            self._follow_repaints(assets)
        if self._measured or self._version != mirror.table.version:
            self._measured, self._version = False, mirror.table.version
            self._drop_unused_pictures()

    def _follow_repaints(self, assets: Assets) -> None:
        for name, old in list(self._added.items()):
            if assets.added.get(name) is not old:
                showing = self._mirror.data[:, PICTURE] == self._pictures.get(old, -2)
                rows = np.flatnonzero(showing).astype(np.int64)
                del self._added[name]
                self._convert(rows, ~np.zeros(len(rows), np.uint64))
        self._repaints = assets.repaints

    def _convert(self, rows: Ints, masks: NDArray[np.uint64]) -> None:
        mirror = self._mirror
        gobs, tint = mirror.table.columns[0], mirror.changes.mask("tint", *_NUMBERS)
        self._measured |= read_looks(mirror.data, gobs, rows, masks, tint, self._measure, rgb)

    def _measure(self, image: ImageRef | None) -> tuple[int, float, float]:
        """A picture's index, width and height. One that is still loading is -1."""
        assets = self._world.resource(Assets)
        if image is None or not assets.ready(image):
            return -1, 0.0, 0.0
        picture = assets.peek(image)
        if isinstance(image, str) and image in assets.added:
            self._added.setdefault(image, picture)
        index = self._pictures.setdefault(picture, len(self._pictures))
        return index, picture.width, picture.height

    def _drop_unused_pictures(self) -> None:
        self._listed = drop_unused_pictures(self._mirror.data, list(self._pictures))
        if len(self._listed) < len(self._pictures):
            self._pictures = {picture: index for index, picture in enumerate(self._listed)}

    def _read_hud(self) -> None:
        entities, data, hud = self._mirror.entities, self._mirror.data, hud_entities(self._world)
        if hud is not self._on_hud and hud != self._on_hud:
            data[rows_among(entities, self._hud_entities)[0], HUD] = 0
            self._on_hud, self._hud_entities, self._hud_version = hud, id_array(sorted(hud)), -1
        if hud and self._hud_version != self._version:
            self._hud_version = self._version
            data[rows_among(entities, self._hud_entities)[0], HUD] = 1

    def _read_perspectives(self) -> None:
        entities, data, depths = self._mirror.entities, self._mirror.data, self._depths
        if depths is not None and len(depths.entities):
            data[:, DEPTH_SCALE] = 1
        elif not self._world.table(Perspective, Gob).entities:
            return
        table = self._world.table(Perspective, Gob)
        depths = self._depths = depths or Mirror(self._world, table, 1, ("distance",))
        depths.update()
        rows = rows_among(entities, depths.entities)[0]
        data[rows, DEPTH_SCALE] = depth_scale(data[rows, Z], depths.data[:, 0])

    def _read_parallaxes(self) -> None:
        if (far := parallax_layers(self._world)) is not self._far and (far or self._far):
            data, rows = self._mirror.data, rows_among(self._mirror.entities, list(far))[0]
            self._far, self.layered = far, sorted(far)
            self._repeating = {e: it for e, it in far.items() if it[1].repeat_x or it[1].repeat_y}
            data[:, DRIFT_X : REPEATS + 1] = 0
            if far:
                data[rows, DRIFT_X : REPEATS + 1] = [
                    (1 - p.x, 1 - (p.x if p.y is None else p.y), entity in self._repeating)
                    for entity, (_, p) in far.items()
                ]
        self.periods = {}
        if self._repeating:
            self._measure_periods(self._repeating)

    def _measure_periods(self, repeated: dict[int, tuple[int, Parallax]]) -> None:
        """Copies lie as far apart as the box around the Gob that has the Parallax is large."""
        carriers = sorted({carrier for carrier, _ in repeated.values()})
        if poses := self.poses(Viewpoint((1, 1), 0, 0), carriers, copies=False):
            boxes = np.abs(poses.quads.across) + np.abs(poses.quads.down)
            sizes = dict(zip(poses.entity.tolist(), boxes, strict=True))
            for kind, size_of in self.sizes.items():
                for carrier in sizes.keys() & self._world.table(kind).entities:
                    sizes[carrier] = size_of(carrier) * self._world.get(carrier, Gob).scale
            for entity, (carrier, layer) in repeated.items():
                if carrier in sizes:
                    axes = bool(layer.repeat_x), bool(layer.repeat_y)
                    self.periods[entity] = sizes[carrier] * axes
