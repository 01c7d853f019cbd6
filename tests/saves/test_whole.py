"""Nothing is lost by when a state is taken or brought back, and variables stay good."""

import copy
import json
import pickle
import zlib
from dataclasses import dataclass, field

import numpy as np
import pytest

import ecs_hyperview as hv


@hv.component
@dataclass
class Bank:
    gold: int = 0
    notes: list = field(default_factory=list)


@dataclass
class Note:
    words: str


@hv.component
@dataclass(slots=True)
class Satchel:
    items: list[Note] = field(default_factory=list)


class Purse:
    def __init__(self):
        self.coins = [1]


@pytest.fixture(params=["snapshot", "bytes", "file", "another scene's file"])
def way(request, tmp_path):
    """Gives a function that keeps a scene's state, and returns the one that brings it back."""

    def keep(scene):
        if request.param in ("snapshot", "bytes"):
            state = scene.snapshot()
            return lambda into: into.restore(bytes(state) if request.param == "bytes" else state)
        scene.save(tmp_path / "a.json")

        def load(into):
            if request.param != "file":
                (tmp_path / "a.json").write_bytes((tmp_path / "a.json").read_bytes() + b" ")
            into.load(tmp_path / "a.json")

        return load

    return keep


def bank(where, act):
    """Pays before and after `act(scene)`, which is called once, in the fifth step."""
    scene = hv.Scene()
    money = scene.add_resource(Bank())
    scene.spawn(hv.Gob(hv.box(2, 2)), hv.Physics(vx=1))
    for _ in "ab":
        scene.spawn(hv.Gob(hv.box(2, 2), 6.5), hv.Outline(), hv.Filter(2, mask=1))

    def pay(*_):
        money.gold += 1

    def once(*_):
        if scene.steps == 4 and not done:
            done.append(act(scene))
        pay()

    done = []
    scene.register(once)
    scene.add_system(pay)
    {
        "system": lambda: scene.add_system(once),
        "collision": lambda: scene.on(hv.Collided, once),
        "timer": lambda: scene.every(1 / 60, once),
    }[where]()
    return scene, money, done


@pytest.mark.parametrize("where", ["system", "collision", "timer"])
def test_a_state_taken_inside_a_step_goes_on_as_the_game_did(where, way):
    scene, money, done = bank(where, way)
    scene.step(12)
    wanted = money.gold, scene.state_hash()
    done[0](scene)
    assert scene.steps == 5
    scene.step(7)
    assert (money.gold, scene.state_hash()) == wanted


@pytest.mark.parametrize("where", ["system", "collision", "timer"])
def test_a_restore_is_at_once_ends_the_step_and_keeps_later_changes(where, way):
    def go_back(scene):
        bring_back(scene)
        money.notes.append(money.gold)
        return scene.spawn(hv.Gob())

    scene, money, done = bank(where, go_back)
    bring_back, first = way(scene), scene.next_entity
    scene.step(5)
    assert (scene.steps, money.gold, money.notes, scene.get(1, hv.Gob).x) == (0, 1, [0], 0)
    assert done == [first]


def test_an_undo_list_is_filled_from_a_key_before_the_move(scene):
    history, gob = [], hv.Gob()
    scene.spawn(gob)

    @scene.on_press("right")
    def move():
        history.append(scene.snapshot())
        gob.x += 1

    scene.on_press("z", lambda: scene.restore(history.pop()))
    for key in ("right", "right", "z"):
        scene.input.tap(key)
        scene.step(2)
    assert gob.x == 1


def test_a_step_that_fails_leaves_the_old_save_and_a_load_sees_a_save_of_its_own_step(tmp_path):
    scene, path = hv.Scene(), tmp_path / "a.json"
    money = scene.add_resource(Bank(7))

    @scene.add_system
    def play(_):
        scene.save(path)
        if money.gold != 7:
            raise KeyError("a bug")
        scene.load(path)

    scene.step()
    money.gold = 8
    with pytest.raises(KeyError):
        scene.step()
    assert hv.peek(path, Bank).gold == 7


