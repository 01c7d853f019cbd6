"""Reads a map, with the tilesets and templates that it names."""

import warnings
from collections.abc import Iterator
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
from ecs_hyperview.assets.maps.node import Node, quote
from ecs_hyperview.assets.tiled.cells import read_cells
from ecs_hyperview.assets.tiled.convert import Converter
from ecs_hyperview.assets.tiled.files import Files
from ecs_hyperview.assets.tiled.model import FLAGS, Object
from ecs_hyperview.assets.tiled.objects import read_object
from ecs_hyperview.assets.tiled.placement import pose_cell
from ecs_hyperview.assets.tiled.properties import inherit
from ecs_hyperview.assets.tiled.tilesets import Numbering, TilesetReader
from ecs_hyperview.components.material import BLENDS
from ecs_hyperview.geometry.lattice import ORDERS, ORIENTATIONS, Lattice

_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer", "group")
_BUILT_INTO_TILED = (":/", "qrc:")
"""How the path of a tileset starts if it is part of the editor, as the automapping rules are."""
_CHUNK = 16
"""Cells along a side of the squares by which an infinite map grows."""
_BAND = 1 << 20
"""Cells to renumber at a time, which bounds the working memory."""


def read_tiled(
    file: Path, assets: Assets, solid: list[str] | None, z: float
) -> tuple[Plan, tuple[Path, ...]]:
    """Returns the map in a TMX or JSON file, and the other files that it was read from."""
    files = Files(assets, limits.Budget(str(file)), file)
    with files.open(file, "map") as node:
        plan = _Reader(
            node, files, Converter(file, files.properties, _read_lattice(node), solid, z)
        ).read()
    for name in solid or ():
        require_layer(str(file), [layer.style for layer in plan.layers], name)
    return plan, files.found


