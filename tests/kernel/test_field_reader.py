import gc
import math
import random
import sys
import weakref
from abc import ABCMeta
from dataclasses import dataclass, field, fields

import numpy as np
import pytest

from ecs_hyperview.kernel.fields.columns import read_numbers, write_numbers
from ecs_hyperview.kernel.fields.reader import FieldReader


@dataclass(slots=True)
class Slotted:
    x: float = 0.0
    y: float = 0.0
    mass: float = 1.0
    points: object = None


@dataclass
class Loose:
    x: float = 0.0
    y: float = 0.0
    mass: float = 1.0
    points: object = None


class Base(metaclass=ABCMeta):  # noqa: B024
    __slots__ = ()


@dataclass(slots=True)
class Middle(Base):
    y: float = 0.0
    mass: float = 1.0


@dataclass(slots=True)
class Derived(Middle):
    x: float = 0.0
    points: object = field(default=None)


@pytest.fixture(params=[Slotted, Loose, Derived])
def kind(request):
    return request.param


def settled(*parts, **options):
    """A reader that has seen these parts, and the array of their x + y * 1j."""
    reader, places = FieldReader(type(parts[0]), ("x", "y"), **options), np.zeros(64, complex)
    for row, part in enumerate(parts):
        reader.put(row, part)
    assert list(reader.scan((places.real, places.imag))) == list(range(len(parts)))
    return reader, places


def changes(reader, places):
    found = reader.scan((places.real, places.imag))
    return {row: reader.names_in(mask) for row, mask in found.items()}


def test_numbers_are_gathered_and_other_writes_reported_once(kind):
    parts = [kind(x=row, y=row / 2) for row in range(3)]
    reader, places = settled(*parts)
    assert places[:3].tolist() == [0, 1 + 0.5j, 2 + 1j]
    parts[0].y, parts[2].mass = np.float32(7), 3.0
    assert changes(reader, places) == {2: ["mass"]}
    assert (reader.moved.tolist(), places[0]) == ([0], 7j)
    assert (changes(reader, places), reader.moved.tolist()) == ({}, [])


def test_writing_an_equal_value_is_no_change(kind):
    part = kind(x=5, mass=2.5, points=(1, (2.5, "ab")))
    reader, places = settled(part)
    part.x, part.mass, part.points = 5.0, float("2.5"), (1, (float("2.5"), "".join("ab")))
    assert (changes(reader, places), reader.moved.tolist()) == ({}, [])


@pytest.mark.parametrize(
    ("value", "edit"),
    [
        ([(0, 0)], lambda points: points.append((1, 1))),
        ([(0, 0)], lambda points: points.__setitem__(0, (1, 1))),
        ([[0, 0]], lambda points: points[0].__setitem__(1, 5)),
        (([0, 0], [1, 1]), lambda points: points[1].reverse() or points[1].pop()),
        (np.zeros((2, 2)), lambda points: points.fill(1)),
        ([np.zeros(2)], lambda points: points[0].fill(1)),
        ({"glow": 1}, lambda points: points.update(glow=2)),
    ],
)
def test_an_edit_in_place_is_a_change(value, edit):
    part = Slotted(points=value)
    reader, places = settled(part)
    part.x = 3.0
    assert (changes(reader, places), places[0]) == ({}, 3)
    part.mass = 2.0
    assert changes(reader, places) == {0: ["mass"]}
    edit(value)
    part.x = 4.0
    assert changes(reader, places) == {0: ["points"]}
    assert changes(reader, places) == {}


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e31, 10**400, "1", None, [1.0], 1j, -6])
def test_a_number_out_of_range_is_a_change_until_it_is_mended(kind, value):
    part = kind()
    reader, places = settled(part, ranges={"x": (-5, 1e30)})
    part.x = value
    assert changes(reader, places) == {0: ["x"]}
    assert not -5 <= places[0].real <= 1e30
    reader.rescind()
    assert 0 in changes(reader, places)
    part.x = 4
    assert (changes(reader, places), places[0]) == ({}, 4)


def test_a_deleted_slot_is_a_change_and_can_be_written_again():
    part = Slotted(x=1.0)
    reader, places = settled(part)
    del part.x, part.mass
    assert changes(reader, places) == {0: ["mass", "x"]}
    assert math.isnan(places[0].real)
    del part.y
    reader.write((np.array([8.0]), np.array([9.0])))
    assert (part.x, part.y) == (8, 9)


def test_a_part_of_another_class_is_read_by_its_attributes():
    class Other:
        __slots__ = Slotted.__slots__

    part = Slotted(x=1.0)
    reader, places = settled(part, Loose(x=2.0), 17)
    part.__class__ = Other
    Other.x = property(lambda _: 42.0)
    changes(reader, places)
    assert places[:2].real.tolist() == [42, 2]
    assert math.isnan(places[2].real)


def test_write_sets_the_chosen_rows_and_only_other_readers_notice(kind):
    parts = [kind(x=row + 0.5, y=7) for row in range(3)]
    (reader, places), (other, seen) = settled(*parts), settled(*parts)
    kept = parts[2].x
    for _ in range(3):
        places += 10
        reader.write((places.real, places.imag), np.array([0, 2]))
    assert [(part.x, part.y) for part in parts] == [(30.5, 7), (1.5, 7), (32.5, 7)]
    assert kept == 2.5
    assert type(parts[0].y) is int
    assert (changes(reader, places), reader.moved.tolist()) == ({}, [])
    assert (changes(other, seen), other.moved.tolist(), seen[2]) == ({}, [0, 2], 32.5 + 7j)


