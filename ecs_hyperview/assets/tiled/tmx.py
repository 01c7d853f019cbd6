"""Restates Tiled's XML in the shape of its JSON, so that one reader serves both."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.errors import BadFileError

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {
    ("map", "tileset"): "tilesets",
    ("tileset", "tile"): "tiles",
    ("objectgroup", "object"): "objects",
    ("data", "chunk"): "chunks",
    ("animation", "frame"): "items",
    ("wangsets", "wangset"): "items",
    ("wangset", "wangcolor"): "colors",
    ("wangset", "wangtile"): "wangtiles",
    ("terraintypes", "terrain"): "items",
    ("properties", "property"): "items",
    ("property", "item"): "items",
    ("item", "item"): "items",
}
"""For a parent and a child that may repeat, the name of the list that gathers them."""


@dataclass(slots=True)
class _Element:
    tag: str
    fields: dict[str, Any]
    text: list[str] = field(default_factory=list)
    gids: list[str] = field(default_factory=list)


def parse_tmx(text: str, file: Path, budget: limits.Budget) -> dict[str, Any]:
    """Returns the root record of a map, tileset or template, with its tag as its `type`."""
    stack = [_Element("", {})]
    parser = expat.ParserCreate()
    parser.buffer_text = True

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > limits.MAX_NESTING:
            raise BadFileError(
                f"{file}: line {parser.CurrentLineNumber} is nested past the limit of "
                f"{limits.MAX_NESTING} levels"
            )
        stack.append(_Element(tag, attributes))

    def end(tag: str) -> None:
        element = stack.pop()
        parent = stack[-1]
        if tag == "tile" and parent.tag in ("data", "chunk"):
            parent.gids.append(element.fields.get("gid", "0"))
            parent.text.clear()
            return
        budget.spend(limits.ELEMENTS, 1)
        _finish(element)
        _attach(element, parent)

    def doctype(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        # Early maps name a DTD, which expat never fetches. Only definitions in the file can expand.
        if has_subset:
            raise BadFileError(
                f"{file}: its DOCTYPE defines XML entities or defaults, which Tiled never "
                "writes; remove the DOCTYPE"
            )

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda data: stack[-1].text.append(data)
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(text, True)
    except (expat.ExpatError, UnicodeError) as error:
        raise BadFileError(f"{file}: damaged XML ({error}); save it again from Tiled") from None
    ((tag, root),) = stack[0].fields.items()
    return {**root, "type": tag}


def _finish(element: _Element) -> None:
    """Moves an element's text and items to the field in which JSON keeps them."""
    fields, text = element.fields, "".join(element.text)
    match element.tag:
        case "data" | "chunk" if "chunks" not in fields:
            fields["data"] = ",".join(element.gids) or text
        case "text":
            fields["text"] = text
        case "property" | "item" if fields.get("type") == "list":
            fields["value"] = fields.pop("items", [])
        case "property" | "item":
            fields.setdefault("value", None if fields.get("type") == "class" else text)


def _attach(element: _Element, parent: _Element) -> None:
    tag, fields, into = element.tag, element.fields, parent.fields
    if not parent.tag:
        into[tag] = fields
    elif parent.tag in ("map", "group") and tag in _LAYER_TYPES:
        _append(into, "layers", {**fields, "type": _LAYER_TYPES[tag]})
    elif (parent.tag, tag) in _LISTS:
        _append(into, _LISTS[parent.tag, tag], fields)
    elif tag in ("properties", "animation", "wangsets", "terraintypes"):
        into["terrains" if tag == "terraintypes" else tag] = fields.get("items", [])
    elif tag in ("polygon", "polyline"):
        pairs = (pair.partition(",") for pair in str(fields.get("points", "")).split())
        into[tag] = [{"x": x, "y": y} for x, _, y in pairs]
    elif tag in ("ellipse", "point", "capsule"):
        into[tag] = True
    elif tag == "image":
        into["image"] = fields.get("source")
        into["imagewidth"], into["imageheight"] = fields.get("width"), fields.get("height")
        into["imagedata"] = fields.get("data")
        into["transparentcolor"] = fields.get("trans")
    elif tag == "data":
        into.update(fields)
    else:
        into[tag] = fields


def _append(fields: dict[str, Any], key: str, item: dict[str, Any]) -> None:
    if not isinstance(fields.get(key), list):
        fields[key] = []
    fields[key].append(item)
