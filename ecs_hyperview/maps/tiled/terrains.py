"""Reads a tileset's terrain sets."""

import warnings
from collections.abc import Iterator, Mapping

from ecs_hyperview.errors import BadFileError
from ecs_hyperview.maps.node import Node
from ecs_hyperview.maps.tileset import WangSet

_Marked = list[tuple[int, tuple[int, ...]]]


def read_wang_sets(tileset: Node, records: Mapping[int, Node]) -> tuple[WangSet, ...]:
    """Returns the terrain sets. A map is drawn right without them, so a fault is only a warning."""
    try:
        found = []
        for names, marked in _sets(tileset, records):
            chances = {n: records[n].number("probability", 1) for n, _ in marked if n in records}
            marked.sort(key=lambda pair: (-chances.get(pair[0], 1), pair[0]))
            if marked:
                found.append(WangSet(names, tuple(marked)))
    except BadFileError as error:
        warnings.warn(f"{error}; edits will not match its terrains", stacklevel=1)
        return ()
    return tuple(found)


def _sets(tileset: Node, records: Mapping[int, Node]) -> Iterator[tuple[tuple[str, ...], _Marked]]:
    for node in tileset.children("wangsets", "terrain set"):
        names = tuple(each.text("name") for each in node.children("colors", "terrain"))
        # A set from before version 1.5 has its colours elsewhere, and numbers them another way.
        tiles = node.children("wangtiles", "terrain tile") if names else ()
        marks = [(t.integer("tileid", None), _marks(t, "wangid", 8, 0, len(names))) for t in tiles]
        yield names, marks
    # Before version 1.5 a tile listed the terrains of its corners, row by row and from 0.
    names = tuple(each.text("name") for each in tileset.children("terrains", "terrain"))
    marks = []
    for number, record in records.items():
        if names and "terrain" in record:
            a, b, c, d = (mark + 1 for mark in _marks(record, "terrain", 4, -1, len(names) - 1))
            marks.append((number, (0, b, 0, d, 0, c, 0, a)))
    yield names, marks


def _marks(node: Node, key: str, count: int, low: int, high: int) -> tuple[int, ...]:
    items = node.fields.get(key)
    items = [each or None for each in items.split(",")] if isinstance(items, str) else items
    if not isinstance(items, list) or len(items) != count:
        raise node.wrong(key, f"{count} numbers")
    return tuple(node.inner({key: each}, node.role).integer(key, low, low, high) for each in items)
