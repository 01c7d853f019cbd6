"""What a game's own components may hold."""

import abc
import datetime
import enum
import math
import random
import struct
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import InitVar, dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path, PureWindowsPath
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecs_hyperview as hv

T = TypeVar("T")


@dataclass(slots=True)
class Holder:
    value: Any = None


class Mood(enum.Enum):
    CALM = object()
    ANGRY = object()


class Side(enum.IntFlag):
    LEFT = 1
    RIGHT = 2


class Suit(enum.StrEnum):
    CUPS = "cups"


class Cell(NamedTuple):
    column: int
    row: int = 0


@dataclass(frozen=True)
class Stats:
    speed: float
    mood: Mood = Mood.CALM


@dataclass(eq=False)
class Node:
    links: list["Node"] = field(default_factory=list)


def greet(name="you"):
    return f"hello {name}"


def new_scene(*more):
    scene = hv.Scene()
    scene.register(Holder, Mood, Side, Suit, Cell, Stats, Node, greet, *more)
    return scene


@pytest.fixture(params=["file", "snapshot"])
def carry(request, tmp_path):
    """Takes a scene's state into a fresh scene, by each of the two ways."""

    def carry(scene, *more):
        other = new_scene(*more)
        if request.param == "file":
            scene.save(tmp_path / "a.json")
            other.load(tmp_path / "a.json")
        else:
            other.restore(scene.snapshot())
        assert other.state_hash() == scene.state_hash()
        assert hv.first_difference(other.snapshot(), scene.snapshot()) is None
        return other

    return carry