class _Reader:
    def __init__(self, root: Node, files: Files, convert: Converter) -> None:
        self._root, self._files, self._budget, self._convert = root, files, files.budget, convert
        self._infinite = root.flag("infinite")
        self._tilesets: dict[Path, TilesetReader] = {}
        self._readers: list[TilesetReader] = []
        self._templates: dict[Path, Object] = {}

    def read(self) -> Plan:
        node = self._root
        layers = tuple(self._layers(node, LayerStyle(), self._numbering(node)))
        if self._infinite:
            stated = 0, 0, node.integer("width") or 1, node.integer("height") or 1
            extent = _painted_extent(layers) or stated
        else:
            extent = 0, 0, node.integer("width", None, 1), node.integer("height", None, 1)
        limits.Budget(str(node.file)).spend(limits.CELLS, extent[2] * extent[3])
        color = node.color("backgroundcolor")
        return Plan(
            name=node.file.name,
            lattice=self._convert.lattice,
            extent=extent,
            layers=layers,
            tilesets=tuple(reader.finish(self._convert.tile) for reader in self._readers),
            background=color[:3] if color else None,
            parallax_origin=(node.number("parallaxoriginx"), node.number("parallaxoriginy")),
            properties=self._properties(node, {}),
        )

    def _properties(self, node: Node, outer: Properties) -> Properties:
        classes = self._files.properties
        return inherit(self._budget, outer, classes.defaults(node.text("class")), classes.own(node))

    def _numbering(self, owner: Node) -> Numbering:
        single = [owner.child("tileset")] if "tileset" in owner else []
        return Numbering(
            (entry.integer("firstgid", None, 1), self._tileset(entry))
            for entry in [*single, *owner.children("tilesets", "tileset")]
            if not entry.text("source").startswith(_BUILT_INTO_TILED)
        )

    def _tileset(self, node: Node) -> TilesetReader:
        if "source" not in node:
            # Its shapes are read first, since their templates may bring in other tilesets.
            reader = TilesetReader(node, self._files, lambda it: self._object(it, Numbering()))
            reader.place = len(self._readers)
            self._readers.append(reader)
            return reader
        file = self._files.find(node, "source", node.role)
        if file not in self._tilesets:
            with self._files.open(file, "tileset") as root:
                self._tilesets[file] = self._tileset(root)
        return self._tilesets[file]

    def _object(self, node: Node, numbering: Numbering) -> Object:
        base = Object()
        if node.text("template"):
            file = self._files.find(node, "template", "template")
            if file not in self._templates:
                with self._files.open(file, "template") as root:
                    if "object" not in root:
                        raise root.wrong("object", "the template's object")
                    self._templates[file] = self._object(
                        root.child("object"), self._numbering(root)
                    )
            base = self._templates[file]
        return read_object(node, base, numbering.find, self._files)

    def _layers(self, owner: Node, outer: LayerStyle, numbering: Numbering) -> Iterator[Layer]:
        for node in owner.children("layers", "layer"):
            self._budget.spend(limits.LAYERS, 1)
            kind = node.choice("type", _LAYER_TYPES, None)
            style = self._convert.depth(self._style(node, outer, kind))
            if kind == "group":
                yield from self._layers(node, style, numbering)
            elif kind == "tilelayer":
                yield self._cells(node, style, numbering)
            elif kind == "imagelayer":
                art, repeats = self._files.image(node), (node.flag("repeatx"), node.flag("repeaty"))
                yield Backdrop(style, art.picture() if art else None, *repeats)
            else:
                records = list(node.children("objects", "object"))
                self._budget.spend(limits.OBJECTS, len(records))
                found = [self._object(each, numbering) for each in records]
                if node.choice("draworder", ("topdown", "index"), "topdown") == "topdown":
                    found.sort(key=lambda each: each.y)
                yield self._convert.objects(style, found)

    def _style(self, node: Node, outer: LayerStyle, kind: str) -> LayerStyle:
        if (blend := node.text("mode", "normal")) not in BLENDS:
            problem, blend = f"blend mode {quote(blend)} is drawn as normal", "normal"
            warnings.warn(str(node.error(problem)), stacklevel=1)
        # Before version 0.15 an image layer kept its offset in x and y.
        x, y = (node.number("x"), node.number("y")) if kind == "imagelayer" else (0.0, 0.0)
        *color, alpha = node.color("tintcolor") or (255, 255, 255, 255)
        style = LayerStyle(
            names=(*outer.names, node.text("name")),
            kind=node.text("class") or outer.kind,
            offset=(
                outer.offset[0] + node.number("offsetx", x),
                outer.offset[1] + node.number("offsety", y),
            ),
            parallax=(
                outer.parallax[0] * node.number("parallaxx", 1),
                outer.parallax[1] * node.number("parallaxy", 1),
            ),
            tint=tuple(share * part / 255 for share, part in zip(outer.tint, color, strict=True)),
            opacity=outer.opacity * node.number("opacity", 1, 0, 1) * alpha / 255,
            visible=outer.visible and node.flag("visible", True),
            properties=self._properties(node, outer.properties),
            blend=outer.blend if blend == "normal" else blend,
        )
        if max(map(abs, style.parallax)) > limits.MAX_NUMBER:
            raise node.error(f"with its groups, its parallax is past {limits.MAX_NUMBER:g}")
        return style

    def _cells(self, node: Node, style: LayerStyle, numbering: Numbering) -> CellLayer:
        gids, column, row = read_cells(node, self._infinite, self._budget)
        bands = [gids.ravel()[start : start + _BAND] for start in range(0, gids.size, _BAND)]
        used = np.zeros(1, np.uint32)
        for band in bands:
            band[band & np.uint32(~FLAGS & 0xFFFFFFFF) == 0] = 0
            before, used = used.size, np.union1d(used, _distinct(band))
            self._budget.spend(limits.FRAMES, used.size - before)
        palette = tuple(
            (numbering.find(gid & ~FLAGS, node), gid & FLAGS) for gid in used[1:].tolist()
        )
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


def _read_lattice(node: Node) -> Lattice:
    orientation = node.choice("orientation", ORIENTATIONS, None)
    least = 1 if orientation == "orthogonal" else 2
    width = node.integer("tilewidth", None, least)
    height = node.integer("tileheight", None, least)
    if orientation == "orthogonal":
        return Lattice(width, height, order=node.choice("renderorder", ORDERS, "right-down"))
    if orientation == "isometric":
        return Lattice(width, height, orientation, left=(node.integer("height") - 1) * width / 2)
    stagger_x = node.choice("staggeraxis", ("x", "y"), "y") == "x"
    side = node.integer("hexsidelength", high=width if stagger_x else height)
    side = side if orientation == "hexagonal" else 0
    # Tiled keeps every corner on a whole pixel, by rounding each slanted edge's extent down.
    return Lattice(
        width - (width - side * stagger_x) % 2,
        height - (height - side * (not stagger_x)) % 2,
        orientation,
        stagger_x=stagger_x,
        stagger_even=node.choice("staggerindex", ("odd", "even"), "odd") == "even",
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
