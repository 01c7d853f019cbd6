"""Every write is noticed, by whatever route, and nothing else is."""

import copy
import gc
import pickle
import random
import sys
import weakref
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pytest

import ecs_hyperview as hv


@hv.component
@dataclass(slots=True)
class Slotted:
    x: hv.Finite = 0.0
    y: hv.Finite = 0.0
    name: str = ""
    bag: list = field(default_factory=list)


@hv.component
@dataclass
class Unslotted:
    x: hv.Finite = 0.0
    y: hv.Finite = 0.0
    name: str = ""
    bag: list = field(default_factory=list)


@hv.component
@dataclass(slots=True)
class OwnSetter:
    x: hv.Finite = 0.0
    y: hv.Finite = 0.0
    name: str = ""
    bag: list = field(default_factory=list)

    def __setattr__(self, name, value):
        object.__setattr__(self, name, value)


@pytest.fixture(params=[Slotted, Unslotted, OwnSetter])
def kind(request):
    return request.param


def picture(world, kind):
    """The oracle: a deep copy of every field, to compare with the next."""
    return {
        entity: (
            part,
            copy.deepcopy({it.name: getattr(part, it.name, None) for it in fields(part)}),
        )
        for entity, part in world.query(kind)
    }


def differences(before, after):
    found = {}
    for entity in before.keys() | after.keys():
        (old, was), (new, now) = before.get(entity, (None, {})), after.get(entity, (None, {}))
        if names := {name for name in was | now if old is not new or was[name] != now[name]}:
            found[entity] = names
    return found


@pytest.mark.parametrize("seed", range(3))
def test_no_route_is_missed_and_nothing_else_is_reported(kind, seed):
    rng, scene = random.Random(seed), hv.Scene()
    scene.register(kind)
    for _ in range(30):
        scene.spawn(kind(bag=[[0]]))
    often, seldom = scene.changes(kind), scene.changes(kind)
    watched, snapshot = scene.watch(kind, writes=True), scene.snapshot()
    assert list(often.take()) == list(seldom.take()) == sorted(watched) == list(range(1, 31))
    long_ago = picture(scene, kind)
    for turn in range(300):
        before, route = picture(scene, kind), rng.randrange(11)
        watched.clear()
        entity, part = rng.choice(list(scene.query(kind)))
        name = rng.choice(["x", "y", "name", "bag"])
        value = {"name": str(rng.randrange(3)), "bag": [[turn + 1]]}.get(name, rng.randrange(3) / 2)
        if route <= 1:
            setattr(part, name, value)
        elif route == 2:
            object.__setattr__(part, name, value)
        elif route == 3 and kind is Unslotted:
            vars(part)[name] = value
        elif route == 4:
            part.bag.append([turn])
        elif route == 5:
            part.bag[0][0] -= 1
        elif route == 6:
            scene.query(kind).write(kind, y=rng.randrange(3) / 2)
        elif route == 7:
            scene.add(entity, replace(part, bag=[[0]]))
        elif route == 8:
            scene.despawn(entity)
            scene.spawn(kind(bag=[[0]]))
        elif route == 9:
            scene.restore(snapshot)
        scene.step()
        expected, taken = differences(before, picture(scene, kind)), often.take()
        assert watched >= expected.keys()
        assert all(taken[it] & often.mask(n) for it, names in expected.items() for n in names)
        if route != 9:
            assert watched == taken.keys() == expected.keys()
        if route < 7:
            assert taken == {it: often.mask(*names) for it, names in expected.items()}
    assert seldom.take().keys() >= differences(long_ago, picture(scene, kind)).keys()


def test_a_watch_learns_at_once_and_of_changes_alone(kind):
    world, part = hv.World(), kind(name="a")
    entity = world.spawn(part)
    plain, written = world.watch(kind), world.watch(kind, writes=True)
    plain.clear()
    written.clear()
    part.x, part.name = float("0"), "A".lower()
    assert not written
    part.x += 1
    assert (plain, written) == (set(), {entity})
    written.clear()
    del part.name
    world.step()
    assert written == {entity}
    world.despawn(entity)
    written.clear()
    part.x += 1
    assert not written


def test_a_watch_learns_what_the_solver_writes(scene):
    mover = scene.spawn(hv.Gob(hv.disc(3)), hv.Physics(vx=1))
    scene.spawn(hv.Gob(hv.disc(3), 100, 100), hv.Physics())
    scene.step()
    written = scene.watch(hv.Gob, writes=True)
    written.clear()
    scene.step()
    assert written == {mover}


def test_a_class_without_the_mark_is_refused():
    with pytest.raises(TypeError, match="writes to a str go unseen; mark it with @component"):
        hv.World().watch(str, writes=True)


def test_a_component_stays_a_plain_dataclass(kind):
    world, part = hv.World(), kind(1.0, 2.0, "a", [3])
    world.spawn(part)
    written = world.watch(kind, writes=True)
    written.clear()
    for twin in (
        replace(part),
        copy.copy(part),
        copy.deepcopy(part),
        pickle.loads(pickle.dumps(part)),
    ):
        assert twin == part
        assert world.owner_of(twin) is None
        twin.x = 9.0
    assert (part.x, written) == (1.0, set())


def test_two_worlds_both_learn_of_a_shared_component(kind):
    part, worlds = kind(), [hv.World() for _ in range(3)]
    for world in worlds:
        world.spawn(part)
    writer, reader = (world.changes(kind, numbers=("x",)) for world in worlds[:2])
    del world, worlds[2]
    gc.collect()
    writer.take(), reader.take()
    writer.write([part], [np.array([5.0])])
    assert (part.x, writer.take(), reader.take()) == (5, {}, {1: reader.mask("x")})
    part.y = 1.0
    assert writer.take() == reader.take() == {1: reader.mask("y")}


