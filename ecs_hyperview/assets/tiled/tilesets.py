"""Tilesets: a sheet cut into a grid, or a collection of images."""

import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress

from ecs_hyperview.assets.maps.limits import MAX_TANGLE
from ecs_hyperview.assets.maps.model import Tile, Tileset, TileSheet, WangSet
from ecs_hyperview.assets.maps.node import Node
from ecs_hyperview.assets.tiled.files import Files
from ecs_hyperview.assets.tiled.model import Art, Object, TileRecord, TileStyle
from ecs_hyperview.assets.tiled.properties import inherit
from ecs_hyperview.errors import BadFileError, HyperViewError
from ecs_hyperview.geometry.lattice import Lattice

_Marked = list[tuple[int, tuple[int, ...]]]
_ALIGNMENTS = {
    "unspecified": None,
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}


class TilesetReader:
    """The tiles of one tileset. A tile of a collection is not decoded until a map uses it."""

    def __init__(self, node: Node, files: Files, read_shape: Callable[[Node], Object]) -> None:
        self.place = 0
        """Among the map's tilesets."""
        self._decodes = True
        self._node = node
        self._files = files
        self._style = _read_style(node)
        self._sheet = files.image(node)
        self._records = _tile_records(node)
        self._shapes = {
            number: tuple(
                map(read_shape, record.child("objectgroup").children("objects", "object"))
            )
            for number, record in self._records.items()
        }
        self._tiles: dict[int, TileRecord] = {}

    def tile(self, number: int) -> TileRecord | None:
        """Returns a tile by its number in this tileset, or `None` if there is no such tile."""
        if number not in self._tiles and (art := self._art(number)) is not None:
            record = self._records.get(number) or self._node.inner({}, "tile")
            frames = map(self._frame, record.children("animation", "frame"))
            shapes = self._shapes.get(number, ())
            if sum(len(each.points) or 4 for each in shapes) > MAX_TANGLE:
                raise record.error(
                    f"its collision shapes are past the limit of {MAX_TANGLE} points; simplify them"
                )
            classes = self._files.properties
            self._tiles[number] = TileRecord(
                id=number,
                kind=record.kind(),
                properties=inherit(
                    self._files.budget, classes.defaults(record.kind()), classes.own(record)
                ),
                art=art,
                frames=tuple(frame for frame in frames if frame[1] > 0),
                shapes=shapes,
                style=self._style,
                tileset=self.place,
            )
        return self._tiles.get(number)

    def finish(self, convert: Callable[[TileRecord], Tile]) -> Tileset:
        """Returns the whole tileset. A faulty tile that the map does not use is left out."""
        self._decodes = False
        for number in self._records:
            with suppress(HyperViewError):
                self.tile(number)
        sheet = None
        with suppress(HyperViewError):
            if self._sheet is not None and (art := self._cut(self._sheet, 0)):
                first = TileRecord(0, "", {}, art, (), (), self._style, self.place)
                columns, rows, spacing = self._layout(self._sheet)
                pitch = art.width + spacing, art.height + spacing
                sheet = TileSheet(convert(first), columns, columns * rows, pitch)
        tiles = tuple(convert(tile) for _, tile in sorted(self._tiles.items()))
        name = str(self._node.fields.get("name") or "")
        return Tileset(name, tiles, sheet, read_wang_sets(self._node, self._records))

    def _frame(self, frame: Node) -> tuple[Art, int]:
        art = self._art(frame.integer("tileid", None))
        if art is None:
            raise frame.wrong("tileid", "a tile of its tileset")
        return art, frame.integer("duration")

    def _art(self, number: int) -> Art | None:
        if self._sheet is not None:
            return self._cut(self._sheet, number)
        record = self._records.get(number)
        image = None if record is None else self._files.image(record, self._decodes)
        if record is None or image is None:
            return None
        x = record.integer("x", high=image.width - 1)
        y = record.integer("y", high=image.height - 1)
        width = record.integer("width", image.width - x, 1, image.width - x)
        height = record.integer("height", image.height - y, 1, image.height - y)
        return Art(image.name, x, y, width, height, image.color_key)

    def _layout(self, sheet: Art) -> tuple[int, int, int]:
        """Returns the sheet's columns and rows, and the spacing between them."""
        # Like Tiled, count the columns in the real image: the stated ones may be missing or stale.
        node = self._node
        margin, spacing = node.integer("margin"), node.integer("spacing")
        columns = (sheet.width - margin + spacing) // (node.integer("tilewidth", None, 1) + spacing)
        rows = (sheet.height - margin + spacing) // (node.integer("tileheight", None, 1) + spacing)
        return columns, rows, spacing

    def _cut(self, sheet: Art, number: int) -> Art | None:
        columns, rows, spacing = self._layout(sheet)
        width, height, margin = map(self._node.integer, ("tilewidth", "tileheight", "margin"))
        if min(columns, rows) < 1 or number >= columns * rows:
            return None
        row, column = divmod(number, columns)
        x, y = margin + column * (width + spacing), margin + row * (height + spacing)
        return Art(sheet.name, x, y, width, height, sheet.color_key)


