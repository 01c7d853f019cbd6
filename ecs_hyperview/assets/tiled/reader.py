"""Reads a map, with the tilesets and templates that it names."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.model import (
    Backdrop,
    CellLayer,
    CellTile,
    Layer,
    LayerStyle,
    Plan,
    Properties,
    require_layer,
)
from ecs_hyperview.assets.maps.values import to_color
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.tiled.cells import read_cells
from ecs_hyperview.assets.tiled.convert import Converter
from ecs_hyperview.assets.tiled.files import TiledFiles
from ecs_hyperview.assets.tiled.model import FLAGS, Object
from ecs_hyperview.assets.tiled.objects import read_object
from ecs_hyperview.assets.tiled.placement import pose_cell
from ecs_hyperview.assets.tiled.properties import inherit
from ecs_hyperview.assets.tiled.schema import (
    TiledLayer,
    TiledMap,
    TiledObject,
    TiledRecord,
    TiledTemplate,
    TiledTileset,
)
from ecs_hyperview.assets.tiled.tilesets import Numbering, TilesetReader
from ecs_hyperview.components.material import BLENDS
from ecs_hyperview.geometry.lattice import Lattice

_BUILT_INTO_TILED = (":/", "qrc:")
"""How the path of a tileset starts if it is part of the editor, as the automapping rules are."""
_BLANK = Object()
_CHUNK = 16
"""Cells along a side of the squares by which an infinite map grows."""
_BAND = 1 << 20
"""Cells to renumber at a time, which bounds the working memory."""


def read_tiled(
    file: Path, assets: Assets, solid: list[str] | None, z: float
) -> tuple[Plan, tuple[Path, ...]]:
    """Returns the map in a TMX or JSON file, and the other files that it was read from."""
    files = TiledFiles(assets, limits.Budget(str(file)), file)
    with files.open(file, "map", TiledMap) as root:
        convert = Converter(file, files.properties, _read_lattice(root), solid, z)
        plan = _Reader(root, file, files, convert).read()
    for name in solid or ():
        require_layer(str(file), [layer.style for layer in plan.layers], name)
    return plan, files.found


class _Reader:
    def __init__(self, root: TiledMap, file: Path, files: TiledFiles, convert: Converter) -> None:
        self._root, self._files, self._budget, self._convert = root, files, files.budget, convert
        self._file = file
        self._tilesets: dict[Path, TilesetReader] = {}
        self._readers: list[TilesetReader] = []
        self._templates: dict[Path, Object] = {}

    def read(self) -> Plan:
        root, numbering = self._root, self._numbering(self._root.tilesets, self._file)
        layers = tuple(self._layers(root.layers, LayerStyle(), numbering))
        extent = 0, 0, root.width or 1, root.height or 1
        if root.infinite:
            extent = _painted_extent(layers) or extent
        elif not (root.width and root.height):
            raise FormatError("its width and height must be 1 or more")
        limits.Budget(str(self._file)).spend(limits.CELLS, extent[2] * extent[3])
        color = to_color(root.backgroundcolor)
        return Plan(
            name=self._file.name,
            lattice=self._convert.lattice,
            extent=extent,
            layers=layers,
            tilesets=tuple(reader.finish(self._convert.tile) for reader in self._readers),
            background=color[:3] if color else None,
            parallax_origin=(root.parallaxoriginx, root.parallaxoriginy),
            properties=self._properties(root, {}),
        )

    def _properties(self, record: TiledRecord, outer: Properties) -> Properties:
        classes = self._files.properties
        usual, own = classes.defaults(record.class_), classes.own(record, self._file)
        return inherit(self._budget, outer, usual, own)

    def _numbering(self, entries: Iterable[TiledTileset], file: Path) -> Numbering:
        entries = [it for it in entries if not (it.source or "").startswith(_BUILT_INTO_TILED)]
        if not all(entry.firstgid for entry in entries):
            raise FormatError("each tileset's firstgid must be 1 or more")
        return Numbering((entry.firstgid, self._tileset(entry, file)) for entry in entries)

    def _tileset(self, record: TiledTileset, owner: Path) -> TilesetReader:
        if record.source is None:
            # Its shapes are read first, since their templates may bring in other tilesets.
            reader = TilesetReader(
                record, owner, self._files, lambda it: self._object(it, owner, Numbering())
            )
            reader.place = len(self._readers)
            self._readers.append(reader)
            return reader
        file = self._files.find(record.source, owner, "tileset")
        if file not in self._tilesets:
            with self._files.open(file, "tileset", TiledTileset) as root:
                self._tilesets[file] = self._tileset(root, file)
        return self._tilesets[file]

    def _object(self, record: TiledObject, owner: Path, numbering: Numbering) -> Object:
        try:
            base = self._template(record.template, owner) if record.template else _BLANK
            return read_object(record, owner, base, numbering.find, self._files)
        except FormatError as error:
            raise FormatError(f"object {record.name or record.id!r:.60}: {error}") from None

    def _template(self, name: str, owner: Path) -> Object:
        file = self._files.find(name, owner, "template")
        if file not in self._templates:
            with self._files.open(file, "template", TiledTemplate) as root:
                numbering = self._numbering([root.tileset] if root.tileset else [], file)
                self._templates[file] = self._object(root.object, file, numbering)
        return self._templates[file]

    def _layers(
        self, records: Iterable[TiledLayer], outer: LayerStyle, numbering: Numbering
    ) -> Iterator[Layer]:
        for layer in records:
            self._budget.spend(limits.LAYERS, 1)
            with reading(label := f"{self._file}: layer {layer.name!r:.60}"):
                style = self._convert.depth(self._style(layer, outer, label))
                if layer.type == "group":
                    yield from self._layers(layer.layers, style, numbering)
                elif layer.type == "tilelayer":
                    yield self._cells(layer, style, numbering)
                elif layer.type == "imagelayer":
                    art = self._files.image(layer, self._file)
                    yield Backdrop(
                        style, art.picture() if art else None, layer.repeatx, layer.repeaty
                    )
                else:
                    self._budget.spend(limits.OBJECTS, len(layer.objects))
                    found = [self._object(each, self._file, numbering) for each in layer.objects]
                    if layer.draworder == "topdown":
                        found.sort(key=lambda each: each.y)
                    yield self._convert.objects(style, found)

    def _style(self, layer: TiledLayer, outer: LayerStyle, label: str) -> LayerStyle:
        if len(outer.names) >= limits.MAX_NESTING:
            raise FormatError(f"it is nested past the limit of {limits.MAX_NESTING} levels")
        if (blend := layer.mode) not in BLENDS:
            warnings.warn(f"{label}: blend mode {blend!r:.60} is drawn as normal", stacklevel=1)
            blend = "normal"
        # Before version 0.15 an image layer kept its offset in x and y.
        x, y = (layer.x, layer.y) if layer.type == "imagelayer" else (0.0, 0.0)
        *color, alpha = to_color(layer.tintcolor) or (255, 255, 255, 255)
        style = LayerStyle(
            names=(*outer.names, layer.name),
            kind=layer.class_ or outer.kind,
            offset=(
                outer.offset[0] + (x if layer.offsetx is None else layer.offsetx),
                outer.offset[1] + (y if layer.offsety is None else layer.offsety),
            ),
            parallax=(outer.parallax[0] * layer.parallaxx, outer.parallax[1] * layer.parallaxy),
            tint=tuple(share * part / 255 for share, part in zip(outer.tint, color, strict=True)),
            opacity=outer.opacity * layer.opacity * alpha / 255,
            visible=outer.visible and layer.visible,
            properties=self._properties(layer, outer.properties),
            blend=outer.blend if blend == "normal" else blend,
        )
        if max(map(abs, style.parallax)) > limits.MAX_NUMBER:
            raise FormatError(f"with its groups, its parallax is past {limits.MAX_NUMBER:g}")
        return style

    def _cells(self, layer: TiledLayer, style: LayerStyle, numbering: Numbering) -> CellLayer:
        gids, column, row = read_cells(layer, self._root.infinite, self._budget)
        bands = [gids.ravel()[start : start + _BAND] for start in range(0, gids.size, _BAND)]
        used = np.zeros(1, np.uint32)
        for band in bands:
            band[band & np.uint32(~FLAGS & 0xFFFFFFFF) == 0] = 0
            before, used = used.size, np.union1d(used, _distinct(band))
            self._budget.spend(limits.FRAMES, used.size - before)
        palette = tuple((numbering.find(gid & ~FLAGS), gid & FLAGS) for gid in used[1:].tolist())
        self._budget.spend(limits.FRAMES, sum(len(tile.frames) for tile, _ in palette))
        for band in bands:
            # A table is far quicker than a search, but flipped tiles have numbers in the billions.
            if used[-1] < _BAND:
                band[:] = np.searchsorted(used, np.arange(used[-1] + 1)).astype(np.uint32)[band]
            else:
                band[:] = np.searchsorted(used, band)
        convert, lattice = self._convert, self._convert.lattice
        tiles = tuple(CellTile(convert.tile(it), pose_cell(it, f, lattice)) for it, f in palette)
        numbers = gids.astype(np.min_scalar_type(len(palette)))
        return CellLayer(style, lattice, column, row, numbers, tiles, convert.solidity(style))


def _distinct(numbers: NDArray[np.uint32]) -> NDArray[np.uint32]:
    ordered = np.sort(numbers)
    return ordered.compress(np.append(True, ordered[1:] != ordered[:-1]))


def _read_lattice(root: TiledMap) -> Lattice:
    orientation, width, height = root.orientation, root.tilewidth, root.tileheight
    if orientation == "orthogonal":
        return Lattice(width, height, order=root.renderorder)
    stagger_x = root.staggeraxis == "x"
    side = root.hexsidelength if orientation == "hexagonal" else 0
    if min(width, height) < 2 or side > (width if stagger_x else height):
        raise FormatError(f"its tiles of {width} by {height} pixels are too small for their shape")
    if orientation == "isometric":
        return Lattice(width, height, orientation, left=(root.height - 1) * width / 2)
    # Tiled keeps every corner on a whole pixel, by rounding each slanted edge's extent down.
    return Lattice(
        width - (width - side * stagger_x) % 2,
        height - (height - side * (not stagger_x)) % 2,
        orientation,
        stagger_x=stagger_x,
        stagger_even=root.staggerindex == "even",
        side=side,
    )


def _painted_extent(layers: tuple[Layer, ...]) -> tuple[int, int, int, int] | None:
    """Returns the whole chunks around every tile, which Tiled takes as an infinite map's size."""
    ends = []
    for each in layers:
        if isinstance(each, CellLayer) and each.palette:
            columns, rows = (np.flatnonzero(each.numbers.any(axis))[[0, -1]] for axis in (0, 1))
            ends.append(np.stack([each.column + columns, each.row + rows], axis=1))
    if not ends:
        return None
    first, last = np.min(ends, axis=(0, 1)) // _CHUNK, np.max(ends, axis=(0, 1)) // _CHUNK
    column, row, columns, rows = (np.append(first, last + 1 - first) * _CHUNK).tolist()
    return column, row, columns, rows