def hero():
    scene = hv.Scene()
    scene.register(Purse)
    money, purse = scene.add_resource(Bank()), scene.add_resource(Purse())
    parts = hv.Gob(hv.box(4, 4)), hv.HitPoints(9), Satchel([Note("map")])
    scene.spawn(*parts)
    scene.spawn(Satchel(money.notes))
    level = hv.build_level(scene, ["..", "##"], {"#": hv.box(8, 8)}, solid="#")
    return scene, (money, purse, purse.coins, *parts[1:], parts[2].items[0], level, level.grid())


@pytest.mark.parametrize("fresh", [False, True])
def test_every_variable_stays_good(way, fresh):
    def change(variables, n):
        money, _, coins, life, satchel, note, level, grid = variables
        money.notes.append(Note(str(n)))
        coins.append(n)
        satchel.items.insert(0, Note("key"))
        life.points, note.words, level.properties[f"door {n}"] = n, str(n), [n]
        grid.set_cost(4 + 8 * (n % 2), 4, n)

    scene, variables = hero()
    scene.step()
    change(variables, 2)
    bring_back, digest = way(scene), scene.state_hash()
    if fresh:
        scene, variables = hero()
        scene.step()
    change(variables, 3)
    bring_back(scene)
    money, purse, coins, life, satchel, note, level, grid = variables
    assert scene.state_hash() == digest
    assert scene.get(1, hv.HitPoints) is life
    assert scene.get(1, Satchel) is satchel
    assert scene.get(2, Satchel).items is money.notes
    assert purse.coins is coins
    assert satchel.items[1] is note
    assert (coins, life.points, satchel.items) == ([1, 2], 2, [Note("key"), Note("2")])
    assert (level.properties, grid.cost(4, 4), grid.cost(12, 4)) == ({"door 2": [2]}, 2, 1)


def test_a_load_turns_no_ready_made_object_into_another(way):
    def build():
        scene, waves = hv.Scene(), [[1], [2, 2]]
        idle, run = hv.Animation([hv.disc(1)]), hv.Animation([hv.disc(2)])
        scene.spawn(hv.Gob(), idle)
        return scene, scene.add_resource(Bank(notes=waves[0])), waves, idle, run

    scene, money, waves, _, run = build()
    scene.step()
    scene.add(1, run)
    money.notes = waves[1]
    bring_back = way(scene)
    scene, money, waves, idle, _ = build()
    bring_back(scene)
    assert (money.notes, scene.get(1, hv.Animation).frames) == ([2, 2], [hv.disc(2)])
    assert (waves, idle.frames) == ([[1], [2, 2]], [hv.disc(1)])


@pytest.mark.parametrize("resource", [Purse(), {"gold": 1}, np.zeros(2)])
def test_any_resource_is_hashed_rewound_and_never_left_out(scene, resource, tmp_path):
    resource = scene.add_resource(copy.deepcopy(resource))
    snapshot, digest = scene.snapshot(), scene.state_hash()
    getattr(resource, "coins", resource)[0] = 5
    assert scene.state_hash() != digest
    assert type(resource).__name__ in hv.first_difference(snapshot, scene.snapshot())
    scene.restore(snapshot)
    assert scene.state_hash() == digest
    with pytest.raises(hv.UnsaveableError, match=f"resource {type(resource).__name__}"):
        scene.save(tmp_path / "a.json")


def test_a_file_cannot_name_a_class_that_is_neither_marked_nor_registered(scene):
    scene.spawn(Satchel([Note("a")]))
    data = bytes(scene.snapshot())
    hv.Scene().restore(data)
    with pytest.raises(hv.BadFileError, match="'Purse', which is not registered"):
        hv.Scene().restore(data.replace(b'"$type":"Note"', b'"$type":"Purse"'))


