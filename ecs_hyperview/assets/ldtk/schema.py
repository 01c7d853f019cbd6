"""What we read of LDtk's JSON format."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

from ecs_hyperview.assets.maps.values import HexColor
from ecs_hyperview.assets.schema import Count, Fraction, Integer, Number, Size

_Parallax: TypeAlias = Annotated[float, Meta(ge=-1, le=1)]


class LdtkRecord(Struct, rename="camel"):
    """Its fields are in camel case in the file."""


class LdtkRect(LdtkRecord):
    tileset_uid: Count
    w: Size
    h: Size
    x: Count = 0
    y: Count = 0


class LdtkPoint(LdtkRecord):
    cx: Number
    cy: Number


class LdtkReference(LdtkRecord):
    entity_iid: str
    level_iid: str = ""


class LdtkField(LdtkRecord):
    identifier: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Any = field(name="__value", default=None)


class LdtkEntity(LdtkRecord):
    iid: str
    def_uid: Count
    px: tuple[Integer, Integer]
    width: Count
    height: Count
    identifier: str = field(name="__identifier")
    pivot: tuple[Number, Number] = field(name="__pivot")
    tile: LdtkRect | None = field(name="__tile", default=None)
    tags: tuple[str, ...] = field(name="__tags", default=())
    field_instances: tuple[LdtkField, ...] = ()


class LdtkTile(LdtkRecord):
    px: tuple[Integer, Integer]
    src: tuple[Integer, Integer]
    id: Count = field(name="t")
    flips: Annotated[int, Meta(ge=0, le=3)] = field(name="f", default=0)
    alpha: Fraction = field(name="a", default=1.0)


class LdtkLayer(LdtkRecord):
    layer_def_uid: Count
    identifier: str = field(name="__identifier")
    type: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = field(name="__type")
    grid_size: Annotated[int, Meta(ge=1, le=4096)] = field(name="__gridSize")
    columns: Size = field(name="__cWid")
    rows: Size = field(name="__cHei")
    offset_x: Number = field(name="__pxTotalOffsetX", default=0.0)
    offset_y: Number = field(name="__pxTotalOffsetY", default=0.0)
    opacity: Fraction = field(name="__opacity", default=1.0)
    tileset_uid: Count | None = field(name="__tilesetDefUid", default=None)
    visible: bool = True
    int_grid_csv: tuple[int, ...] = ()
    auto_layer_tiles: tuple[LdtkTile, ...] = ()
    grid_tiles: tuple[LdtkTile, ...] = ()
    entity_instances: tuple[LdtkEntity, ...] = ()


class LdtkBackground(LdtkRecord):
    top_left_px: tuple[Number, Number]
    scale: tuple[Number, Number]
    crop_rect: tuple[Number, Number, Number, Number]


class LdtkNeighbour(LdtkRecord):
    dir: str
    level_iid: str = ""


class LdtkLevel(LdtkRecord):
    identifier: str
    px_wid: Size
    px_hei: Size
    iid: str = ""
    world_x: Number = 0.0
    world_y: Number = 0.0
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    background: LdtkBackground | None = field(name="__bgPos", default=None)
    color: HexColor = field(name="__bgColor", default="")
    neighbours: tuple[LdtkNeighbour, ...] = field(name="__neighbours", default=())
    field_instances: tuple[LdtkField, ...] = ()
    external_rel_path: str | None = None
    layer_instances: list[Any] | None = None
    """Checked only in the level that is loaded."""


class LdtkDefinition(LdtkRecord):
    uid: Count
    identifier: str | None = None


class LdtkValue(LdtkRecord):
    value: Size
    identifier: str | None = None
    color: HexColor = ""
    group_uid: Count = 0


class LdtkLayerDef(LdtkDefinition):
    parallax_factor_x: _Parallax = 0.0
    parallax_factor_y: _Parallax = 0.0
    parallax_scaling: bool = True
    tile_pivot_x: Fraction = 0.0
    tile_pivot_y: Fraction = 0.0
    auto_source_layer_def_uid: Count | None = None
    int_grid_values: tuple[LdtkValue, ...] = ()
    int_grid_values_groups: tuple[LdtkDefinition, ...] = ()


class LdtkEntityDef(LdtkDefinition):
    render_mode: str = ""
    tile_render_mode: str = ""
    tile_opacity: Fraction = 1.0
    nine_slice_borders: tuple[Integer, ...] = ()


class LdtkEnumTag(LdtkRecord):
    enum_value_id: str
    tile_ids: tuple[Integer, ...]


class LdtkCustomData(LdtkRecord):
    tile_id: Count
    data: str = ""


class LdtkTilesetDef(LdtkDefinition, kw_only=True):
    tile_grid_size: Size
    rel_path: str | None = None
    padding: Count = 0
    spacing: Count = 0
    columns: Count = field(name="__cWid", default=0)
    enum_tags: tuple[LdtkEnumTag, ...] = ()
    custom_data: tuple[LdtkCustomData, ...] = ()


class LdtkDefinitions(LdtkRecord):
    layers: tuple[LdtkLayerDef, ...] = ()
    entities: tuple[LdtkEntityDef, ...] = ()
    tilesets: tuple[LdtkTilesetDef, ...] = ()


class LdtkWorld(LdtkRecord):
    identifier: str = "World"
    world_layout: str | None = None
    levels: tuple[LdtkLevel, ...] = ()


class LdtkProject(LdtkWorld, kw_only=True):
    """One that lists no worlds is itself the only world."""

    defs: LdtkDefinitions
    default_grid_size: Size = 16
    worlds: tuple[LdtkWorld, ...] = ()
