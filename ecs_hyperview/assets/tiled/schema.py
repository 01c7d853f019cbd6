"""What we read of Tiled's JSON format, under its own names. tmx.py gives XML the same shape."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

from ecs_hyperview.assets.maps.values import HexColor
from ecs_hyperview.assets.schema import Count, Fraction, Integer, Number, Size

Gid: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]
"""A tile's number in its map, with flips in the highest bits."""


class TiledRecord(Struct):
    """Whatever may have custom properties."""

    name: str = ""
    class_: str = field(default="", name="class")
    type: str = ""
    """On a tile or an object, all but one version of Tiled keep the class here."""
    properties: "tuple[TiledProperty, ...] | dict[str, Any]" = ()
    """Before version 1.2, JSON kept values by name, with their types in `propertytypes`."""
    propertytypes: dict[str, str] | None = None


class TiledProperty(TiledRecord):
    """Also an item of a list, or a project's class with its `members`."""

    value: Any = None
    propertytype: str = ""
    member_type: str = field(default="", name="propertyType")
    members: "tuple[TiledProperty, ...]" = ()


class TiledPoint(Struct):
    x: Number = 0.0
    y: Number = 0.0


class TiledText(Struct):
    text: str = ""
    pixelsize: Integer = 16
    color: HexColor = ""
    halign: str = "left"
    valign: str = "top"
    wrap: bool = False


class TiledObject(TiledRecord):
    """What is None comes from its template."""

    id: Count = 0
    template: str = ""
    gid: Gid = 0
    x: Number = 0.0
    y: Number = 0.0
    name: str | None = None  # type: ignore[assignment]
    width: Number | None = None
    height: Number | None = None
    rotation: Number | None = None
    visible: bool | None = None
    opacity: Fraction | None = None
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: tuple[TiledPoint, ...] | None = None
    polyline: tuple[TiledPoint, ...] | None = None
    text: TiledText | None = None


class TiledImage(TiledRecord):
    """Whatever may have an image."""

    image: str = ""
    imagewidth: Count = 0
    imageheight: Count = 0
    imagedata: str | None = None
    transparentcolor: HexColor = ""


class TiledChunk(Struct):
    width: Count
    height: Count
    x: Integer = 0
    y: Integer = 0
    data: str | list[Gid] = ""


class TiledLayer(TiledImage, kw_only=True):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"]
    x: Number = 0.0
    y: Number = 0.0
    offsetx: Number | None = None
    offsety: Number | None = None
    parallaxx: Number = 1.0
    parallaxy: Number = 1.0
    opacity: Fraction = 1.0
    visible: bool = True
    tintcolor: HexColor = ""
    mode: str = "normal"
    width: Count = 0
    height: Count = 0
    encoding: Literal["", "csv", "base64"] = ""
    compression: Literal["", "zlib", "gzip", "zstd"] = ""
    data: str | list[Gid] = ""
    chunks: tuple[TiledChunk, ...] | None = None
    objects: tuple[TiledObject, ...] = ()
    draworder: Literal["topdown", "index"] = "topdown"
    repeatx: bool = False
    repeaty: bool = False
    layers: "tuple[TiledLayer, ...]" = ()


class TiledShapes(Struct):
    objects: tuple[TiledObject, ...] = ()


class TiledFrame(Struct):
    tileid: Count
    duration: Count = 0


class TiledTile(TiledImage, kw_only=True):
    id: Count
    x: Count = 0
    y: Count = 0
    width: Size | None = None
    height: Size | None = None
    animation: tuple[TiledFrame, ...] = ()
    objectgroup: TiledShapes | None = None
    probability: Number = 1.0
    terrain: Any = None


class TiledGrid(Struct):
    orientation: Literal["orthogonal", "isometric"] = "orthogonal"
    width: Count = 0
    height: Count = 0


class TiledTileset(TiledImage):
    firstgid: Count = 0
    source: str | None = None
    tilewidth: Count = 0
    tileheight: Count = 0
    margin: Count = 0
    spacing: Count = 0
    tileoffset: TiledPoint = field(default_factory=TiledPoint)
    grid: TiledGrid = field(default_factory=TiledGrid)
    objectalignment: str = "unspecified"
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: str = ""
    tiles: tuple[TiledTile, ...] | dict[str, dict[str, Any]] = ()
    """Before version 1.2, JSON kept this and the next two by the tile's number."""
    tileproperties: dict[str, Any] = {}
    tilepropertytypes: dict[str, Any] = {}
    terrains: tuple[TiledRecord, ...] = ()
    wangsets: Any = ()
    """Checked apart, since a map is drawn right without them."""


class TiledWangTile(Struct):
    tileid: Count
    wangid: Any
    hflip: bool = False
    vflip: bool = False
    dflip: bool = False


class TiledWangSet(Struct):
    colors: tuple[TiledRecord, ...] = ()
    wangtiles: tuple[TiledWangTile, ...] = ()
    edgecolors: tuple[TiledRecord, ...] = ()
    """Before version 1.5, this and the next stood for `colors`, each numbered from 1."""
    cornercolors: tuple[TiledRecord, ...] = ()


class TiledTemplate(Struct):
    object: TiledObject
    tileset: TiledTileset | None = None


class TiledProject(Struct, rename="camel"):
    property_types: tuple[TiledProperty, ...] = ()


class TiledMap(TiledRecord, kw_only=True):
    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal"]
    tilewidth: Size
    tileheight: Size
    width: Count = 0
    height: Count = 0
    infinite: bool = False
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    hexsidelength: Count = 0
    backgroundcolor: HexColor = ""
    parallaxoriginx: Number = 0.0
    parallaxoriginy: Number = 0.0
    tilesets: tuple[TiledTileset, ...] = ()
    layers: tuple[TiledLayer, ...] = ()