def test_a_snapshot_serves_as_the_bytes_of_the_state_when_it_was_taken(scene, tmp_path):
    scene.spawn(gob := hv.Gob(x=1), satchel := Satchel([Note("a")]))
    scene.step()
    snapshot, then = scene.snapshot(), bytes(scene.snapshot())
    gob.x, satchel.items[0].words = 2, "b"
    scene.random.random()
    scene.despawn(1)
    (tmp_path / "a").write_bytes(snapshot)
    assert (tmp_path / "a").read_bytes() == zlib.decompress(zlib.compress(snapshot)) == then
    assert pickle.loads(pickle.dumps(snapshot)) == then
    assert (json.loads(snapshot)["alive"], len(snapshot)) == ([1], len(then))


def test_a_snapshot_knows_its_room_and_rooms_share_the_stacks_objects(way):
    def room():
        scene = hv.Scene()
        scene.spawn(Satchel(money.notes))
        return scene

    title = hv.Scene()
    money = title.stack.add_resource(Bank())
    rooms = hv.Rooms(title, {"hall": room, "cave": room})
    for name in ("hall", "cave", "hall"):
        rooms.enter(name)
        rooms.scene.get(1, Satchel).items.append(Note(name))
    bring_back = way(rooms.scene)
    rooms.enter("cave")
    money.notes.clear()
    bring_back(rooms.scene)
    assert (rooms.current, title.stack.top) == ("hall", rooms.scene)
    assert [note.words for note in money.notes] == ["hall", "cave", "hall"]
    rooms.enter("cave")
    assert rooms.scene.get(1, Satchel).items is money.notes


def test_a_plugin_that_came_since_goes_back_to_nothing_and_is_not_hashed(scene, way):
    bring_back, digest = way(scene), scene.state_hash()
    for name in hv.plugins.__all__:
        scene.use(getattr(hv.plugins, name))
    assert scene.state_hash() == digest
    scene.hit_stop(1)
    scene.burst(1, 1)
    assert scene.state_hash() != digest
    bring_back(scene)
    assert (scene.state_hash(), scene.frozen_steps) == (digest, 0)


def test_the_first_difference_is_named(scene):
    scene.spawn(hv.Gob())
    scene.spawn(hv.Gob(), satchel := Satchel([Note("a")]))
    first = scene.snapshot()
    assert hv.first_difference(first, bytes(scene.snapshot())) is None
    satchel.items[0].words = "b"
    assert hv.first_difference(first, scene.snapshot()) == (
        "entity 2: Satchel.items[0].words is 'a' in the first and 'b' in the second"
    )
    scene.despawn(1)
    assert hv.first_difference(first, scene.snapshot()).startswith("entity 1 is 'alive' in the")


def test_the_width_of_numpys_ints_does_not_count():
    narrow, wide = hv.World(), hv.World()
    for world, kind in ((narrow, np.int32), (wide, np.int64)):
        world.spawn(Satchel([np.array([-1, 2], kind), kind(3)]))
    assert hv.state_hash(narrow) == hv.state_hash(wide)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_grid_in_a_field_stays_itself_and_follows_its_level(way, fresh):
    def build():
        scene = hv.Scene()
        level = hv.build_level(scene, ["..", "##"], {"#": hv.box(8, 8)}, solid="#")
        return scene, level, scene.add_resource(Bank(notes=[level.grid()])).notes[0]

    scene, level, grid = build()
    grid.set_cost(4, 4, 5)
    bring_back = way(scene)
    scene, level, grid = build() if fresh else (scene, level, grid)
    grid.set_cost(12, 4, 0)
    bring_back(scene)
    level.set_tile(4, 12, None)
    assert scene.resource(Bank).notes[0] is grid
    assert [grid.cost(4, 4), grid.cost(12, 4), grid.cost(4, 12)] == [5, 1, 1]
