"""A restore touches only what differs, and still ends where a load into an empty scene does."""

import copy
import json
import random
from base64 import b64encode
from dataclasses import dataclass, field

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.saves.memory import RewindState


@dataclass
class Tag:
    level: int = 0
    cache: object = field(default=None, metadata={"transient": True})


@dataclass(slots=True)
class Bag:
    items: list = field(default_factory=list)


@dataclass(frozen=True)
class Team:
    name: str


def new_scene():
    scene = hv.Scene()
    scene.register(Tag, Bag, Team)
    return scene


def contents(scene):
    return {entity: dict(scene.components(entity)) for (entity,) in scene.query()}


def meddle(scene, rng):
    makers = [
        lambda: hv.Gob(hv.disc(rng.randint(2, 3)), rng.choice([1, 1.0, 2.5]), tint=(9, 9, 9)),
        lambda: hv.Lifetime(rng.choice([50, 60.0])),
        lambda: Tag(rng.randint(0, 1)),
        lambda: Bag([rng.randint(0, 1)]),
        lambda: Team(rng.choice("ab")),
    ]
    for _ in range(rng.randrange(1, 12)):
        entity, part = rng.randrange(1, scene.next_entity + 1), rng.choice(makers)()
        action, held = rng.randrange(5), scene.find(entity, type(part))
        if not scene.alive(entity):
            scene.spawn(part, *(make() for make in rng.sample(makers, 2)))
        elif action == 0:
            scene.despawn(entity)
        elif action == 1:
            scene.remove(entity, type(part))
        elif action == 2 or held is None or type(part) is Team:
            scene.add(entity, part)
        else:
            for name in part.__dataclass_fields__:
                setattr(held, name, getattr(part, name))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("way", ["snapshot", "bytes", "moment"])
def test_any_state_is_reached_from_any_other(seed, way):
    rng, scene, kept = random.Random(seed), new_scene(), []
    for _ in range(12):
        meddle(scene, rng)
        state = RewindState(scene) if way == "moment" else scene.snapshot()
        state = bytes(state) if way == "bytes" else state
        kept.append((state, copy.deepcopy(contents(scene)), scene.state_hash(), scene.next_entity))
        if rng.random() < 0.6:
            state, wanted, digest, following = rng.choice(kept)
            state.restore() if way == "moment" else scene.restore(state)
            assert (contents(scene), scene.state_hash()) == (wanted, digest)
            assert scene.next_entity == following
            assert [row[0] for row in scene.query(Tag)] == [e for e in wanted if Tag in wanted[e]]


def test_what_is_equal_stays_and_wakes_no_watcher():
    scene = new_scene()
    same, other = (
        scene.spawn(hv.Gob(hv.disc(4), 1.5), hv.Outline(), hv.Lifetime(9), Team("a")) for _ in "ab"
    )
    snapshot, before = scene.snapshot(), contents(scene)
    before[other][hv.Lifetime].seconds = 3
    before[same][hv.Gob].x = 7
    watched = scene.watch(hv.Gob, hv.Outline, hv.Lifetime, Team)
    watched.clear()
    scene.restore(snapshot)
    assert watched == {other}
    assert all(scene.get(same, kind) is part for kind, part in before[same].items())
    assert (scene.get(same, hv.Gob).x, scene.get(other, hv.Lifetime).seconds) == (1.5, 9)
    assert scene.get(other, hv.Lifetime) is before[other][hv.Lifetime]


def test_equal_components_that_became_one_object_come_apart():
    scene = new_scene()
    first, second = scene.spawn(Tag()), scene.spawn(Tag())
    snapshot = scene.snapshot()
    scene.add(second, scene.get(first, Tag))
    scene.restore(snapshot)
    assert scene.get(first, Tag) is not scene.get(second, Tag)


@pytest.mark.parametrize("name", ["cache", "undeclared"])
def test_what_a_snapshot_lacks_does_not_outlive_a_restore(name):
    scene = new_scene()
    entity = scene.spawn(Tag())
    snapshot = scene.snapshot()
    setattr(scene.get(entity, Tag), name, 5)
    scene.restore(snapshot)
    assert getattr(scene.get(entity, Tag), name, None) is None


