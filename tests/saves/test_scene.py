"""What a load replaces and keeps, registering, and the state hash."""

import enum
import math
import sys
import threading
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from mixed_game import build, look_alike, observe
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.saves.memory import RewindState


class Rank(enum.Enum):
    LOW = 1
    HIGH = 2


@dataclass
class Purse:
    coins: int = 0


@dataclass
class Score:
    points: int = 0
    purses: dict[Rank, list["Purse"]] = field(default_factory=dict)
    socket: object = field(default=None, metadata={"transient": True})


class Tally:
    """A resource that saves itself."""

    def __init__(self):
        self.marks = []

    def save_state(self):
        return self.marks

    def load_state(self, data):
        self.marks[:] = []
        self.marks.extend(map(int, data))


def test_a_load_replaces_the_entities_ids_included(scene):
    first, gone, third = (scene.spawn(hv.Gob(x=x)) for x in (1, 2, 3))
    scene.despawn(gone)
    scene.despawn(scene.spawn())
    snapshot = scene.snapshot()
    scene.despawn(first)
    scene.add(third, hv.Physics())
    later = scene.spawn(hv.Gob())
    scene.restore(snapshot)
    assert [(entity, gob.x) for entity, gob in scene.query(hv.Gob)] == [(first, 1), (third, 3)]
    assert not scene.has(third, hv.Physics)
    assert scene.spawn() == later == 5


def test_systems_and_handlers_stay_and_no_hook_runs(scene):
    calls = []
    scene.spawn(hv.Gob())
    scene.add_system(lambda _: calls.append("step"))
    scene.on(hv.Restored, lambda _: calls.append("restored"))
    scene.on_add(hv.Gob, lambda *_: calls.append("added"))
    scene.on_remove(hv.Gob, lambda *_: calls.append("removed"))
    scene.restore(scene.snapshot())
    scene.step()
    assert calls == ["restored", "step"]


def test_steps_settings_and_chance_come_back():
    scene = hv.Scene(gravity=(0, 2), bounds=(1, 2, 30, 40), title="Ours", seed=7, time_scale=0.5)
    scene.step(3)
    scene.random.gauss()
    other = hv.Scene((100, 100))
    source = other.random
    other.restore(scene.snapshot())
    assert (other.steps, other.gravity, other.bounds) == (3, (0, 2), (1, 2, 30, 40))
    assert (other.title, other.time_scale, other.size) == ("Ours", 0.5, (100, 100))
    assert [source.gauss(), source.random()] == [scene.random.gauss(), scene.random.random()]


def test_a_contact_is_not_announced_twice(scene):
    a, b = (scene.spawn(hv.Gob(hv.box(10, 10), x), hv.Outline()) for x in (0, 5))
    scene.step()
    other, events = hv.Scene(), []
    other.on(hv.Collided, events.append)
    other.on(hv.Separated, events.append)
    other.restore(scene.snapshot())
    other.step()
    assert (other.collision(a).collided, other.collision(a).count) == (True, 1)
    other.get(b, hv.Gob).x = 50
    other.step()
    assert events == [hv.Separated(a, b)]


def test_a_timer_keeps_its_time_and_calls_the_new_scenes_function():
    first, second, rung = hv.Scene(), hv.Scene(), []
    first.register(ring=print)
    second.register(ring=lambda word: rung.append((second.steps, word)))
    first.after(0.5, print, "now")
    first.step(10)
    second.restore(first.snapshot())
    second.step(40)
    assert rung == [(29, "now")]


def test_despawn_is_a_callback_that_needs_no_registering(scene):
    entity, other = scene.spawn(), hv.Scene()
    scene.after(0.1, scene.despawn, entity)
    other.restore(scene.snapshot())
    other.step(6)
    assert (scene.alive(entity), other.alive(entity)) == (True, False)


def test_a_resource_is_updated_in_place(scene):
    scene.register(Score)
    score = scene.add_resource(Score(3, {Rank.HIGH: [Purse(2)]}, socket="old"))
    tally = scene.add_resource(Tally())
    tally.marks.append(1)
    snapshot = scene.snapshot()
    score.points, score.purses, score.socket, tally.marks = 9, {}, "new", []
    scene.restore(snapshot)
    assert scene.resource(Score) is score
    assert score == Score(3, {Rank.HIGH: [Purse(2)]}, socket="new")
    assert tally.marks == [1]


