"""Restates Tiled's XML in the shape of its JSON, so that one reader serves both."""

from typing import Any

from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.parsing import Element, parse_xml

_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_IMAGE = {
    "source": "image",
    "width": "imagewidth",
    "height": "imageheight",
    "data": "imagedata",
    "trans": "transparentcolor",
}
_LISTS = {
    ("map", "tileset"): "tilesets",
    ("tileset", "tile"): "tiles",
    ("objectgroup", "object"): "objects",
    ("data", "chunk"): "chunks",
    ("animation", "frame"): "items",
    ("wangsets", "wangset"): "items",
    ("wangset", "wangcolor"): "colors",
    ("wangset", "wangedgecolor"): "edgecolors",
    ("wangset", "wangcornercolor"): "cornercolors",
    ("wangset", "wangtile"): "wangtiles",
    ("terraintypes", "terrain"): "items",
    ("properties", "property"): "items",
    ("property", "item"): "items",
    ("item", "item"): "items",
}
"""For a parent and a child that may repeat, the name of the list that gathers them."""


def parse_tmx(data: bytes, budget: limits.Budget) -> dict[str, Any]:
    """Returns the root record of a map, tileset or template, with its tag as its `type`."""
    root: dict[str, Any] = {}

    def visit(element: Element, parent: Element) -> None:
        if element.tag == "tile" and parent.tag in ("data", "chunk"):
            parent.text.append(element.attributes.get("gid", "0") + ",")
        elif parent.tag:
            budget.spend(limits.ELEMENTS, 1)
            _finish(element)
            _attach(element, parent)
        else:
            root.update(element.attributes, type=element.tag)

    parse_xml(data, limits.MAX_NESTING, visit)
    return root


def _finish(element: Element) -> None:
    """Moves an element's text and items to the field in which JSON keeps them."""
    fields, text = element.attributes, "".join(element.text)
    match element.tag:
        case "data" | "chunk" if "chunks" not in fields:
            fields["data"] = text
        case "text":
            fields["text"] = text
        case "property" | "item" if fields.get("type") == "list":
            fields["value"] = fields.pop("items", [])
        case "property" | "item":
            fields.setdefault("value", None if fields.get("type") == "class" else text)


def _attach(element: Element, parent: Element) -> None:
    tag, fields, into = element.tag, element.attributes, parent.attributes
    if parent.tag in ("map", "group") and tag in _LAYER_TYPES:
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
        into.update({ours: fields[key] for key, ours in _IMAGE.items() if key in fields})
    elif tag == "data":
        into.update(fields)
    else:
        into[tag] = fields


def _append(fields: dict[str, Any], key: str, item: dict[str, Any]) -> None:
    if not isinstance(fields.get(key), list):
        fields[key] = []
    fields[key].append(item)
