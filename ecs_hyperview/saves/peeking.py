"""Looking into a save without loading it."""

from collections import defaultdict
from io import BytesIO
from typing import Any

from PIL import Image
from pybase64 import b64decode, b64encode_as_string

from ecs_hyperview.core.registry import (
    prefix_of,
)
from ecs_hyperview.saves.decoding import SaveDecoder
from ecs_hyperview.saves.layout import layout_of
from ecs_hyperview.saves.names import Names, default_name
from ecs_hyperview.saves.problems import Fault, at, expect

THUMBNAIL_SIDE = 240
"""Pixels. The longer side of a save's picture."""


def find_node(document: dict[str, Any], kind: type, names: Names) -> dict[str, Any] | None:
    """The record of the resource of this type, if the save has one."""
    wanted = (
        names.name_of(kind),
        default_name(kind),
        default_name(kind).removeprefix(prefix_of(kind)),
    )
    nodes = expect(document.get("resources"), list, "resources")
    return next((it for it in nodes if expect(it, dict, "a resource").get("$type") in wanted), None)


def read_resource(document: dict[str, Any], kind: type, names: Names, blank: Any = None) -> Any:
    """A new object, or else `blank`, with the saved resource's values. No more is decoded."""
    if (node := find_node(document, kind, names)) is None:
        raise Fault(f"holds no {kind.__name__} resource")
    with at(f"resource {kind.__name__}"):
        pool = expect(document.get("shared"), list, "shared")
        decoder = SaveDecoder(names, defaultdict(lambda: None), None)  # No other resource is there.
        needed = _reachable(node, pool)
        decoder.read_pool([item if place in needed else [] for place, item in enumerate(pool)])
        if "$state" in node:
            resource = blank or (object.__new__(kind) if prefix_of(kind) else kind())
            resource.load_state(decoder.decode(node["$state"]))
            return resource
        layout = layout_of(kind)
        if layout is None:
            raise Fault("is not a class with fields")
        return layout.build(decoder.fields(node, layout))


def write_thumbnail(picture: Image.Image) -> str:
    small, file = picture.convert("RGB"), BytesIO()
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    small.save(file, "PNG")
    return b64encode_as_string(file.getvalue())


def read_thumbnail(document: dict[str, Any]) -> Image.Image | None:
    if "thumbnail" not in document:
        return None
    with (
        at("the thumbnail"),
        Image.open(
            BytesIO(b64decode(document["thumbnail"], validate=True)), formats=["PNG"]
        ) as file,
    ):
        if max(file.size) > THUMBNAIL_SIDE:
            raise Fault(f"is more than {THUMBNAIL_SIDE} pixels across")
        return file.convert("RGB")


def _reachable(node: Any, pool: list[Any]) -> set[int]:
    """The places of the shared values that a node refers to, however indirectly."""
    places: set[int] = set()
    pending = [node]
    for item in pending:
        if isinstance(item, dict) and "$ref" in item and item["$ref"] not in places:
            places.add(item["$ref"])
            pending.append(pool[item["$ref"]])
        elif isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item
    return places
