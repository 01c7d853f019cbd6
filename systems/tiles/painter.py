"""Gives the renderer the tiles that are in view."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.material import Material
from ecs_hyperview.components.picture import ImageRef, Region
from ecs_hyperview.components.rules import LARGEST, check
from ecs_hyperview.components.tiles import Stamp, TileClip, TileLayer, WallPieces
from ecs_hyperview.components.y_sort import YSort
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.geometry.lattice import Lattice
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import render
from ecs_hyperview.systems.render import FrameCache, Stage, copy_shifts, parallax_layers
from ecs_hyperview.systems.tiles.baking import IDLE_FRAMES, BakedLayer, fills_cell
from ecs_hyperview.systems.tiles.cells import CellArray, unpack_cells

MAX_COPIES = 4096
"""The most copies of one repeating layer in a frame."""
LEAST_BAKED = 2000
"""A layer with so many cells in view, at half size or less, is drawn from baked pictures."""
SPAN_STEP = 4
"""Cells. The span in view is rounded out to these, so a moving camera can keep its quads."""


@declare(Stamp, TileClip, TileLayer, WallPieces)
def install(world: World) -> None:
    """Every TileLayer is drawn."""
    world.use(render.install)
    painter = world.add_resource(TilePainter(world.resource(Assets)))
    world.resource(Stage).add_source(painter.quads)
    sizes = world.resource(Stage).gobs.sizes
    sizes[TileLayer] = lambda entity: painter.size_of(entity, world.get(entity, TileLayer))
    world.on_unuse(lambda: sizes.pop(TileLayer))
    world.on_remove(TileLayer, painter.forget)


class TilePainter:
    """A world resource that keeps each TileLayer unpacked. It holds no game state."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._layers: dict[int, _Unpacked] = {}
        self._drawn, self._frame = FrameCache(), -1

    def forget(self, entity: int, layer: TileLayer) -> None:
        """Frees a layer that was removed."""
        self._layers.pop(entity, None)
        self._drawn = FrameCache()

    def size_of(self, entity: int, layer: TileLayer) -> Floats:
        """The width and height of a layer's cells."""
        self._layers[entity] = self._unpacked(entity, layer, self._layers.get(entity))
        return np.asarray(np.ptp(self._layers[entity].box(), axis=0))

    def check_saved(self, entities: SavedEntities) -> None:
        """Raises ValueError if a layer in a save could not be drawn."""
        for entity, layer in entities.query(TileLayer):
            self._unpacked(entity, layer, None)

    def quads(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        """Yields the tiles in view of each layer."""
        rows = list(world.query(Gob, TileLayer))
        known, self._layers = self._layers, {}
        self._layers = {e: self._unpacked(e, layer, known.get(e)) for e, _, layer in rows}
        parallaxes = parallax_layers(world) if rows else {}
        if self._frame != (frame := world.resource(Stage).frames):
            self._frame = frame
            self._drawn.begin()
        for entity, gob, _ in rows:
            check(entity, gob)
            if gob.visible and gob.opacity > 0 and gob.scale > 0 and view.shows(gob.z):
                for place in self._places(world, view, entity, gob, parallaxes.get(entity)):
                    yield from self._draw(world, view, entity, gob, place)

    def _unpacked(self, entity: int, layer: TileLayer, known: "_Unpacked | None") -> "_Unpacked":
        try:
            unpacked = known if known and known.has_cells_of(layer) else _Unpacked(layer)
            unpacked.follow(layer, self._assets)
            return unpacked
        except HyperViewError:
            raise
        except (TypeError, ValueError, OverflowError, AttributeError) as error:
            raise ValueError(
                f"entity {entity}: TileLayer.cells do not fit its other fields ({error}); "
                "load the map again"
            ) from None

    def _places(
        self, world: World, view: Viewpoint, entity: int, gob: Gob, far: tuple[int, Parallax] | None
    ) -> Floats:
        """(n, 2) Where the layer's origin is drawn: once, or for each copy if it repeats."""
        place = np.array([(gob.x, gob.y)], np.float64)
        if far is None:
            return place
        _, parallax = far
        place += view.parallax_shift(parallax.x, parallax.x if parallax.y is None else parallax.y)
        if (period := world.resource(Stage).gobs.periods.get(entity)) is None:
            return place
        low, high = self._layers[entity].box(overhang=True) * gob.scale + place
        return place + copy_shifts(low, high, period, view.rect)[:MAX_COPIES]

    def _draw(
        self, world: World, view: Viewpoint, entity: int, gob: Gob, place: Floats
    ) -> Iterator[Quads]:
        layer, frame = self._layers[entity], world.resource(Stage).frames
        owner = entity if layer.source.after is None else layer.source.after
        look: dict[str, Any] = {"z": gob.z, "entity": owner, "tint": gob.tint, "smooth": gob.smooth}
        across, down = layer.span((np.reshape(view.rect, (2, 2)) - place) / gob.scale)
        baked = None
        if len(across) * len(down) >= LEAST_BAKED and not _has_own_tiles(world, entity, owner):
            smooth = bool(gob.smooth and not view.pixel_art)
            baked = layer.baked(view.zoom * view.scale * gob.scale, smooth, frame)
        now = world.steps * 1000 // round(1 / world.step_seconds)
        clip = world.find(entity, TileClip)
        cells = partial(self._cells, layer, gob, clip, place, now, look)
        if baked is None:
            span = _rounded_out(across), _rounded_out(down)
            shown = [
                layer.version,
                self._assets.version,
                *(_frame(it, now) for it in layer.animated),
            ]
            placing = *place.tolist(), gob.scale, gob.opacity, tuple(clip.rect if clip else ())
            key: tuple[Any, ...] = layer, *span, *shown, *placing, repr(look)
            yield from self._drawn.get(key, lambda: list(cells(*layer.cells_in(*span))))
        else:
            pictures, firsts, animated = baked.chunks_in(across, down, self._assets, frame)
            cell = np.array(layer.cell_size) * gob.scale
            (width, height), index = cell * baked.side, np.arange(len(pictures))
            origins, opacity = firsts * cell + place, gob.opacity
            yield Quads.build(
                pictures, index, origins, (width, 0), (0, height), opacity=opacity, **look
            )
            yield from cells(*layer.cells_at(animated))

    def _cells(
        self,
        layer: "_Unpacked",
        gob: Gob,
        clip: TileClip | None,
        place: Floats,
        now: int,
        look: dict[str, Any],
        stamps: NDArray[np.intp],
        corners: Floats,
    ) -> Iterator[Quads]:
        if not len(stamps):
            return
        is_used = np.bincount(stamps) > 0
        used, index = np.flatnonzero(is_used), (is_used.cumsum() - 1)[stamps]
        frames = [_frame(layer.source.stamps[each], now) for each in used.tolist()]
        quads = layer.quads[stamps]
        quads[:, 0] += corners
        if clip:
            kept = layer.clip(clip, quads, index, frames, self._assets)
            stamps, index, quads = stamps[kept], index[kept], quads[kept]
        quads *= gob.scale
        yield Quads.build(
            [self._assets.get(frame) for frame in frames],
            index,
            quads[:, 0] + place,
            quads[:, 1],
            quads[:, 2],
            opacity=gob.opacity * layer.opacities[stamps],
            **look,
        )


def _rounded_out(span: range) -> range:
    return (
        range(span.start - span.start % SPAN_STEP, span.stop + -span.stop % SPAN_STEP)
        if span
        else span
    )


def _has_own_tiles(world: World, entity: int, owner: int) -> bool:
    """Whether each tile is cropped, sorted or styled by itself, and so must stay a quad."""
    return world.has(entity, TileClip) or world.has(owner, YSort) or world.has(owner, Material)


class _Unpacked:
    """A TileLayer as arrays."""

    def __init__(self, layer: TileLayer) -> None:
        self.source = replace(layer, layout=dict(layer.layout), stamps=())
        self._lattice = Lattice(**layer.layout)  # type: ignore[arg-type]
        column, row, columns, rows = map(int, layer.extent)
        if not max(abs(column), abs(row)) < LARGEST:
            raise ValueError("it has no finite place")
        self._cells = CellArray(unpack_cells(layer.cells, rows, columns), column, row)
        self.cell_size = self._lattice.width, self._lattice.height
        self._assets_version = -1
        self._baked: dict[tuple[int, bool], BakedLayer] = {}
        self.version = 0
        """Rises with each edit."""
        self._read_stamps(())
        self._checked = False
        self._crops: dict[tuple[object, ...], Region] = {}
        """Pixels are kept only for as long as their description is."""

    def has_cells_of(self, layer: TileLayer) -> bool:
        """Whether a layer differs from this one by edits at most."""
        old = self.source
        return (old.cells, old.extent, old.layout) == (layer.cells, layer.extent, layer.layout)

    def follow(self, layer: TileLayer, assets: Assets) -> None:
        """Catches up with the layer's stamps and patches."""
        count = len(layer.stamps)
        if layer.stamps is not self.source.stamps and layer.stamps != self.source.stamps:
            self._checked &= count >= len(self.source.stamps)
            self._read_stamps(layer.stamps)
            for stamp in layer.stamps:
                for frame in stamp.frames:
                    assets.check(frame)
        # After a load the fields are equal copies, which would be compared in full each frame.
        self.source.cells, self.source.stamps = layer.cells, layer.stamps
        self.source.after = layer.after
        cells = self._cells
        edited = [(column, row) for column, row, _ in cells.follow(layer.patches)]
        self.version += bool(edited)
        changed = [cells.at(*cell) for cell in edited]
        if self._assets_version != assets.version:
            self._assets_version, self._baked = assets.version, {}
        for baked in self._baked.values():
            baked.forget(edited)
        if (max(changed, default=0) if self._checked else cells.numbers.max(initial=0)) > count:
            raise ValueError("a cell has no stamp")
        self._checked = True

    def _read_stamps(self, stamps: tuple[Stamp, ...]) -> None:
        for stamp in stamps:
            timed = list(zip(stamp.frames, stamp.milliseconds, strict=True))
            if len(stamp.quad) != 6 or not all(0 < ms < LARGEST for _, ms in timed):
                raise ValueError("a stamp needs a quad, and frames with durations above 0")
        self.quads = np.array([each.quad for each in stamps], np.float64).reshape(-1, 3, 2)
        if not np.all(np.abs(self.quads) < LARGEST):
            raise ValueError("a stamp has no finite place")
        self.opacities = np.array([stamp.opacity for stamp in stamps], np.float64)
        self._drawn = np.array([False, *(bool(stamp.frames) for stamp in stamps)])
        corners = np.array([(1, 0, 0), (1, 1, 0), (1, 0, 1), (1, 1, 1)]) @ self.quads
        self._reach = np.array([corners.max((0, 1), initial=0), corners.min((0, 1), initial=0)])
        self._baked, self.version = {}, self.version + 1
        self.animated = [stamp for stamp in stamps if len(stamp.frames) > 1]
        self._can_bake = self._lattice.orientation == "orthogonal" and all(
            fills_cell(stamp, *self.cell_size) for stamp in stamps
        )

    def baked(self, magnify: float, smooth: bool, frame: int) -> BakedLayer | None:
        """For so many target pixels to one of the layer's, if it can be baked."""
        if not self._can_bake or magnify > 0.5:
            return None
        halvings = min(math.floor(-math.log2(magnify)), int(max(self.cell_size)).bit_length())  # noqa: TID251
        if (halvings, smooth) not in self._baked:
            width, height = (-(-int(side) >> halvings) for side in self.cell_size)
            self._baked = {k: it for k, it in self._baked.items() if it.frame > frame - IDLE_FRAMES}
            baked = BakedLayer(self._cells, self.source.stamps, (width, height), smooth)
            self._baked[halvings, smooth] = baked
        return self._baked[halvings, smooth]

    def box(self, *, overhang: bool = False) -> Floats:
        """(2, 2) The top left and bottom right of the cells, or of all that their tiles reach."""
        column, row, columns, rows = map(float, self.source.extent)
        across, down = np.array([(0, 1, 0, 1), (0, 0, 1, 1)])
        corners = self._lattice.corners(column + across * columns, row + down * rows)
        box = np.array([corners.min(axis=0), corners.max(axis=0)])
        return box + self._reach[::-1] if overhang else box

    def span(self, rect: Floats) -> tuple[range, range]:
        """The columns and rows of the cells that may show.

        `rect` is a top left and a bottom right, (2, 2), from the layer's own origin.
        """
        column, row, (rows, columns) = (
            self._cells.column,
            self._cells.row,
            self._cells.numbers.shape,
        )
        across, down = self._lattice.span(*(rect - self._reach).ravel().tolist())
        across = range(max(across.start, column), max(min(across.stop, column + columns), column))
        return across, range(max(down.start, row), max(min(down.stop, row + rows), row))

    def cells_at(self, cells: Ints) -> tuple[NDArray[np.intp], Floats]:
        """As `cells_in`, for these columns and rows (n, 2) of cells that have stamps."""
        if not len(cells):
            return np.empty(0, np.intp), np.empty((0, 2))
        return self._cells.gather(*cells.T).astype(np.intp) - 1, self._lattice.corners(*cells.T)

    def cells_in(self, across: range, down: range) -> tuple[NDArray[np.intp], Floats]:
        """Returns the stamps (n,) and corners (n, 2) of these cells, in drawing order."""
        column, row = self._cells.column, self._cells.row
        left, right = max(across.start - column, 0), max(across.stop - column, 0)
        top, bottom = max(down.start - row, 0), max(down.stop - row, 0)
        window = self._cells.numbers[top:bottom, left:right]
        rows, columns = np.nonzero(self._drawn[window])
        stamps = window[rows, columns].astype(np.intp) - 1
        corners = self._lattice.corners(columns + float(left + column), rows + float(top + row))
        order = self._lattice.drawing_order(corners)
        return stamps[order], corners[order]

    def clip(
        self,
        clip: TileClip,
        quads: NDArray[np.float64],
        index: NDArray[np.intp],
        frames: list[ImageRef],
        assets: Assets,
    ) -> NDArray[np.bool_]:
        """Crops upright quads (n, 3, 2) and their frames in place. Returns those that are left."""
        sizes = quads[:, 1] + quads[:, 2]
        ends = np.stack([quads[:, 0], quads[:, 0] + sizes], axis=1)
        cut = np.clip(ends, clip.rect[:2], clip.rect[2:])
        kept: NDArray[np.bool_] = (cut[:, 0] != cut[:, 1]).all(axis=1)
        rows = np.flatnonzero(kept & (cut != ends).any(axis=(1, 2)))
        shares = (cut[rows] - ends[rows, :1]) / sizes[rows, None]
        quads[rows, 0] = cut[rows, 0]
        quads[rows, 1:] *= (shares[:, 1] - shares[:, 0])[..., None]
        places: dict[tuple[object, ...], int] = {}
        for row, share in zip(rows.tolist(), shares.reshape(-1, 4).tolist(), strict=True):
            frame = frames[index[row]]
            if (key := (frame, *share)) not in self._crops:
                picture = assets.get(frame)
                size = np.array([picture.width, picture.height])
                first = np.minimum(np.rint(share[:2] * size), np.ceil(size) - 1)
                rect = *first, *np.maximum(np.rint(share[2:] * size) - first, 1)
                self._crops[key] = Region(frame, *map(int, rect))
            index[row] = places.setdefault(key, len(frames))
            if index[row] == len(frames):
                frames.append(self._crops[key])
        return kept


def _frame(stamp: Stamp, now: int) -> ImageRef:
    if len(stamp.frames) == 1:
        return stamp.frames[0]
    ends = list(accumulate(stamp.milliseconds))
    return stamp.frames[bisect_right(ends, now % ends[-1])]
