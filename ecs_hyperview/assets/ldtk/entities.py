"""A level's entities, and the fields that they and the level have."""

import math
from collections.abc import Iterable, Mapping

from ecs_hyperview import math as hvmath
from ecs_hyperview.assets.ldtk.entity_tiles import EntityTiles
from ecs_hyperview.assets.ldtk.project import Project
from ecs_hyperview.assets.ldtk.schema import (
    LdtkEntity,
    LdtkField,
    LdtkLayer,
    LdtkPoint,
    LdtkRect,
    LdtkReference,
)
from ecs_hyperview.assets.ldtk.tilesets import TilesetImages
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.model import PlacedObject, Properties, Reference
from ecs_hyperview.assets.maps.pose import UNIT_SQUARE, Point, Pose
from ecs_hyperview.assets.maps.values import HexColor, to_color, to_path
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.assets.schema import checked

_ROUND_CORNERS = 24
_CIRCLE = [
    (0.5 + hvmath.cos(angle) / 2, 0.5 + hvmath.sin(angle) / 2)
    for angle in (math.tau * corner / _ROUND_CORNERS for corner in range(_ROUND_CORNERS))
]
_SCALARS: dict[str, type] = {"Int": int, "Float": float, "Bool": bool}


class EntityReader:
    def __init__(
        self, project: Project, layers: list[LdtkLayer], tilesets: TilesetImages, files: MapFiles
    ) -> None:
        self._project, self._tilesets, self._budget = project, tilesets, files.budget
        self._tiles = EntityTiles(files)
        self._definitions = {each.uid: each for each in project.root.defs.entities}
        iids = [each.iid for layer in layers for each in layer.entity_instances]
        self._budget.spend(limits.OBJECTS, len(iids))
        self._ids = {iid: number for number, iid in enumerate(iids, 1)}

    def thing(
        self, entity: LdtkEntity, offset: Point, grid: int, solid: Mapping[object, bool]
    ) -> PlacedObject:
        """Returns an entity. `solid` says, by identifier or else by None, whether it is a wall."""
        name, iid, (x, y), pivot = entity.identifier, entity.iid, entity.px, entity.pivot
        if (definition := self._definitions.get(entity.def_uid)) is None:
            raise FormatError(f"entity {name!r:.60} is of a kind that the project does not define")
        width, height = entity.width, entity.height
        x_centre = offset[0] + x + (0.5 - pivot[0]) * width
        pose = Pose(x_centre, offset[1] + y + (0.5 - pivot[1]) * height, width, height)
        tile, overhang = None, None
        if width and height and entity.tile and (picture := self._tilesets.region(entity.tile)):
            tile, overhang = self._tiles.fit(name, picture, definition, (width, height), pivot)
        is_round = definition.render_mode == "Ellipse" and tile is None
        fields = self.fields(entity.field_instances, offset, grid)
        usual = solid.get(name, solid.get(None))
        says = fields.get("solid")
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
            opacity=definition.tile_opacity if tile else 1.0,
            iid=iid,
            tags=entity.tags,
            overhang=overhang,
        )

    def fields(self, records: Iterable[LdtkField], offset: Point, grid: int) -> Properties:
        """Returns the fields of an entity or a level. Points are cells of `grid` pixels."""
        found: Properties = {}
        for each in records:
            what, listed = f"field {each.identifier!r:.60}", each.type.startswith("Array<")
            items = checked(each.value or [], list, what) if listed else [each.value]
            self._budget.spend(limits.PROPERTIES, 1 + len(items))
            kind = each.type.removeprefix("Array<").removesuffix(">")
            values = [self._value(item, kind, what, offset, grid) for item in items]
            found[each.identifier] = values if listed else values[0]
        return found

    def _value(self, value: object, kind: str, what: str, offset: Point, grid: int) -> object:
        if value is None:
            return None
        match kind:
            case "Color":
                return to_color(checked(value, HexColor, what))
            case "FilePath":
                return to_path(checked(value, str, what), self._project.file)
            case "Point":
                cell = checked(value, LdtkPoint, what)
                return offset[0] + (cell.cx + 0.5) * grid, offset[1] + (cell.cy + 0.5) * grid
            case "Tile":
                return self._tilesets.region(checked(value, LdtkRect, what))
            case "EntityRef":
                target = checked(value, LdtkReference, what)
                if target.entity_iid in self._ids:
                    return Reference(self._ids[target.entity_iid])
                level = self._project.name_of(target.level_iid)
                return None if level is None else {"level": level, "iid": target.entity_iid}
        return checked(value, _SCALARS.get(kind, str), what)
