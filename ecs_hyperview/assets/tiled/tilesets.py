"""Tilesets: a sheet cut into a grid, or a collection of images."""

import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ecs_hyperview.assets.maps.limits import MAX_TANGLE
from ecs_hyperview.assets.maps.model import Tile, Tileset, TileSheet, WangSet
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.schema import checked
from ecs_hyperview.assets.tiled.files import TiledFiles
from ecs_hyperview.assets.tiled.model import Art, Object, TileRecord, TileStyle
from ecs_hyperview.assets.tiled.properties import inherit
from ecs_hyperview.assets.tiled.schema import (
    TiledFrame,
    TiledObject,
    TiledRecord,
    TiledTile,
    TiledTileset,
    TiledWangSet,
)
from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.geometry.lattice import Lattice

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

    def __init__(
        self,
        tileset: TiledTileset,
        file: Path,
        files: TiledFiles,
        read_shape: Callable[[TiledObject], Object],
    ) -> None:
        self.place = 0
        """Among the map's tilesets."""
        self._decodes = True
        self._tileset, self._file, self._files = tileset, file, files
        self._label = f"{file}: tileset {tileset.name!r:.60}"
        with reading(self._label):
            self._style = _read_style(tileset)
            self._sheet = files.image(tileset, file)
            self._records = _tile_records(tileset)
            self._shapes = {
                number: tuple(map(read_shape, record.objectgroup.objects))
                for number, record in self._records.items()
                if record.objectgroup
            }
            if self._sheet and not (tileset.tilewidth and tileset.tileheight):
                raise FormatError("its tilewidth and tileheight must be 1 or more")
        self._tiles: dict[int, TileRecord] = {}

    def tile(self, number: int) -> TileRecord | None:
        """Returns a tile by its number in this tileset, or `None` if there is no such tile."""
        if number not in self._tiles:
            with reading(f"{self._label}, tile {number}"):
                if (art := self._art(number)) is not None:
                    self._tiles[number] = self._read(number, art)
        return self._tiles.get(number)

    def finish(self, convert: Callable[[TileRecord], Tile]) -> Tileset:
        """Returns the whole tileset. A faulty tile that the map does not use is left out."""
        self._decodes = False
        for number in self._records:
            with suppress(HyperViewError):
                self.tile(number)
        sheet = None
        if self._sheet is not None and (art := self._cut(self._sheet, 0)):
            first = TileRecord(0, "", {}, art, (), (), self._style, self.place)
            (columns, rows), spacing = self._layout(self._sheet), self._tileset.spacing
            pitch = art.width + spacing, art.height + spacing
            sheet = TileSheet(convert(first), columns, columns * rows, pitch)
        tiles = tuple(convert(tile) for _, tile in sorted(self._tiles.items()))
        try:
            terrains = tuple(_wang_sets(self._tileset, self._records))
        except FormatError as error:
            terrains = ()
            warnings.warn(
                f"{self._label}: {error}; edits will not match its terrains", stacklevel=1
            )
        return Tileset(self._tileset.name, tiles, sheet, terrains)

    def _read(self, number: int, art: Art) -> TileRecord:
        record, shapes = self._records.get(number) or TiledTile(id=0), self._shapes.get(number, ())
        if sum(len(each.points) or 4 for each in shapes) > MAX_TANGLE:
            raise FormatError(
                f"its collision shapes are past the limit of {MAX_TANGLE} points; simplify them"
            )
        classes, kind = self._files.properties, record.class_ or record.type
        own = inherit(self._files.budget, classes.defaults(kind), classes.own(record, self._file))
        frames = tuple(frame for frame in map(self._frame, record.animation) if frame[1] > 0)
        return TileRecord(number, kind, own, art, frames, shapes, self._style, self.place)

    def _frame(self, frame: TiledFrame) -> tuple[Art, int]:
        if (art := self._art(frame.tileid)) is None:
            raise FormatError(f"its animation shows tile {frame.tileid}, which the tileset lacks")
        return art, frame.duration

    def _art(self, number: int) -> Art | None:
        if self._sheet is not None:
            return self._cut(self._sheet, number)
        record = self._records.get(number)
        if not record or not (image := self._files.image(record, self._file, self._decodes)):
            return None
        across, down = image.width - record.x, image.height - record.y
        width, height = record.width or across, record.height or down
        if not (0 < width <= across and 0 < height <= down):
            raise FormatError(f"its rectangle lies outside {image.name!r}")
        return Art(image.name, record.x, record.y, width, height, image.color_key)

    def _layout(self, sheet: Art) -> tuple[int, int]:
        """Returns the sheet's columns and rows."""
        # Like Tiled, count the columns in the real image: the stated ones may be missing or stale.
        margin, spacing = self._tileset.margin, self._tileset.spacing
        columns = (sheet.width - margin + spacing) // (self._tileset.tilewidth + spacing)
        return columns, (sheet.height - margin + spacing) // (self._tileset.tileheight + spacing)

    def _cut(self, sheet: Art, number: int) -> Art | None:
        columns, rows = self._layout(sheet)
        width, height = self._tileset.tilewidth, self._tileset.tileheight
        margin, spacing = self._tileset.margin, self._tileset.spacing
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

    def find(self, gid: int) -> TileRecord:
        """Returns the tile for a number without flags."""
        place = bisect_right(self._firsts, gid) - 1
        first = self._firsts[place] if place >= 0 else None
        tile = None if first is None else self._tilesets[first].tile(gid - first)
        if tile is None:
            raise FormatError(
                f"it uses tile {gid}, which is in none of the tilesets; erase that tile in Tiled, "
                "or restore the tileset's image"
            )
        return tile