def test_a_float_that_someone_kept_never_changes():
    part = Slotted()
    reader, _ = settled(part)
    history = []
    for number in range(1, 6):
        reader.write((np.array([number], float), None))
        history.append(part.x)
    assert history == [1, 2, 3, 4, 5]


def test_write_respects_a_frozen_class():
    @dataclass(slots=True, frozen=True)
    class Frozen:
        x: float = 0.0
        y: float = 0.0

    reader, places = settled(Frozen())
    with pytest.raises(AttributeError):
        reader.write((places.real + 1, None))
    with pytest.raises(AttributeError):
        write_numbers([Frozen()], ("x",), (np.ones(1),))


@pytest.mark.parametrize(
    "arrays",
    [(np.zeros(1), np.zeros(2)), (np.zeros(2, np.float32), None), (np.zeros((2, 1)), None), ()],
)
def test_arrays_that_do_not_fit_are_refused(arrays):
    reader, _ = settled(Slotted(), Slotted())
    for call in (reader.scan, reader.write):
        with pytest.raises(ValueError, match=r"column|arrays"):
            call(arrays)


@pytest.mark.parametrize("row", [-1, 2, 2**40])
def test_rows_that_do_not_exist_are_refused(row):
    reader, places = settled(Slotted())
    for call in (
        lambda: reader.put(row, None),
        lambda: reader.insert(row, None),
        lambda: reader.delete(row),
        lambda: reader.swap(0, row),
        lambda: reader.write((places.real, None), np.array([row])),
    ):
        with pytest.raises(IndexError):
            call()


def test_a_value_that_edits_the_rows_while_it_is_read_gets_an_error_and_nothing_is_lost():
    parts = [Slotted(), Slotted()]
    reader, places = settled(*parts)

    class Meddler:
        def __float__(self):
            reader.delete(0)

    parts[0].mass, parts[1].x = 2.0, Meddler()
    with pytest.raises(RuntimeError, match="called back"):
        changes(reader, places)
    parts[1].x = 3.0
    assert 0 in changes(reader, places)
    assert places[1] == 3


@pytest.mark.parametrize("action", ["scan", "write", "delete", "put"])
def test_a_finalizer_may_empty_the_reader(action):
    class Last(float):
        def __del__(self):
            while len(reader):
                reader.delete(0)

    parts = [Slotted(x=Last(1)) for _ in range(20)]
    reader, places = settled(*parts)
    for part in parts:
        part.x = 2.0
    {
        "scan": lambda: changes(reader, places),
        "write": lambda: reader.write((places.real, places.imag)),
        "delete": lambda: reader.delete(3),
        "put": lambda: reader.put(3, None),
    }[action]()
    assert len(reader) == 0


def test_a_cycle_through_a_field_is_collected():
    class Owner:
        pass

    owner = Owner()
    owner.reader, _ = settled(Slotted(points=[owner]))
    alive = weakref.ref(owner)
    del owner
    gc.collect()
    assert alive() is None


def test_random_edits_agree_with_a_list_of_copies(kind):
    rng = random.Random(5)
    reader, rows, names = FieldReader(kind, ("x",)), [], [f.name for f in fields(kind)]
    for _ in range(400):
        for _ in range(rng.randrange(6)):
            at, action = rng.randrange(len(rows) + 1), rng.randrange(7)
            if action < 2 or at == len(rows):
                rows.insert(at, {"part": kind(x=rng.random()), "seen": None, "x": math.nan})
                reader.insert(at, rows[at]["part"])
            elif action == 2:
                reader.delete(at)
                del rows[at]
            elif action == 3:
                reader.swap(at, 0)
                rows[at], rows[0] = rows[0], rows[at]
            else:
                setattr(rows[at]["part"], rng.choice(names), rng.choice([0.5, 1.5, rng.random()]))
        xs = np.array([row["x"] for row in rows])
        found = reader.scan((xs,))
        assert xs.tolist() == [row["part"].x for row in rows]
        assert reader.moved.tolist() == [i for i, row in enumerate(rows) if row["x"] != xs[i]]
        xs[::3] += 1
        reader.write((xs,))
        for index, row in enumerate(rows):
            now = [getattr(row["part"], name) for name in names if name != "x"]
            assert (index in found) == (now != row["seen"])
            assert row["part"].x == xs[index]
            row["seen"], row["x"] = now, xs[index]


def test_references_are_given_back():
    shared, number = object(), float("1.25")
    before = sys.getrefcount(shared), sys.getrefcount(number)
    parts = [Slotted(x=number, y=number, mass=shared, points=[shared]) for _ in range(9)]
    reader, places = settled(*parts)
    parts[0].x = 2.0
    changes(reader, places)
    reader.write((places.real + 1, None))
    write_numbers(parts[:4], ("y",), (places.real[:4],))
    reader.put(1, None)
    reader.delete(2)
    del parts, reader
    assert (sys.getrefcount(shared), sys.getrefcount(number)) == before


def test_columns_go_both_ways_for_any_objects(kind):
    parts = [kind(x=1, y=2.5), kind(x=np.float32(3), y=True)]
    for some in (parts[:1], parts):
        values = np.empty((2, len(some)))
        read_numbers(some, ("y", "x"), values)
        assert values.tolist() == [[2.5, 1][: len(some)], [1, 3][: len(some)]]
    write_numbers(parts, ("x", "y"), (np.array([5.0, 6.0]), np.broadcast_to(9.0, 2)))
    assert [(part.x, part.y) for part in parts] == [(5, 9), (6, 9)]
    assert {type(part.x) for part in parts} == {float}
