import random
from dataclasses import dataclass

import pytest

from ecs_hyperview.kernel.fields.records import (
    addresses,
    are_rising,
    assign,
    columns_of,
    differing,
    distinct,
    repeated,
)


@dataclass(slots=True)
class Slotted:
    a: object
    b: object


@dataclass
class Loose:
    a: object
    b: object


@pytest.mark.parametrize("kind", [Slotted, Loose])
def test_a_column_has_one_value_only_if_every_row_holds_that_object(kind):
    same = object()
    parts = [kind(same, value) for value in (same, same, 3, same)]
    assert columns_of(parts, ("a", "b")) == [[same], [same, same, 3, same]]
    del parts[3].a
    with pytest.raises(AttributeError):
        columns_of(parts, ("a", "b"))


@pytest.mark.parametrize("kind", [Slotted, Loose])
def test_values_differ_unless_a_save_would_write_them_alike(kind):
    values = [(1, 0.0), tuple([1, 0.0]), (1.0, 0.0), (True, 0.0), (1, -0.0), [1, 0.0]]  # noqa: C409
    parts = [*(kind(value, row) for row, value in enumerate(values)), None]
    columns = [[(1, 0.0)], list(range(7))]
    assert differing(kind, parts, ("a", "b"), columns) == [2, 3, 4, 5, 6]
    assert assign(kind, parts, ("a", "b"), columns) == [2, 3, 4, 5, 6]
    assert {repr(part.a) for part in parts[:-1]} == {"(1, 0.0)"}
    assert parts[1].a is values[1]
    with pytest.raises(ValueError, match="columns"):
        assign(kind, parts, ("a", "b"), [[1], [1, 2]])


@pytest.mark.parametrize("count", [1, 16, 17, 60])
def test_distinct_goes_by_identity(count):
    values = random.Random(count).choices([[] for _ in range(count)], k=400)
    objects, index = distinct(values)
    assert list(map(id, objects)) == list(dict.fromkeys(map(id, values)))
    assert all(objects[place] is value for place, value in zip(index, values, strict=True))


@pytest.mark.parametrize("count", [0, 1, 2, 50, 3000])
def test_the_objects_that_come_again_are_found(count):
    parts = random.Random(count).choices([object() for _ in range(count)], k=count)
    first = {part: row for row, part in reversed(list(enumerate(parts)))}
    assert repeated(addresses(parts)) == [id(p) for row, p in enumerate(parts) if first[p] < row]


def test_only_ints_in_order_and_in_range_are_rising():
    assert are_rising([1, 5, 8], 0, 9)
    for values in ([0], [9], [2, 2], [3, 2], [1.0], [True], [2**80]):
        assert not are_rising(values, 0, 9)