def test_resources_come_and_go_with_the_save(scene):
    before_the_class_existed = scene.snapshot()
    scene.register(Score, Tally)
    without = scene.snapshot()
    scene.add_resource(Score(5))
    scene.add_resource(Tally()).marks.append(4)
    with_both = scene.snapshot()
    scene.restore(before_the_class_existed)
    assert scene.resource(Score) == Score(5)
    scene.restore(without)
    assert (scene.find_resource(Score), scene.find_resource(Tally)) == (None, None)
    scene.restore(with_both)
    assert (scene.resource(Score), scene.resource(Tally).marks) == (Score(5), [4])


def test_a_frozen_resource_is_replaced_not_changed(scene):
    @scene.register
    @dataclass(frozen=True)
    class Difficulty:
        lives: int

    scene.add_resource(Difficulty(5))
    snapshot = scene.snapshot()
    hard = scene.add_resource(Difficulty(1))
    scene.restore(snapshot)
    assert (scene.resource(Difficulty).lives, hard.lives) == (5, 1)


def test_unregistered_state_is_an_error_not_a_loss(scene):
    entity = scene.spawn(Purse())
    with pytest.raises(hv.UnsaveableError, match=rf"entity {entity}: Purse.*register\(Purse\)"):
        bytes(scene.snapshot())
    scene.despawn(entity)
    scene.add_resource(Score())
    with pytest.raises(hv.UnsaveableError, match=r"resource Score.*register\(Score\)"):
        bytes(scene.snapshot())


def test_a_save_that_could_not_load_is_not_written(scene, tmp_path):
    entity = scene.spawn(hv.Gob())
    scene.get(entity, hv.Gob).x = math.nan
    with pytest.raises(hv.UnsaveableError, match=rf"entity {entity}: Gob\.x is nan"):
        scene.save(tmp_path / "a.json")
    assert not list(tmp_path.iterdir())


def test_a_held_gob_stays_live_but_a_template_is_never_overwritten(scene):
    gob, idle, run = hv.Gob(), hv.Animation([hv.disc(1)]), hv.Animation([hv.disc(2)])
    entity = scene.spawn(gob, hv.Physics(vx=1), idle)
    snapshot = scene.snapshot()
    scene.add(entity, run)
    scene.step(5)
    scene.restore(snapshot)
    scene.step(2)
    assert gob.x == 2
    assert (run.frames, scene.get(entity, hv.Animation).frames) == ([hv.disc(2)], [hv.disc(1)])


def test_a_load_from_a_handler_waits_for_the_end_of_the_step(scene):
    ball = scene.spawn(hv.Gob(hv.box(2, 2)), hv.Outline(), hv.Physics(mass=0, vx=5))
    for _ in range(2):
        scene.spawn(hv.Gob(hv.box(2, 2), x=15), hv.Outline(), hv.Filter(2, mask=1))
    checkpoint, digest = scene.snapshot(), scene.state_hash()
    scene.on(hv.Collided, lambda _: scene.restore(checkpoint))
    scene.step(3)
    assert (scene.steps, scene.get(ball, hv.Gob).x, scene.state_hash()) == (0, 0, digest)


def test_added_pictures_and_their_pieces_come_back():
    scene, picture = hv.Scene((80, 80)), Image.radial_gradient("L").resize((40, 40))
    gob = hv.Gob(scene.assets.add("ball", picture), 40, 40)
    scene.damage(scene.spawn(gob, hv.Physics(), hv.HitPoints(1), hv.Breakable()), 5)
    scene.step(8)
    other = hv.Scene((80, 80))
    other.assets.add("ball", Image.new("RGB", (2, 2)))
    other.restore(scene.snapshot())
    assert len(other.query(hv.Physics)) >= 5
    assert look_alike(other, scene)


def test_register_refuses_what_it_cannot_name_and_then_registers_nothing(scene):
    def another():
        return dataclass(type("Purse", (), {}))

    scene.register(Purse, Purse, hv.Gob)
    with pytest.raises(ValueError, match="already registered as 'Purse'"):
        scene.register(Score, another())
    with pytest.raises(ValueError, match="lambda"):
        scene.register(lambda: 0)
    with pytest.raises(TypeError, match="classes and functions"):
        scene.register(5)
    with pytest.raises(TypeError, match="more than its attributes"):
        scene.register(type("Bag", (list,), {}))
    scene.register(OtherPurse=another())
    scene.spawn(Score())
    with pytest.raises(hv.UnsaveableError, match="Score is not registered"):
        bytes(scene.snapshot())