def _read_style(tileset: TiledTileset) -> TileStyle:
    offset, grid = tileset.tileoffset, tileset.grid
    if tileset.objectalignment not in _ALIGNMENTS:
        raise FormatError(f"its objectalignment, {tileset.objectalignment!r:.60}, is unknown")
    return TileStyle(
        offset=(offset.x, offset.y),
        alignment=_ALIGNMENTS[tileset.objectalignment],
        fit_grid=tileset.tilerendersize == "grid",
        keep_aspect=tileset.fillmode == "preserve-aspect-fit",
        grid=Lattice(max(grid.width, 2), max(grid.height, 2), grid.orientation),
    )


def _tile_records(tileset: TiledTileset) -> dict[int, TiledTile]:
    tiles, values, types = tileset.tiles, tileset.tileproperties, tileset.tilepropertytypes
    if isinstance(tiles, dict) or values:
        old = tiles if isinstance(tiles, dict) else {}
        listed = [
            old.get(key, {})
            | {"id": key, "properties": values.get(key, ()), "propertytypes": types.get(key)}
            for key in old | values
        ]
        tiles = checked(listed, tuple[TiledTile, ...], "tiles")
    return {each.id: each for each in tiles}


def _wang_sets(tileset: TiledTileset, records: Mapping[int, TiledTile]) -> Iterator[WangSet]:
    sets = [
        (it.colors, [(t.tileid, _marks(t.wangid, 8, 0, len(it.colors))) for t in it.wangtiles])
        if it.colors
        else _old_wang_set(it)
        for it in checked(tileset.wangsets, list[TiledWangSet], "wangsets")
    ]
    # Before version 1.5 a tile listed the terrains of its corners, row by row and from 0.
    sets.append((tileset.terrains, []))
    for number, record in records.items():
        if tileset.terrains and record.terrain is not None:
            a, b, c, d = _marks(record.terrain, 4, -1, len(tileset.terrains))
            sets[-1][1].append((number, (0, b, 0, d, 0, c, 0, a)))
    chances = {number: record.probability for number, record in records.items()}
    for colors, marked in sets:
        if marked:
            marked.sort(key=lambda pair: (-chances.get(pair[0], 1), pair[0]))
            yield WangSet(tuple(each.name for each in colors), tuple(marked))


def _old_wang_set(
    old: TiledWangSet,
) -> tuple[tuple[TiledRecord, ...], list[tuple[int, tuple[int, ...]]]]:
    """From before version 1.5. Its corners' colours are numbered after those of its sides."""
    sides, colors, marked = len(old.edgecolors), old.edgecolors + old.cornercolors, []
    for tile in old.wangtiles if colors else ():
        if not (tile.hflip or tile.vflip or tile.dflip):
            ids = tile.wangid
            if isinstance(ids, str):  # A hexadecimal digit for each mark, the first at the right.
                ids = list(map("0123456789abcdef".find, ids.removeprefix("0x").zfill(8)[::-1]))
            marks = list(_marks(ids, 8, 0, len(colors)))
            marks[1::2] = [mark and sides + mark for mark in marks[1::2]]
            marked.append((tile.tileid, _marks(marks, 8, 0, len(colors))))
    return colors, marked


def _marks(value: Any, count: int, blank: int, terrains: int) -> tuple[int, ...]:
    """Returns a tile's terrains, numbered from 1. `blank` is the file's number for none."""
    value = [each or blank for each in value.split(",")] if isinstance(value, str) else value
    marks = tuple(each - blank for each in checked(value, list[int], "a tile's terrains"))
    if len(marks) != count or not all(0 <= mark <= terrains for mark in marks):
        raise FormatError(f"a tile's terrains are {value!r:.60}, not {count} of its set")
    return marks
