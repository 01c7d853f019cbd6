"""Names the first place at which two states differ."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np

from ecs_hyperview.saves.encoding import compact
from ecs_hyperview.saves.problems import shown
from ecs_hyperview.saves.resources import PLAY_SETTINGS
from ecs_hyperview.saves.tagged_values import read_array

_ABSENT: Any = object()
_ITEMS = ("$tuple", "$deque", "$set", "$frozenset", "$state", "$extra")
_DEPTH = 3
"""References that are followed in a row, since objects may refer to each other in a circle."""
_Pair = tuple[str, Any, Any]


def compare_documents(one: dict[str, Any], other: dict[str, Any]) -> str | None:
    """Takes two saves without tables. As in a hash, only values count."""
    pools, seen = (one["shared"], other["shared"]), set()
    waiting = list(_roots(one, other))[::-1]
    while waiting:
        place, *nodes = waiting.pop()
        this, that = (_resolved(node, pool) for node, pool in zip(nodes, pools, strict=True))
        if (id(this), id(that)) in seen:
            continue
        if (inner := _inside(place, this, that)) is not None:
            seen.add((id(this), id(that)))
            waiting += inner[::-1]
        elif this is _ABSENT or that is _ABSENT or compact(this) != compact(that):
            return f"{place} is {_shown(this)} in the first and {_shown(that)} in the second"
    return None


def fields_by_place(document: dict[str, Any]) -> Iterator[tuple[int | str, dict[str, str]]]:
    """Each entity's id or other part's name, with the text of each of its fields."""
    pool = document["shared"]

    def fields(name: str, node: Any) -> dict[str, str]:
        node = _written_out(node, pool, _DEPTH)
        node = node.get("$state", node) if type(node) is dict else node
        if type(node) is not dict or node.keys() <= {"$type"}:
            return {name: compact(node)}
        return {f"{name}.{key}": compact(it) for key, it in node.items() if key != "$type"}

    for row in document["entities"]:
        parts = _by_name(row["components"], document).items()
        yield row["id"], {key: it for part in parts for key, it in fields(*part).items()}
    for name, node in _by_name(document["resources"], document).items():
        yield f"resource {name}", fields(f"resource {name}", node)
    rest = {name: document["settings"].get(name) for name in PLAY_SETTINGS}
    rest |= {name: document[name] for name in ("steps", "next_entity", "random")}
    yield "the scene", fields("scene", rest)


def _written_out(node: Any, pool: list[Any], depth: int) -> Any:
    """Without references, whose numbers depend on the rest of the state."""
    if type(node) is dict and "$ref" in node:
        return _written_out(pool[node["$ref"]], pool, depth - 1) if depth else None
    if type(node) is dict:
        return {key: _written_out(it, pool, depth) for key, it in node.items()}
    return [_written_out(it, pool, depth) for it in node] if type(node) is list else node


def _roots(one: dict[str, Any], other: dict[str, Any]) -> Iterator[_Pair]:
    yield "steps", one["steps"], other["steps"]
    these, those = ({row["id"]: row["components"] for row in it["entities"]} for it in (one, other))
    for entity in sorted(these.keys() | those.keys()):
        if entity in these and entity in those:
            text = compact(these[entity])
            if '"$ref"' not in text and text == compact(those[entity]):
                continue
            parts = _by_name(these[entity], one), _by_name(those[entity], other)
            yield from _pairs(f"entity {entity}: {{}}", *parts)
        else:
            yield (
                f"entity {entity}",
                *("alive" if entity in it else _ABSENT for it in (these, those)),
            )  # type: ignore[misc]
    for pair in _pairs("resource {}", *(_by_name(it["resources"], it) for it in (one, other))):
        if (
            not any("$state" in it and it["$type"][:3] == "hv." for it in _present(pair))
            or len(_present(pair)) == 2
        ):
            yield pair
    for name in PLAY_SETTINGS:
        yield name, one["settings"].get(name), other["settings"].get(name)
    yield "next_entity", one["next_entity"], other["next_entity"]
    yield "the state of scene.random", compact(one["random"]), compact(other["random"])


def _present(pair: _Pair) -> list[Any]:
    return [node for node in pair[1:] if node is not _ABSENT]


def _by_name(nodes: list[Any], document: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for node in (_resolved(node, document["shared"]) for node in nodes):
        name = (node.get("$type") or node.get("$enum")) if type(node) is dict else None
        found[(name or type(node).__name__).removeprefix("hv.")] = node
    return found


def _pairs(place: str, these: dict[str, Any], those: dict[str, Any]) -> list[_Pair]:
    before, _, after = place.rpartition("{}")
    return [
        (before + key + after, these.get(key, _ABSENT), those.get(key, _ABSENT))
        for key in these | those
    ]


def _resolved(node: Any, pool: list[Any]) -> Any:
    return pool[node["$ref"]] if type(node) is dict and "$ref" in node else node


def _inside(place: str, this: Any, that: Any) -> list[_Pair] | None:
    """The pairs of what two containers of one kind hold."""
    if type(this) is type(that) is list:
        pairs = enumerate(zip_longest(this, that, fillvalue=_ABSENT))
        return [(f"{place}[{index}]", *pair) for index, pair in pairs]
    if not (type(this) is type(that) is dict) or this.get("$type") != that.get("$type"):
        return None
    if "$array" in this and "$array" in that:
        these, those = read_array(this["$array"]), read_array(that["$array"])
        if these.shape == those.shape and (found := np.argwhere(these != those).tolist()):
            first = tuple(found[0])
            return [(f"{place}{found[0]}", repr(these[first].item()), repr(those[first].item()))]
        return None
    return [
        (place if key in _ITEMS else f"{place}.{key}", one, other)
        for key, one, other in _pairs("{}", this, that)
    ]


def _shown(node: Any) -> str:
    if type(node) is dict and "$type" in node:
        return f"a {node['$type'].removeprefix('hv.')}"
    return "absent" if node is _ABSENT else shown(node)