def test_a_games_class_may_share_a_name_with_ours(scene):
    @scene.register
    @dataclass
    class Text:
        words: str

    entity = scene.spawn(Text("mine"), hv.Text("ours"))
    scene.restore(scene.snapshot())
    assert (scene.get(entity, Text).words, scene.get(entity, hv.Text).text) == ("mine", "ours")


def unregistered_game():
    scene = hv.Scene()
    scene.add_resource(Score(1, {Rank.LOW: []}))
    scene.spawn(hv.Gob(x=1.0), hv.Physics(), Purse(1))
    scene.after(1, lambda: scene.spawn(Purse(7)))
    return scene


@pytest.mark.parametrize(
    "change",
    [
        lambda scene: setattr(scene.get(1, hv.Gob), "x", math.nextafter(1, 2)),
        lambda scene: setattr(scene.get(1, hv.Gob), "y", -0.0),
        lambda scene: setattr(scene.get(1, Purse), "coins", 1.0),
        lambda scene: setattr(scene.resource(Score), "purses", {Rank.HIGH: []}),
        lambda scene: setattr(scene, "gravity", (0, 1)),
        lambda scene: scene.random.random(),
        lambda scene: scene.despawn(scene.spawn()),
        lambda scene: scene.remove(1, Purse),
        lambda scene: scene.apply_force(1, 0),
    ],
)
def test_the_hash_sees_each_change_with_nothing_registered(change):
    scene = unregistered_game()
    assert scene.state_hash() == unregistered_game().state_hash()
    change(scene)
    assert scene.state_hash() != unregistered_game().state_hash()


def test_the_hash_goes_by_values_not_by_which_are_one_object():
    road, common = [(0, 0), (500, 0)], Purse(1)
    unbroken, loaded = hv.Scene(), hv.Scene()
    for scene in (unbroken, loaded):
        scene.register(Purse)
        scene.spawn(hv.Gob(), hv.Spline(road), common)
    loaded.restore(loaded.snapshot())
    for scene in (unbroken, loaded):
        scene.spawn(hv.Gob(), hv.Spline(road), common)
    assert loaded.state_hash() == unbroken.state_hash()


def test_the_hash_of_a_web_of_objects_sees_its_far_end(scene):
    layers = [[Purse(0)]]
    for _ in range(60):
        layers.append([Purse(layers[-1]), Purse(layers[-1])])
    scene.spawn(Purse(layers[-1]))
    before = scene.state_hash()
    layers[0][0].coins = 1
    assert scene.state_hash() != before


def test_the_hash_ignores_how_the_game_is_watched():
    watched, unseen = build(3), build(3)
    for _ in range(12):
        watched.state_hash()
        watched.step()
        watched.screenshot()
    unseen.step(12)
    watched.title, watched.time_scale, watched.paused = "slow", 0.25, True
    assert observe(watched) == observe(unseen)
    assert watched.state_hash() == unseen.state_hash()


def test_a_moment_needs_no_registration_and_keeps_every_object():
    scene = unregistered_game()
    purse, score, digest = scene.get(1, Purse), scene.resource(Score), scene.state_hash()
    moment = RewindState(scene)
    for _ in range(2):
        purse.coins = score.points = 50
        scene.despawn(1)
        scene.add_resource(Tally())
        scene.step(61)
        assert [purse.coins for _, purse in scene.query(Purse)] == [7]
        moment.restore()
        assert scene.get(1, Purse) is purse
        assert (purse.coins, score.points, scene.state_hash()) == (1, 1, digest)


def test_a_moment_refuses_what_it_cannot_bring_back(scene):
    scene.spawn(Purse(iter([])))
    with pytest.raises(hv.HyperViewError, match=r"entity 1: Purse\.coins"):
        RewindState(scene)
    scene.add(1, Purse(), threading.Lock())
    with pytest.raises(hv.HyperViewError, match="entity 1: lock"):
        RewindState(scene)


def test_a_scene_that_does_not_save_runs_none_of_the_code_for_it():
    scene, files = build(), set()
    scene.step()  # The first notes what the scene was built with.
    sys.setprofile(lambda frame, *_: files.add(Path(frame.f_code.co_filename)))
    try:
        scene.step(5)
    finally:
        sys.setprofile(None)
    folders = {file.parent.name for file in files if file != Path(__file__)}
    assert "systems" in folders
    assert "saves" not in folders
