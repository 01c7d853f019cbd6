"""One field of many components at once, which is what makes a snapshot quick.

A column's form depends on its values alone, so that equal scenes give equal bytes.
"""

import marshal
import struct
from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from operator import is_
from typing import Any

import numpy as np
from pybase64 import b64decode, b64encode_as_string

from ecs_hyperview.components.picture import BoxPicture, DiscPicture, Region
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.fields.records import distinct, floats_in, types_in
from ecs_hyperview.saves.encoding import Encoder
from ecs_hyperview.saves.problems import Fault, expect
from ecs_hyperview.saves.tagged_values import EXACT_INT, read_array

_EXACTLY_COMPARED = frozenset({str, type(None), BoxPicture, DiscPicture, Region})
"""Two equal values of these types are saved alike, unlike (1, 0.0) and (True, -0.0)."""


def pack(values: list[Any], length: int, encoder: Encoder) -> Any:
    """A list of encoded values, or one of the shorter forms that `unpack` reads.

    A single value stands for all `length` rows.
    """
    if type(values[0]) is float and (floats := floats_in(values)) is not None:
        data = floats.astype("<f8", copy=False).tobytes()
        same = data == data[:8] * len(values)
        return (
            {"all": encoder.encode(values[0])} if same else {"float64": b64encode_as_string(data)}
        )
    kinds = types_in(values)
    if len(kinds) == 1 and kinds <= {bool, str, int, type(None)}:
        if values.count(values[0]) == len(values):
            return {"all": encoder.encode(values[0])}
        if kinds == {bool} or (kinds == {int} and _exact(values)):
            return values
    elif kinds <= {int, float} and (column := _mixed_numbers(values)):
        return column
    return _by_value(_alike(values, kinds), length, encoder)


def unpack(column: Any, length: int) -> list[Any]:
    """The encoded value of each row, or one for all. Rows that share a value share one object."""
    if type(column) is list:
        nodes = column
    elif "all" in expect(column, dict, "a column"):
        return [column["all"]]
    elif "float64" in column:
        nodes = unpack_floats(column, length).tolist()
        for row in column.get("ints", ()):
            nodes[row] = int(nodes[row])
    else:
        index = unpack_ints(column["index"], "index")
        nodes = list(map(expect(column["values"], list, "values").__getitem__, index))
    if len(nodes) != length:
        raise Fault(f"has {len(nodes)} values for {length} entities")
    return nodes


def unpack_floats(column: dict[str, Any], length: int) -> Floats:
    numbers = np.frombuffer(b64decode(column["float64"], validate=True), "<f8").astype(np.float64)
    if len(numbers) != length:
        raise Fault(f"has {len(numbers)} values for {length} entities")
    return numbers


def unpack_ints(node: Any, what: str) -> list[Any]:
    """Ids or places, which a snapshot may have packed. The caller checks them."""
    if type(node) is dict and "$array" in node:
        node = read_array(node["$array"]).tolist()
    return expect(node, list, what)


def _exact(ints: Sequence[int]) -> bool:
    return min(ints) >= -EXACT_INT and max(ints) <= EXACT_INT


def _mixed_numbers(values: list[Any]) -> Any:
    rows = list(compress(count(), map(is_, map(type, values), repeat(int))))
    if not _exact([values[row] for row in rows]):
        return None
    return {"float64": b64encode_as_string(struct.pack(f"<{len(values)}d", *values)), "ints": rows}


def _alike(values: list[Any], kinds: set[type]) -> list[Any]:
    """The values with one object for those that are plainly equal."""
    first: dict[Any, Any] = {}
    if kinds <= _EXACTLY_COMPARED:
        return list(map(first.setdefault, values, values))
    if kinds == {tuple} and set(map(type, chain.from_iterable(values))) <= {int, float}:
        # These bytes tell 1 from 1.0 and 0.0 from -0.0. They are only compared, never loaded.
        return list(map(first.setdefault, map(marshal.dumps, values, repeat(2)), values))
    return values


def _by_value(values: list[Any], length: int, encoder: Encoder) -> Any:
    """Encodes each object once, and writes equal immutable values once."""
    objects, index = distinct(values)
    before = encoder.mutables
    nodes = list(map(encoder.encode, objects))
    if encoder.mutables != before:
        # Meeting a mutable object again is how the encoder learns that it is shared.
        unused = dict(enumerate(nodes))
        return [
            unused.pop(place) if place in unused else encoder.encode(objects[place])
            for place in index * (length // len(values))
        ]
    places: dict[bytes, int] = {}
    place_of = [places.setdefault(marshal.dumps(node, 2), len(places)) for node in nodes]
    if len(places) == 1:
        return {"all": nodes[0]}
    if len(places) < len(nodes):
        index = list(map(place_of.__getitem__, index))
    return {"values": list(dict(zip(place_of, nodes, strict=True)).values()), "index": index}
