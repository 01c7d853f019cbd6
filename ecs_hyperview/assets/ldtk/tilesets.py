"""A project's tilesets. A picture is read only if the level uses it."""

from collections.abc import Mapping

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.model import Properties, Tile, TileLook, Tileset, TileSheet
from ecs_hyperview.assets.maps.node import Node
from ecs_hyperview.assets.maps.pose import Pose
from ecs_hyperview.components.picture import Region


class TilesetImage:
    """One tileset that has a picture."""

    def __init__(self, node: Node, place: int, files: MapFiles) -> None:
        self.side = node.integer("tileGridSize", None, 1)
        self._node, self._place = node, place
        self._name = files.image_name(node, "relPath")
        self._size = files.image_size(self._name)
        self._padding, self._pitch = node.integer("padding"), self.side + node.integer("spacing")
        self._columns = max(node.integer("__cWid"), 1)
        self._tiles: dict[tuple[int, int, int], Tile] = {}
        self._tags: dict[int, list[str]] = {}
        for tag in node.children("enumTags", "tag"):
            numbers = tag.integers("tileIds")
            files.budget.spend(limits.PROPERTIES, len(numbers))
            for number in numbers:
                self._tags.setdefault(number, []).append(tag.text("enumValueId", None))
        notes = node.children("customData", "custom data")
        self._data = {each.integer("tileId", None): each.text("data") for each in notes}

    def region(self, user: Node, x: int, y: int, width: int, height: int) -> Region:
        """Returns a part of the picture. LDtk lets the last tiles hang over its edge."""
        if not (0 <= x < self._size[0] and 0 <= y < self._size[1]):
            raise user.error(
                f"it uses a tile at {(x, y)}, outside the {self._size[0]} by {self._size[1]} "
                f"pixels of {self._name!r}; restore that image"
            )
        inside = min(width, self._size[0] - x), min(height, self._size[1] - y)
        margins = 0, 0, width - inside[0], height - inside[1]
        if max(margins) >= self.side or self.side > 2 * max(self._size):
            raise user.error(f"its tile at {(x, y)} is larger than {self._name!r}")
        return Region(self._name, x, y, *inside, margins=margins)

    def tile(self, user: Node, number: int, x: int, y: int) -> Tile:
        """Returns the tile with an id, whose picture is at `x, y`."""
        if (number, x, y) not in self._tiles:
            self._tiles[number, x, y] = self._cut(user, number, x, y, self._notes(number))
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
                self.tile(self._node, number, x, y)
        sheet = None
        if rows > 0 and columns == self._columns:
            first = self._cut(self._node, 0, self._padding, self._padding, {})
            sheet = TileSheet(first, columns, columns * rows, (self._pitch, self._pitch))
        listed = tuple(tile for _, tile in sorted(self._tiles.items()))
        return Tileset(self._node.text("identifier"), listed, sheet)

    def _notes(self, number: int) -> Properties:
        notes: Properties = {"tags": self._tags[number]} if number in self._tags else {}
        return notes | ({"data": self._data[number]} if number in self._data else {})

    def _cut(self, user: Node, number: int, x: int, y: int, notes: Properties) -> Tile:
        side = self.side
        return Tile(
            id=number,
            kind=notes.get("tags", [""])[0],
            properties=notes,
            tileset=self._place,
            look=TileLook((self.region(user, x, y, side, side),)),
            size=(side, side),
            pose=Pose(side / 2, side / 2, side, side),
        )


class TilesetImages:
    """The tilesets that have been asked for, which take the places from `first` on."""

    def __init__(self, definitions: Mapping[int, Node], first: int, files: MapFiles) -> None:
        self.used: dict[int, TilesetImage] = {}
        self._definitions, self._first, self._files = definitions, first, files

    def get(self, user: Node, key: str) -> TilesetImage | None:
        """Returns the tileset that a field names. The editor's own icons come with no picture."""
        uid = user.integer(key, None)
        if uid not in self._definitions:
            raise user.wrong(key, "the uid of a tileset")
        if uid not in self.used and (node := self._definitions[uid]).text("relPath"):
            self.used[uid] = TilesetImage(node, self._first + len(self.used), self._files)
        return self.used.get(uid)

    def region(self, rect: Node) -> Region | None:
        """Returns the picture of a tileset rectangle."""
        if (tileset := self.get(rect, "tilesetUid")) is None:
            return None
        size = rect.integer("w", None, 1), rect.integer("h", None, 1)
        return tileset.region(rect, rect.integer("x"), rect.integer("y"), *size)