def test_a_component_that_holds_its_world_does_not_keep_it(kind):
    world = hv.World()
    world.spawn(kind(bag=[world]))
    world.changes(kind)
    kept, reference = kind(), weakref.ref(world)
    world.spawn(kept)
    del world
    gc.collect()
    kept.x = 1.0
    assert reference() is None


def test_a_scan_fills_the_rows_of_its_entities(kind):
    world, parts = hv.World(), [kind(x=float(n)) for n in range(4)]
    for part in parts:
        world.spawn(part)
    changes, xs = world.changes(kind, numbers=("x",)), np.zeros(3)
    entities = np.array([1, 3, 4], np.int64)
    assert changes.scan(entities, [xs])
    assert (xs.tolist(), changes.moved.tolist()) == ([0, 2, 3], [0, 1, 2])
    parts[3].x, parts[2].name, parts[1].x, parts[0].x = 7, "new", 8.0, 9.0
    assert changes.scan(entities, [xs])
    assert (xs.tolist(), changes.moved.tolist()) == ([9, 2, 7], [0, 2])
    assert (changes.written.tolist(), changes.masks.tolist()) == ([1], [changes.mask("name")])
    assert not changes.scan(entities, [xs])
    changes.renew(parts[3:])
    assert changes.pending
    assert changes.take() == {4: 2**64 - 1}
    changes.rescind()
    assert list(changes.take()) == [4]


def test_a_number_written_back_never_changes_a_float_that_is_held(kind):
    world, part = hv.World(), kind(x=1.5)
    world.spawn(part)
    changes, held = world.changes(kind, numbers=("x",)), []
    for number in (2.5, 3.5, 4.5):
        changes.write([part], [np.array([number])])
        held.append(part.x)
    assert held == [2.5, 3.5, 4.5]


def test_a_bad_value_is_refused_until_it_is_mended(kind):
    world, part = hv.World(), kind()
    world.spawn(part)
    changes, unchecked = world.changes(kind, numbers=("x",)), world.changes(kind, checked=False)
    changes.take()
    changes.write([part], [np.array([np.inf])])
    for look in (changes.take, changes.take, world.check_fields):
        with pytest.raises(ValueError, match=rf"entity 1: {kind.__name__}\.x is inf"):
            look()
    assert list(unchecked.take()) == [1]
    part.x = 1.0
    assert changes.take() == {1: changes.mask("x")}
    world.check_fields()


@pytest.mark.parametrize(
    ("value", "edit"),
    [
        ([(0, 0)], lambda it: it.append((1, 1))),
        (([0, 0],), lambda it: it[0].reverse() or it[0].append(1)),
        ({"a": 1}, lambda it: it.update(a=2)),
        ({1}, lambda it: it.add(2)),
        (np.zeros((2, 2)), lambda it: it.fill(1)),
    ],
)
def test_an_edit_in_place_is_one_change(value, edit):
    world, part = hv.World(), Slotted()
    world.spawn(part)
    changes, part.bag = world.changes(Slotted), copy.deepcopy(value)
    changes.take()
    edit(part.bag)
    assert changes.peek(part) == changes.mask("bag")
    assert [changes.take(), changes.take()] == [{1: changes.mask("bag")}, {}]


def test_arrays_and_rows_that_do_not_fit_are_refused():
    world, parts = hv.World(), [Slotted(), Slotted()]
    entities = np.array([world.spawn(part) for part in parts])
    changes = world.changes(Slotted, numbers=("x",))
    for arrays in ([], [np.zeros(1)], [np.zeros(2, np.float32)], [np.zeros((2, 1))]):
        with pytest.raises(ValueError, match="array"):
            changes.scan(entities, arrays)
        with pytest.raises(ValueError, match="array"):
            changes.write(parts, arrays)
    for row in (-1, 2, np.iinfo(np.intp).max):
        with pytest.raises(IndexError):
            changes.write(parts, [np.zeros(2)], [row])
    assert list(changes.take()) == [1, 2]


@pytest.mark.parametrize("seed", range(3))
def test_values_that_call_back_into_the_world_do_no_harm(kind, seed):
    rng, world = random.Random(seed), hv.World()
    changes = world.changes(kind, numbers=("x",), checked=False)

    def meddle():
        for _ in range(rng.randrange(20)):
            world.spawn(kind())
        for entity, _ in world.query(kind):
            if rng.random() < 0.5:
                world.despawn(entity)

    class Meddler:
        def __float__(self):
            meddle()
            return 1.0

        def __del__(self):
            meddle()

    for _ in range(40):
        part = kind()
        world.spawn(part)
        part.x, part.bag = Meddler(), [Meddler()]
        rows = world.query(kind)
        changes.scan(rows.entities, [np.zeros(len(rows))])
        part.x = part.bag = 0.0
    assert all(world.owner_of(part) == entity for entity, part in world.query(kind))
    assert world.table(kind).entities == world.table().entities


def test_references_are_given_back():
    value, world = ("held", []), hv.World()
    before, changes = sys.getrefcount(value), world.changes(Slotted)
    for _ in range(50):
        part = Slotted(bag=value)
        entity = world.spawn(part)
        part.name = value
        changes.take(), list(world.query(Slotted))
        world.despawn(entity)
    del part
    assert not world.query(Slotted)
    assert sys.getrefcount(value) == before
