"""A level's entities, and the fields that they and the level have."""

import math
import os
from collections.abc import Mapping
from pathlib import Path

from ecs_hyperview.assets.ldtk.entity_tiles import EntityTiles
from ecs_hyperview.assets.ldtk.project import Project
from ecs_hyperview.assets.ldtk.tilesets import TilesetImages
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.model import PlacedObject, Properties, Reference
from ecs_hyperview.assets.maps.node import Node
from ecs_hyperview.assets.maps.pose import UNIT_SQUARE, Point, Pose

_ROUND_CORNERS = 24
_CIRCLE = [
    (0.5 + math.cos(angle) / 2, 0.5 + math.sin(angle) / 2)
    for angle in (math.tau * corner / _ROUND_CORNERS for corner in range(_ROUND_CORNERS))
]
_LARGEST_EXACT_INT = 2**53


class EntityReader:
    def __init__(
        self, project: Project, layers: list[Node], tilesets: TilesetImages, files: MapFiles
    ) -> None:
        self._project, self._tilesets, self._budget = project, tilesets, files.budget
        self._tiles = EntityTiles(files)
        self._definitions = project.definitions("entities", "entity")
        nodes = [each for layer in layers for each in layer.children("entityInstances", "entity")]
        self._budget.spend(limits.OBJECTS, len(nodes))
        self._ids = {node.text("iid", None): number for number, node in enumerate(nodes, 1)}

    def thing(
        self, node: Node, offset: Point, grid: int, solid: Mapping[object, bool]
    ) -> PlacedObject:
        """Returns an entity. `solid` says, by identifier or else by None, whether it is a wall."""
        definition = self._definitions.get(node.integer("defUid", None))
        if definition is None:
            raise node.wrong("defUid", "the uid of an entity")
        name, iid = node.text("__identifier", None), node.text("iid")
        (x, y), pivot = node.integers("px", 2), node.numbers("__pivot", 2)
        width, height = node.integer("width", None), node.integer("height", None)
        x_centre = offset[0] + x + (0.5 - pivot[0]) * width
        pose = Pose(x_centre, offset[1] + y + (0.5 - pivot[1]) * height, width, height)
        tile, overhang = None, None
        drawn = width and height and "__tile" in node
        if drawn and (picture := self._tilesets.region(node.child("__tile"))):
            tile, overhang = self._tiles.fit(name, picture, definition, (width, height), pivot)
        is_round = definition.text("renderMode") == "Ellipse" and tile is None
        fields = self.fields(node, offset, grid)
        usual = solid.get(name, solid.get(None))
        says = fields.get("solid")
        tags = node.fields.get("__tags") or []
        if not (isinstance(tags, list) and all(isinstance(tag, str) for tag in tags)):
            raise node.wrong("__tags", "a list of names")
        return PlacedObject(
            id=self._ids[iid],
            name=name,
            kind=name,
            shape="tile" if tile else "ellipse" if is_round else "rectangle",
            pose=pose,
            points=tuple(pose.map(_CIRCLE if is_round else UNIT_SQUARE)),
            solid=bool(
                width and height and usual is not False and (usual if says is None else says)
            ),
            properties=fields,
            tile=tile,
            opacity=definition.number("tileOpacity", 1, 0, 1) if tile else 1.0,
            iid=iid,
            tags=tuple(tags),
            overhang=overhang,
        )

    def fields(self, owner: Node, offset: Point, grid: int) -> Properties:
        """Returns the fields of an entity or a level. Points are cells of `grid` pixels."""
        found: Properties = {}
        for node in owner.children("fieldInstances", "field"):
            name, kind = node.text("__identifier", None), node.text("__type", None)
            listed, value = kind.startswith("Array<"), node.fields.get("__value")
            items = value or [] if listed else [value]
            if not isinstance(items, list):
                raise node.wrong("__value", "a list")
            self._budget.spend(limits.PROPERTIES, 1 + len(items))
            kind = kind.removeprefix("Array<").removesuffix(">")
            nodes = (node.inner({"__identifier": name, "value": it}, "field") for it in items)
            values = [self._value(each, kind, offset, grid) for each in nodes]
            found[name] = values if listed else values[0]
        return found

    def _value(self, node: Node, kind: str, offset: Point, grid: int) -> object:
        if "value" not in node:
            return None
        match kind:
            case "Int":
                return node.integer("value", None, -_LARGEST_EXACT_INT, _LARGEST_EXACT_INT)
            case "Float":
                return node.number("value", None, -math.inf, math.inf)
            case "Bool":
                return node.flag("value")
            case "Color":
                return node.color("value")
            case "FilePath":
                name = node.text("value").replace("\\", "/")
                return Path(os.path.normpath(node.file.parent / name)) if name else None
            case "Point":
                x, y = (node.child("value").number(key, None) + 0.5 for key in ("cx", "cy"))
                return offset[0] + x * grid, offset[1] + y * grid
            case "Tile":
                return self._tilesets.region(node.child("value"))
            case "EntityRef":
                iid = node.child("value").text("entityIid", None)
                if iid in self._ids:
                    return Reference(self._ids[iid])
                level = self._project.name_of(node.child("value").text("levelIid"))
                return None if level is None else {"level": level, "iid": iid}
        return node.text("value")
