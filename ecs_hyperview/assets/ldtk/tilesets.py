"""A project's tilesets. A picture is read only if the level uses it."""

from ecs_hyperview.assets.ldtk.project import Project
from ecs_hyperview.assets.ldtk.schema import (
    LdtkRect,
    LdtkTilesetDef,
)
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.model import Properties, Tile, TileLook, Tileset, TileSheet
from ecs_hyperview.assets.maps.pose import Pose
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.components.picture import Region


class TilesetImage:
    """One tileset that has a picture."""

    def __init__(self, record: LdtkTilesetDef, place: int, name: str, files: MapFiles) -> None:
        self.side = record.tile_grid_size
        self._identifier, self._place = record.identifier or "", place
        self._name, self._size = name, files.image_size(name)
        self._padding, self._pitch = record.padding, self.side + record.spacing
        self._columns = max(record.columns, 1)
        self._tiles: dict[tuple[int, int, int], Tile] = {}
        self._tags: dict[int, list[str]] = {}
        for tag in record.enum_tags:
            files.budget.spend(limits.PROPERTIES, len(tag.tile_ids))
            for number in tag.tile_ids:
                self._tags.setdefault(number, []).append(tag.enum_value_id)
        self._data = {each.tile_id: each.data for each in record.custom_data}

    def region(self, x: int, y: int, width: int, height: int) -> Region:
        """Returns a part of the picture. LDtk lets the last tiles hang over its edge."""
        if not (0 <= x < self._size[0] and 0 <= y < self._size[1]):
            raise FormatError(
                f"it uses a tile at {(x, y)}, outside the {self._size[0]} by {self._size[1]} "
                f"pixels of {self._name!r}; restore that image"
            )
        inside = min(width, self._size[0] - x), min(height, self._size[1] - y)
        margins = 0, 0, width - inside[0], height - inside[1]
        if max(margins) >= self.side or self.side > 2 * max(self._size):
            raise FormatError(f"its tile at {(x, y)} is larger than {self._name!r}")
        return Region(self._name, x, y, *inside, margins=margins)

    def tile(self, number: int, x: int, y: int) -> Tile:
        """Returns the tile with an id, whose picture is at `x, y`."""
        if (number, x, y) not in self._tiles:
            self._tiles[number, x, y] = self._cut(number, x, y, self._notes(number))
        return self._tiles[number, x, y]

    def finish(self) -> Tileset:
        """Returns the whole tileset, with the tiles that the level does not use."""
        columns, rows = (
            (size - self._padding - self.side) // self._pitch + 1 for size in self._size
        )
        for number in sorted(self._tags.keys() | self._data.keys()):
            row, column = divmod(number, self._columns)
            if column < columns and 0 <= row < rows:
                x, y = (self._padding + each * self._pitch for each in (column, row))
                self.tile(number, x, y)
        sheet = None
        if rows > 0 and columns == self._columns:
            first = self._cut(0, self._padding, self._padding, {})
            sheet = TileSheet(first, columns, columns * rows, (self._pitch, self._pitch))
        listed = tuple(tile for _, tile in sorted(self._tiles.items()))
        return Tileset(self._identifier, listed, sheet)

    def _notes(self, number: int) -> Properties:
        notes: Properties = {"tags": self._tags[number]} if number in self._tags else {}
        return notes | ({"data": self._data[number]} if number in self._data else {})

    def _cut(self, number: int, x: int, y: int, notes: Properties) -> Tile:
        side = self.side
        return Tile(
            id=number,
            kind=notes.get("tags", [""])[0],
            properties=notes,
            tileset=self._place,
            look=TileLook((self.region(x, y, side, side),)),
            size=(side, side),
            pose=Pose(side / 2, side / 2, side, side),
        )


class TilesetImages:
    """The tilesets that have been asked for, which take the places from `first` on."""

    def __init__(self, project: Project, first: int, files: MapFiles) -> None:
        self.used: dict[int, TilesetImage] = {}
        self._definitions = {each.uid: each for each in project.root.defs.tilesets}
        self._file, self._first, self._files = project.file, first, files

    def get(self, uid: int) -> TilesetImage | None:
        """Returns a tileset. The editor's own icons come with no picture."""
        if (record := self._definitions.get(uid)) is None:
            raise FormatError(f"it uses tileset {uid}, which the project does not define")
        if uid not in self.used and record.rel_path:
            name = self._files.image_name(record.rel_path, self._file)
            self.used[uid] = TilesetImage(record, self._first + len(self.used), name, self._files)
        return self.used.get(uid)

    def region(self, rect: LdtkRect) -> Region | None:
        """Returns the picture of a tileset rectangle."""
        tileset = self.get(rect.tileset_uid)
        return tileset.region(rect.x, rect.y, rect.w, rect.h) if tileset else None
