"""What we read of the JSON that Aseprite and TexturePacker write."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from ecs_hyperview.assets.schema import MAX_NUMBER, Count, Integer, Number, Size
from ecs_hyperview.assets.sheets.clips import MAX_SHEET_FRAMES

_LIMITED = Meta(max_length=MAX_SHEET_FRAMES)


class JsonRect(Struct):
    x: Count
    y: Count
    w: Size
    h: Size


class JsonBox(Struct):
    """A rectangle, or only its corner or its size."""

    x: Integer = 0
    y: Integer = 0
    w: Count = 0
    h: Count = 0


class JsonPivot(Struct):
    x: Number
    y: Number


class JsonBorders(Struct):
    left: Count
    top: Count
    right: Count
    bottom: Count


class JsonFrame(Struct, rename="camel"):
    frame: JsonRect
    filename: str | int | None = None
    rotated: bool = False
    sprite_source_size: JsonBox | None = None
    source_size: JsonBox | None = None
    duration: Annotated[float, Meta(ge=0, le=MAX_NUMBER)] = 0
    anchor: Any = None
    """This and those below are checked on first need, as slices are."""
    pivot: Any = None
    scale9_borders: Any = None
    borders: Any = None


class JsonTag(Struct):
    name: str
    first: Count = field(name="from")
    last: Count = field(name="to")
    direction: str = "forward"
    repeat: Count = 0


class JsonSliceKey(Struct):
    bounds: JsonBox
    frame: Count = 0
    center: JsonBox | None = None
    pivot: JsonBox | None = None


class JsonSlice(Struct):
    name: str
    keys: list[JsonSliceKey]


class JsonPage(Struct):
    """One picture. "meta" is one, whose frames are the file's."""

    image: str | None = None
    size: JsonBox | None = None
    frames: Annotated[list[JsonFrame], _LIMITED] | Annotated[dict[str, JsonFrame], _LIMITED] = []
    tags: Annotated[tuple[JsonTag, ...], _LIMITED] = field(name="frameTags", default=())
    slices: Any = ()
    related_multi_packs: list[str] | None = None


class JsonAtlas(JsonPage):
    meta: JsonPage = field(default_factory=JsonPage)
    textures: tuple[JsonPage, ...] = ()
    """TexturePacker's form for Phaser lists several pictures."""
    animations: dict[str, list[str]] = {}