def test_a_rewind_gives_back_components_that_two_entities_swapped():
    scene = new_scene()
    first, second = scene.spawn(hv.Lifetime(1)), scene.spawn(hv.Lifetime(2))
    moment = RewindState(scene)
    one, two = scene.remove(first, hv.Lifetime), scene.remove(second, hv.Lifetime)
    scene.add(first, two)
    scene.add(second, one)
    moment.restore()
    assert scene.get(first, hv.Lifetime) is one
    for part, owner in ((one, first), (two, second)):
        with pytest.raises(ValueError, match=f"already belongs to entity {owner}"):
            scene.spawn(part)


def test_a_field_that_a_snapshot_lacks_goes_back_to_its_default():
    scene = new_scene()
    entity = scene.spawn(hv.Gob(), hv.Physics(drag=0.5), Bag([1]))
    other = scene.spawn(Bag([2]))
    document = json.loads(scene.snapshot())
    del document["tables"]["hv.Physics"]["fields"]["drag"]
    del document["tables"]["Bag"]["fields"]["items"]
    scene.restore(json.dumps(document).encode())
    assert scene.get(entity, hv.Physics).drag == 0
    assert scene.get(entity, Bag).items == []
    assert scene.get(entity, Bag).items is not scene.get(other, Bag).items


def test_a_checker_can_still_read_every_coming_entity():
    class Checker:
        __transient__ = True

        def check_saved(self, entities):
            self.one = dict(entities[1])
            self.all = {entity: dict(parts) for entity, parts in entities.items()}
            self.missing = entities.get(99)

    scene = new_scene()
    checker, shared = scene.add_resource(Checker()), Tag(3)
    scene.spawn(shared, Team("a")), scene.spawn(), scene.spawn(shared, Bag([1]))
    scene.restore(bytes(scene.snapshot()))
    assert checker.one == {Tag: Tag(3), Team: Team("a")}
    assert checker.all == {1: checker.one, 2: {}, 3: {Tag: Tag(3), Bag: Bag([1])}}
    assert checker.missing is None


def test_moments_share_a_long_text():
    scene, text = new_scene(), "x" * 100_000
    entity = scene.spawn(Bag([text]), Team(text))
    first, second = RewindState(scene), RewindState(scene)
    assert len(second) < len(first) < 20_000
    scene.despawn(entity)
    second.restore()
    assert scene.get(entity, Bag).items[0] is scene.get(entity, Team).name is text


def test_a_moment_keeps_fixed_points_by_reference_and_copies_loose_ones():
    scene, fixed, loose = new_scene(), ((0, 0), (9.0, 0), (0, 9)), ([0, 0], [9, 0], [0, 9])
    outline, spline = hv.Outline(fixed), hv.Spline(loose, speed=0)
    scene.spawn(hv.Gob(), outline, spline), scene.spawn(hv.Outline())
    moment = RewindState(scene)
    outline.points, loose[1][0] = None, 5
    moment.restore()
    assert outline.points is fixed
    assert spline.points[1][0] == 9


@pytest.mark.parametrize("migrated", [False, True])
def test_long_lists_of_ids_and_of_places_come_back(migrated):
    scene, other = new_scene(), new_scene()
    for number in range(400):
        scene.spawn(Team("abc"[number % 3]), *[Tag(number)] * (number % 2))
    scene.despawn(7)
    if migrated:
        other.add_migration(2, lambda save: None)
    other.restore(scene.snapshot())
    assert contents(other) == contents(scene)


@pytest.mark.parametrize(
    "ids", [np.zeros(70, "u1"), np.arange(1.0, 71), np.ones((70, 1), "u1"), np.array(1, "u1")]
)
def test_damaged_packed_ids_are_refused(scene, ids):
    for _ in range(70):
        scene.spawn(hv.Gob())
    document = json.loads(scene.snapshot())
    document["alive"]["$array"] = [ids.dtype.name, ids.shape, b64encode(ids.tobytes()).decode()]
    with pytest.raises(hv.BadFileError, match="the snapshot"):
        scene.restore(json.dumps(document).encode())


def test_text_like_a_gap_in_a_snapshot_stays_text():
    scene, odd = new_scene(), ['{"$gap":0}', {"$gap": 0}, {"float64": '"'}]
    entity = scene.spawn(Bag(odd))
    scene.restore(scene.snapshot())
    assert scene.get(entity, Bag).items == odd