class Numbering:
    """Which tile each number means in one map or template."""

    def __init__(self, tilesets: Iterable[tuple[int, TilesetReader]] = ()) -> None:
        self._tilesets = dict(tilesets)
        self._firsts = sorted(self._tilesets)

    def find(self, gid: int, user: Node) -> TileRecord:
        """Returns the tile for a number without flags. An unknown one is `user`'s fault."""
        place = bisect_right(self._firsts, gid) - 1
        first = self._firsts[place] if place >= 0 else None
        tile = None if first is None else self._tilesets[first].tile(gid - first)
        if tile is None:
            raise user.error(
                f"it uses tile {gid}, which is in none of the tilesets; erase that tile in Tiled, "
                "or restore the tileset's image"
            )
        return tile


def _read_style(node: Node) -> TileStyle:
    offset, grid = node.child("tileoffset"), node.child("grid")
    width, height = max(grid.integer("width"), 2), max(grid.integer("height"), 2)
    return TileStyle(
        offset=(offset.number("x"), offset.number("y")),
        alignment=_ALIGNMENTS[node.choice("objectalignment", _ALIGNMENTS, "unspecified")],
        fit_grid=node.choice("tilerendersize", ("tile", "grid"), "tile") == "grid",
        keep_aspect=node.text("fillmode") == "preserve-aspect-fit",
        grid=Lattice(
            width, height, grid.choice("orientation", ("orthogonal", "isometric"), "orthogonal")
        ),
    )


def _tile_records(node: Node) -> dict[int, Node]:
    if not isinstance(node.fields.get("tiles"), dict) and "tileproperties" not in node:
        return {each.integer("id", None): each for each in node.children("tiles", "tile")}
    # Before version 1.2, JSON kept three records, each keyed by the tile's number.
    tiles, values, types = map(node.child, ("tiles", "tileproperties", "tilepropertytypes"))
    records = (
        node.inner(
            tiles.child(key).fields
            | {"id": key, "properties": values.fields.get(key)}
            | {"propertytypes": types.fields.get(key)},
            "tile",
        )
        for key in tiles.fields | values.fields
    )
    return {each.integer("id", None): each for each in records}


def read_wang_sets(tileset: Node, records: Mapping[int, Node]) -> tuple[WangSet, ...]:
    """Returns the terrain sets. A map is drawn right without them, so a fault is only a warning."""
    try:
        found = []
        for names, marked in _sets(tileset, records):
            chances = {n: records[n].number("probability", 1) for n, _ in marked if n in records}
            marked.sort(key=lambda pair: (-chances.get(pair[0], 1), pair[0]))
            if marked:
                found.append(WangSet(names, tuple(marked)))
    except BadFileError as error:
        warnings.warn(f"{error}; edits will not match its terrains", stacklevel=1)
        return ()
    return tuple(found)


def _sets(tileset: Node, records: Mapping[int, Node]) -> Iterator[tuple[tuple[str, ...], _Marked]]:
    for node in tileset.children("wangsets", "terrain set"):
        names = tuple(each.text("name") for each in node.children("colors", "terrain"))
        # A set from before version 1.5 has its colours elsewhere, and numbers them another way.
        tiles = node.children("wangtiles", "terrain tile") if names else ()
        marks = [(t.integer("tileid", None), _marks(t, "wangid", 8, 0, len(names))) for t in tiles]
        yield names, marks
    # Before version 1.5 a tile listed the terrains of its corners, row by row and from 0.
    names = tuple(each.text("name") for each in tileset.children("terrains", "terrain"))
    marks = []
    for number, record in records.items():
        if names and "terrain" in record:
            a, b, c, d = (mark + 1 for mark in _marks(record, "terrain", 4, -1, len(names) - 1))
            marks.append((number, (0, b, 0, d, 0, c, 0, a)))
    yield names, marks


def _marks(node: Node, key: str, count: int, low: int, high: int) -> tuple[int, ...]:
    items = node.fields.get(key)
    items = [each or None for each in items.split(",")] if isinstance(items, str) else items
    if not isinstance(items, list) or len(items) != count:
        raise node.wrong(key, f"{count} numbers")
    return tuple(node.inner({key: each}, node.role).integer(key, low, low, high) for each in items)
