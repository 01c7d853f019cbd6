"""A level's entities, and the fields that they and the level have."""

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ecs_hyperview.components.picture import Region
from ecs_hyperview.maps import limits
from ecs_hyperview.maps.ldtk.project import Project
from ecs_hyperview.maps.ldtk.tilesets import TilesetImages
from ecs_hyperview.maps.model import Reference, Thing
from ecs_hyperview.maps.node import Node
from ecs_hyperview.maps.pose import UNIT_SQUARE, Point, Pose
from ecs_hyperview.maps.tileset import Properties, Tile, TileLook

_ROUND_CORNERS = 24
_CIRCLE = [
    (0.5 + math.cos(angle) / 2, 0.5 + math.sin(angle) / 2)
    for angle in (math.tau * corner / _ROUND_CORNERS for corner in range(_ROUND_CORNERS))
]
_LARGEST_EXACT_INT = 2**53
_LARGEST_MARGIN = 2048
"""Pixels. A picture that would need more to keep its shape in its box is stretched."""


class EntityReader:
    def __init__(
        self, project: Project, layers: list[Node], tilesets: TilesetImages, budget: limits.Budget
    ) -> None:
        self._project, self._tilesets, self._budget = project, tilesets, budget
        self._definitions = project.definitions("entities", "entity")
        nodes = [each for layer in layers for each in layer.children("entityInstances", "entity")]
        budget.spend(limits.OBJECTS, len(nodes))
        self._ids = {node.text("iid", None): number for number, node in enumerate(nodes, 1)}

    def thing(self, node: Node, offset: Point, grid: int, solid: Mapping[object, bool]) -> Thing:
        """Returns an entity. `solid` says, by identifier or else by None, whether it is a wall."""
        definition = self._definitions.get(node.integer("defUid", None))
        if definition is None:
            raise node.wrong("defUid", "the uid of an entity")
        name, iid = node.text("__identifier", None), node.text("iid")
        (x, y), pivot = node.integers("px", 2), node.numbers("__pivot", 2)
        width, height = node.integer("width", None), node.integer("height", None)
        x_centre = offset[0] + x + (0.5 - pivot[0]) * width
        pose = Pose(x_centre, offset[1] + y + (0.5 - pivot[1]) * height, width, height)
        tile = self._tile(node, definition, pose, pivot) if width and height else None
        is_round = definition.text("renderMode") == "Ellipse" and tile is None
        fields = self.fields(node, offset, grid)
        usual = solid.get(name, solid.get(None))
        says = fields.get("solid")
        tags = node.fields.get("__tags") or []
        if not (isinstance(tags, list) and all(isinstance(tag, str) for tag in tags)):
            raise node.wrong("__tags", "a list of names")
        return Thing(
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

    def _tile(self, node: Node, definition: Node, pose: Pose, pivot: list[float]) -> Tile | None:
        if "__tile" not in node or (picture := self._tilesets.region(node.child("__tile"))) is None:
            return None
        picture = _fitted(picture, definition.text("tileRenderMode"), pose, pivot)
        width, height = _size(picture)
        return Tile(
            id=0,
            kind=node.text("__identifier"),
            properties={},
            tileset=-1,
            look=TileLook((picture,)),
            size=(width, height),
            pose=Pose(width / 2, height / 2, width, height),
        )


def _size(picture: Region) -> tuple[int, int]:
    left, top, right, bottom = picture.margins
    return left + (picture.width or 0) + right, top + (picture.height or 0) + bottom


def _fitted(picture: Region, mode: str, box: Pose, pivot: list[float]) -> Region:
    """Crops or pads a picture, so that stretching it over the box shows it as the mode says."""
    width, height = _size(picture)
    fits = box.width / width, box.height / height
    scales = {"FitInside": min(fits), "Cover": max(fits), "FullSizeCropped": 1.0}
    scale = (scales | {"FullSizeUncropped": min(*fits, 1.0)}).get(mode)
    if scale is None or any(picture.margins):
        return picture
    shown = max(round(box.width / scale), 1), max(round(box.height / scale), 1)
    spare = max(shown[0] - width, 0), max(shown[1] - height, 0)
    if max(spare) > _LARGEST_MARGIN:
        return picture
    left, top = (round(room * min(max(at, 0), 1)) for room, at in zip(spare, pivot, strict=True))
    margins = left, top, spare[0] - left, spare[1] - top
    return replace(
        picture, width=min(width, shown[0]), height=min(height, shown[1]), margins=margins
    )