def exact(value):
    """A form in which 1, 1.0 and True differ, as do 0.0 and -0.0, and NaN equals itself."""
    if isinstance(value, float):
        return type(value), "nan" if math.isnan(value) else struct.pack("d", value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes(), value.flags.writeable
    if isinstance(value, dict):
        return type(value), [(exact(k), exact(v)) for k, v in value.items()]
    if isinstance(value, list | tuple | deque):
        return type(value), [exact(item) for item in value]
    return type(value), value


VALUES = [
    *(None, True, 1, 1.0, -0.0, 0.1 + 0.2, math.inf, -math.inf, math.nan, 5e-324),
    *(2**64 - 1, -(10**5000), 1 + 2j, Fraction(1, 3), Decimal("1.10")),
    *("", "naïve 世界 \ud800 \r\n", "$ref", b"\0\xff", bytearray(b"ab")),
    *((), (1, (2.0, [3])), [], [(1, 2)], {1, "a", (2, 3)}, frozenset({1.5}), deque([1], 3)),
    *({}, {"b": 1, "a": 2}, {(1, 2): "x", 3: None, Mood.CALM: 1}, {"$type": "Holder"}),
    *(OrderedDict(b=1, a=2), Counter("hello"), defaultdict(list, a=[1])),
    *(Mood.ANGRY, Side.LEFT | Side.RIGHT, Side(0), Side(8), Suit.CUPS, hv.Response.STOP),
    *(Cell(1, 2), Stats(2.0, Mood.ANGRY), Holder(Holder(1)), hv.Gob(x=3), hv.box(2, 3, "red")),
    *(Path("art/a b.png"), PureWindowsPath("C:/x"), datetime.datetime(2020, 1, 2, 3, 4)),
    *(np.float32(0.1), np.float64(0.1), np.int64(7), np.uint8(255), np.True_, np.False_),
    *(np.arange(6.0).reshape(2, 3).T, np.zeros((0, 2), int), np.array([1j]), np.array(True)),
    *(greet, Stats, [[n, n / 3] for n in range(9)], [[math.nan, 2**60] for _ in range(9)]),
]


def test_values_come_back_with_their_exact_types(carry):
    scene = new_scene()
    entities = [scene.spawn(Holder(value)) for value in VALUES]
    other = carry(scene)
    for entity, value in zip(entities, VALUES, strict=True):
        assert exact(other.get(entity, Holder).value) == exact(value)


scalars = st.sampled_from([None, True, False, 0, 1, 0.0, -0.0, 1.0, 2**60]) | st.floats()
keys = st.integers() | st.text("a$b", max_size=2) | st.tuples(st.integers())
nested = st.recursive(
    scalars | keys,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.lists(scalars, max_size=4) | st.lists(nested, max_size=4))
def test_any_column_survives_a_snapshot(values):
    scene, other = new_scene(), new_scene()
    for value in values:
        scene.spawn(Holder(value))
    other.restore(scene.snapshot())
    assert exact([holder.value for _, holder in other.query(Holder)]) == exact(values)
    assert other.state_hash() == scene.state_hash()


def test_things_that_act_still_act(carry):
    scene, dice = new_scene(), random.Random(4)
    dice.gauss()
    entity = scene.spawn(
        Holder([dice, partial(greet, name="Ada"), defaultdict(greet), deque(maxlen=2)])
    )
    copy, call, table, recent = carry(scene).get(entity, Holder).value
    assert [copy.gauss(), copy.random()] == [dice.gauss(), dice.random()]
    assert (call(), table[1], recent.maxlen) == ("hello Ada", "hello you", 2)


def test_every_kind_of_class_is_a_component(carry):
    @dataclass
    class Tag:
        pass

    class PlainTag:
        pass

    class Plain:
        __slots__ = ("__dict__", "slot", "unset")

        def __init__(self):
            self.slot, self.loose = 1, [2]

    @dataclass(slots=True)
    class Derived:
        base: InitVar[int]
        double: int = field(init=False)
        later: int = field(init=False)

        def __post_init__(self, base):
            self.double = base * 2

    kinds = (Tag, PlainTag, Plain, Derived)
    scene = new_scene(*kinds)
    parts = (Tag(), PlainTag(), Plain(), Derived(4), Stats(1.0), Cell(5), Mood.ANGRY, "name", 7)
    entity, bare = scene.spawn(*parts), scene.spawn()
    other = carry(scene, *kinds)
    assert set(other.components(entity)) == set(map(type, parts))
    assert other.alive(bare)
    assert (other.get(entity, Plain).slot, other.get(entity, Plain).loose) == (1, [2])
    assert other.get(entity, Derived).double == 8
    assert not hasattr(other.get(entity, Derived), "later")
    assert [other.get(entity, type(part)) for part in parts[4:]] == list(parts[4:])


def test_a_generic_dataclass_with_an_abstract_base(carry):
    @dataclass
    class Slot(abc.ABC, Generic[T]):
        item: T

    scene = new_scene(Slot)
    entity = scene.spawn(Slot[int](3), Holder(Slot[str]("a")))
    assert carry(scene, Slot).components(entity) == {Slot: Slot(3), Holder: Holder(Slot("a"))}


def test_extra_attributes_are_kept_but_caches_and_transients_are_not(carry):
    @dataclass
    class Rich:
        gold: int
        handle: Any = field(default=None, metadata={"transient": True})

        @cached_property
        def costly(self):
            return object()

    class Glow:
        __transient__ = True

    scene, rich = new_scene(Rich), Rich(3, object())
    rich.note, _ = "extra", rich.costly
    entity = scene.spawn(rich, Glow())
    assert vars(carry(scene, Rich).get(entity, Rich)) == {
        "gold": 3,
        "handle": None,
        "note": "extra",
    }


def test_one_object_stays_one_and_equal_ones_stay_apart(carry):
    scene, bag, common = new_scene(), [1], Holder(0)
    gob = hv.Gob(x=5)
    for value in (bag, bag, [1], (bag,), gob):
        scene.spawn(Holder(value))
    scene.spawn(common, gob)
    scene.spawn(common)
    other = carry(scene)
    a, b, c, d, e, f, g = (holder for _, holder in other.query(Holder))
    assert a.value is b.value is d.value[0]
    assert a.value == c.value
    assert a.value is not c.value
    assert e.value is other.get(6, hv.Gob)
    assert f is g


def test_the_rows_of_a_long_table_may_be_one_row(carry):
    scene = new_scene()
    entity = scene.spawn(Holder([[0, 0]] * 20))
    rows = carry(scene).get(entity, Holder).value
    rows[0][0] = 1
    assert rows == [[1, 0]] * 20


@pytest.mark.desktop  # Freeing so long a chain overflows the stack of a browser.
def test_cycles_and_long_chains(carry):
    scene, ring = new_scene(), [Node() for _ in range(3000)]
    for node, following in zip(ring, ring[1:] + ring[:1], strict=True):
        node.links.append(following)
    loop = []
    loop.append(loop)
    entity = scene.spawn(ring[0], Holder(loop))
    other = carry(scene)
    first = node = other.get(entity, Node)
    length = 1
    while (node := node.links[0]) is not first:
        length += 1
    assert length == 3000
    assert other.get(entity, Holder).value[0] is other.get(entity, Holder).value


def test_the_scene_its_resources_and_named_objects_are_references():
    def build():
        scene, grid = new_scene(), object()
        scene.register(grid=grid)
        return scene, [scene, scene.assets, scene.add_resource(Node()), grid]

    (scene, things), (other, theirs) = build(), build()
    entity = scene.spawn(Holder(things))
    other.restore(scene.snapshot())
    assert list(map(id, other.get(entity, Holder).value)) == list(map(id, theirs))


@dataclass
class Stranger:
    pass


def deep_tuple():
    value = ()
    for _ in range(200):
        value = (value,)
    return value


@pytest.mark.parametrize("way", ["save", "snapshot"])
@pytest.mark.parametrize(
    ("value", "words"),
    [
        (lambda: 0, r"value is a lambda.*register\(name="),
        (deep_tuple, r"value is deep_tuple, which is not registered"),
        (Stranger(), r"value is a Stranger.*register\(Stranger\)"),
        ({"k": [0, Holder(object())]}, r"value\['k'\]\[1\]\.value is an? object, which cannot be"),
        (np.array(["a"]), "value is an array of"),
        (deep_tuple(), "value.* nested more than"),
    ],
)
def test_what_cannot_be_saved_is_named(tmp_path, way, value, words):
    scene = new_scene()
    scene.spawn(Holder([1]))
    scene.spawn(Holder(value))
    with pytest.raises(hv.UnsaveableError, match=r"^entity 2: Holder\." + words):
        scene.save(tmp_path / "a.json") if way == "save" else bytes(scene.snapshot())
    assert not list(tmp_path.iterdir())
    assert len(scene.state_hash()) == 32
