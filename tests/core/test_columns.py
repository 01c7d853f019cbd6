"""Columns keep their types."""

from dataclasses import dataclass, fields, replace

import numpy as np
import pytest

import ecs_hyperview as hv


@dataclass
class Miner:
    ore: int = 3
    busy: bool = True
    pace: float = 1.5
    home: tuple[float, float] = (1.0, 2.0)
    cell: "tuple[int, int]" = (4, 5)
    target: int | None = None
    name: str = "a"
    color: tuple[int, int, int] = (1, 2, 3)


@hv.component
@dataclass(slots=True)
class MarkedMiner:
    ore: int = 3
    busy: bool = True
    pace: hv.Finite = 1.5
    home: tuple[float, float] = (1.0, 2.0)
    cell: "tuple[int, int]" = (4, 5)
    target: int | None = None
    name: str = "a"
    color: tuple[int, int, int] = (1, 2, 3)


@pytest.fixture(params=[Miner, MarkedMiner])
def kind(request):
    return request.param


def crew(kind, count):
    world, miners = hv.World(), [kind() for _ in range(count)]
    for miner in miners:
        world.spawn(miner)
    return world.query(kind), miners


@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_a_round_trip_changes_nothing(kind, count):
    rows, miners = crew(kind, count)
    for miner in miners[1:2]:
        miner.target, miner.ore = 7, 2**62 + 1
    before, names = repr(miners), [it.name for it in fields(kind)]
    arrays = rows.read(kind, *names)
    assert [it.dtype.kind for it in arrays] == list("ibffiOOO")
    assert [it.shape[1:] for it in arrays] == [(), (), (), (2,), (2,), (), (), ()]
    rows.write(kind, **dict(zip(names, arrays, strict=True)))
    assert repr(miners) == before


def test_a_value_takes_the_type_of_its_field(kind):
    rows, miners = crew(kind, 2)
    rows.write(kind, ore=np.array([4.0, 5.0]), busy=0, pace=2, home=(3, 4), color=(7, 8, 9))
    rows.write(kind, target=np.array([1.0, 2.0]), name="bc", cell=np.eye(2))
    first = kind(4, False, 2.0, (3.0, 4.0), (1, 0), 1, "bc", (7, 8, 9))
    assert repr(miners) == repr([first, replace(first, ore=5, cell=(0, 1), target=2)])


def test_a_mask_picks_the_rows(kind):
    rows, miners = crew(kind, 3)
    mask = np.array([True, False, True])
    rows.write(kind, where=mask, ore=[7, 8, 9], pace=[5, 6], home=(0, 0), target=4)
    assert [(it.ore, it.pace, it.home, it.target) for it in miners] == [
        (7, 5, (0, 0), 4),
        (3, 1.5, (1, 2), None),
        (9, 6, (0, 0), 4),
    ]
    with pytest.raises(ValueError, match="where must be a mask"):
        rows.write(kind, where=[0, 1, 2], ore=0)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ore", 2.5),
        ("ore", np.nan),
        ("busy", 2),
        ("pace", "1"),
        ("pace", None),
        ("pace", [1, 2]),
        ("home", 1.0),
        ("home", np.zeros((3, 3))),
        ("target", 0.5),
    ],
)
def test_a_bad_column_names_its_field_and_nothing_is_written(kind, name, value):
    rows, miners = crew(kind, 3)
    with pytest.raises(ValueError, match=rf"{kind.__name__}\.{name}"):
        rows.write(kind, name="new", **{name: value})
    assert miners == [kind()] * 3


def test_a_value_that_belies_its_annotation_is_named(kind):
    rows, miners = crew(kind, 2)
    miners[1].ore = 2.5
    with pytest.raises(ValueError, match=rf"entity 2: {kind.__name__}\.ore is 2.5"):
        rows.read(kind, "ore")
    with pytest.raises(AttributeError, match="has no field 'or'"):
        rows.read(kind, "or")
