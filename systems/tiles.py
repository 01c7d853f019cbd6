"""Gives the renderer the tiles that are in view."""

import base64
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import LARGEST, check
from ecs_hyperview.components.tiles import Stamp, TileLayer
from ecs_hyperview.core.world import SavedEntities, World
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.geometry.lattice import MAX_CELLS, Lattice
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import render
from ecs_hyperview.systems.render import Stage

_QUICK_COMPRESSION = 1


def pack_layer(
    index: NDArray[np.unsignedinteger],
    stamps: Sequence[Stamp],
    lattice: Lattice,
    column: int,
    row: int,
) -> TileLayer:
    """Returns the TileLayer for an array (rows, columns) whose first cell is at `column, row`."""
    raw = index.astype(_cell_type(stamps)).tobytes()
    return TileLayer(
        base64.b64encode(zlib.compress(raw, _QUICK_COMPRESSION)).decode("ascii"),
        stamps=tuple(stamps),
        extent=(column, row, index.shape[1], index.shape[0]),
        layout=asdict(lattice),
    )


def install(world: World) -> None:
    """Every TileLayer is drawn."""
    world.use(render.install)
    painter = world.add_resource(TilePainter(world.resource(Assets)))
    world.resource(Stage).add_source(painter.quads)
    world.on_remove(TileLayer, painter.forget)


class TilePainter:
    """A world resource that keeps each TileLayer unpacked. It holds no game state."""

    def __init__(self, assets: Assets) -> None:
        self._assets = assets
        self._layers: dict[int, _Unpacked] = {}

    def forget(self, entity: int, layer: TileLayer) -> None:
        """Frees a layer that was removed."""
        self._layers.pop(entity, None)

    def check_saved(self, entities: SavedEntities) -> None:
        """Raises ValueError if a layer in a save could not be drawn."""
        for entity, layer in entities.query(TileLayer):
            self._unpacked(entity, layer)

    def quads(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        """Yields the tiles in view of each layer."""
        rows = list(world.query(Gob, TileLayer))
        self._layers = {entity: self._unpacked(entity, layer) for entity, _, layer in rows}
        for entity, gob, _ in rows:
            check(entity, gob)
            if gob.visible and gob.opacity > 0:
                yield self._draw(world, view, entity, gob)

    def _unpacked(self, entity: int, layer: TileLayer) -> "_Unpacked":
        known = self._layers.get(entity)
        if known is not None and known.source == layer:
            # After a load the fields are equal copies, which would be compared in full each frame.
            known.source.cells, known.source.stamps = layer.cells, layer.stamps
            return known
        try:
            return _Unpacked(layer, self._assets)
        except HyperViewError:
            raise
        except (TypeError, ValueError, OverflowError, AttributeError, zlib.error) as error:
            raise ValueError(
                f"entity {entity}: TileLayer.cells do not fit its other fields ({error}); "
                "load the map again"
            ) from None

    def _draw(self, world: World, view: Viewpoint, entity: int, gob: Gob) -> Quads:
        layer = self._layers[entity]
        place = np.array([gob.x, gob.y], np.float64)
        if parallax := world.find(entity, Parallax):
            place += view.parallax_shift(
                parallax.x, parallax.x if parallax.y is None else parallax.y
            )
        stamps, corners = layer.cells_in(np.reshape(view.rect, (2, 2)) - place)
        used, index = np.unique(stamps, return_inverse=True)
        now = world.steps * 1000 // round(1 / world.step_seconds)
        quads = layer.quads[stamps]
        return Quads.build(
            layer.pictures(self._assets, used, now),
            index,
            corners + quads[:, 0] + place,
            quads[:, 1],
            quads[:, 2],
            z=gob.z,
            entity=entity,
            tint=gob.tint,
            opacity=gob.opacity,
            smooth=gob.smooth,
        )


class _Unpacked:
    """A TileLayer as arrays."""

    def __init__(self, layer: TileLayer, assets: Assets) -> None:
        self.source = replace(layer, layout=dict(layer.layout))
        self.quads = np.array([each.quad for each in layer.stamps], np.float64).reshape(-1, 3, 2)
        self._lattice = Lattice(**layer.layout)  # type: ignore[arg-type]
        self._column, self._row, columns, rows = map(int, layer.extent)
        if not 0 < columns * rows <= MAX_CELLS:
            raise ValueError(f"it must have from 1 to {MAX_CELLS:,} cells")
        kind = _cell_type(layer.stamps)
        packed = base64.b64decode(layer.cells)
        raw = zlib.decompressobj().decompress(packed, columns * rows * kind.itemsize)
        self._index = np.frombuffer(raw, kind).reshape(rows, columns)
        numbers = np.append(self.quads, (self._column, self._row))
        if self._index.max() > len(self.quads) or not np.all(np.abs(numbers) < LARGEST):
            raise ValueError("a cell has no stamp, or no finite place")
        for stamp in layer.stamps:
            timed = list(zip(stamp.frames, stamp.milliseconds, strict=True))
            if len(stamp.quad) != 6 or not timed or not all(0 < ms < LARGEST for _, ms in timed):
                raise ValueError("a stamp needs a quad, and frames with durations above 0")
            for frame in stamp.frames:
                assets.check(frame)
        corners = np.array([(1, 0, 0), (1, 1, 0), (1, 0, 1), (1, 1, 1)]) @ self.quads
        self._reach = np.array([corners.max((0, 1)), corners.min((0, 1))])

    def cells_in(self, rect: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Returns the stamps (n,) and corners (n, 2) of the cells that may show, in drawing order.

        `rect` is a top left and a bottom right, (2, 2), from the layer's own origin.
        """
        across, down = self._lattice.span(*(rect - self._reach).ravel().tolist())
        left, right = max(across.start - self._column, 0), max(across.stop - self._column, 0)
        top, bottom = max(down.start - self._row, 0), max(down.stop - self._row, 0)
        window = self._index[top:bottom, left:right]
        rows, columns = np.nonzero(window)
        stamps = window[rows, columns].astype(np.intp) - 1
        corners = self._lattice.corners(
            columns + float(left + self._column), rows + float(top + self._row)
        )
        order = self._lattice.drawing_order(corners)
        return stamps[order], corners[order]

    def pictures(self, assets: Assets, stamps: NDArray[np.intp], now: int) -> list[Picture]:
        """Returns the picture that each of some stamps shows `now` milliseconds into the game."""
        return [assets.get(_frame(self.source.stamps[each], now)) for each in stamps.tolist()]


def _frame(stamp: Stamp, now: int) -> ImageRef:
    if len(stamp.frames) == 1:
        return stamp.frames[0]
    ends = list(accumulate(stamp.milliseconds))
    return stamp.frames[bisect_right(ends, now % ends[-1])]


def _cell_type(stamps: Sequence[Stamp]) -> np.dtype[np.unsignedinteger]:
    return np.min_scalar_type(len(stamps)).newbyteorder("<")
