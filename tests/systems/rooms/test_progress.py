"""State above the scenes, looking into saves, and rooms."""

import json
from dataclasses import dataclass, field
from enum import Enum

import pytest

import ecs_hyperview as hv


@dataclass
class Item:
    name: str


@dataclass
class Hero:
    gold: int = 0
    bag: list[Item] = field(default_factory=list)


@dataclass
class Chest:
    items: list = field(default_factory=list)


def earn(hero):
    hero.gold += 1


def room(color):
    scene = hv.Scene((400, 200), title=color, background=(200, 0, 0))
    scene.register(Chest, earn)
    scene.spawn(hv.Gob(hv.box(4, 4, color)), hv.Physics(vx=1))
    return scene


@pytest.fixture
def file(tmp_path):
    return tmp_path / "save.json"


def test_every_scene_has_the_stacks_resource_and_saves_it(file):
    title, hall, menu = hv.Scene(), room("red"), hv.Scene()
    title.stack.push(hall)
    hero = hall.stack.add_resource(Hero(5, [Item("key")]))
    hall.stack.push(menu)
    assert all(scene.resource(Hero) is hero for scene in (title, hall, menu))
    menu.save(file)
    hero.gold, hero.bag = 0, []
    menu.load(file)
    assert hall.resource(Hero) is hero
    assert hero == Hero(5, [Item("key")])


@pytest.mark.parametrize("loads", [True, False])
def test_a_scene_that_arrives_brings_what_it_loaded_and_not_its_defaults(file, loads):
    played, title, hall = room("red"), hv.Scene(), room("red")
    played.stack.add_resource(Hero(9))
    played.save(file)
    hero = title.stack.add_resource(Hero(1))
    hall.stack.add_resource(Hero())
    if loads:
        hall.load(file)
    title.stack.replace(hall)
    assert hall.resource(Hero) is hero
    assert hero.gold == (9 if loads else 1)


def test_a_save_from_before_the_resource_leaves_it_there(scene):
    scene.register(Hero)
    before = scene.snapshot()
    hero = scene.stack.add_resource(Hero(3))
    scene.restore(before)
    assert scene.resource(Hero) is hero


def test_what_a_load_cannot_change_is_refused(scene):
    with pytest.raises(TypeError, match="keep it in a dataclass"):
        scene.stack.add_resource({"gold": 1})


def test_peek_reads_one_resource_whatever_else_the_save_holds(file):
    scene, key, loot = room("red"), Item("key"), [Chest()]
    scene.stack.add_resource(Hero(5, [key, key]))
    scene.spawn(Chest(loot))
    scene.spawn(Chest(loot))
    scene.add_migration(2, lambda save: None)
    scene.step(90)
    scene.save(file, thumbnail=True)
    hero, info = hv.peek(file, Hero), hv.peek(file, hv.SaveInfo)
    assert hero == Hero(5, [key, key])
    assert hero.bag[0] is hero.bag[1]
    assert (info.title, info.room, info.seconds) == ("red", None, 1.5)
    assert (info.thumbnail.size, info.thumbnail.getpixel((9, 60))) == ((240, 120), (200, 0, 0))
    with pytest.raises(hv.BadFileError, match="holds no Chest resource"):
        hv.peek(file, Chest)


def test_peek_reads_the_built_in_resources(file):
    scene = hv.Scene((200, 100))
    scene.camera.zoom, scene.camera.effects = 2, [hv.Bloom()]
    for resource in hv.KeyMap().bind(jump="w"), hv.Grid([[1, 5]]), hv.Lighting("red"):
        scene.add_resource(resource)
    scene.save(file)
    assert hv.peek(file, hv.Camera).effects == [hv.Bloom()]
    assert hv.peek(file, hv.Camera, like=scene).rect == (50, 25, 150, 75)
    assert hv.peek(file, hv.KeyMap).actions() == {"jump": ("w",)}
    assert hv.peek(file, hv.Grid).cost(1, 0) == 5
    assert hv.peek(file, hv.Lighting) == hv.Lighting("red")


def test_peek_uses_the_migrations_of_a_scene_like_it(scene, file):
    scene.stack.add_resource(Hero(5))
    scene.save(file)
    scene.add_migration(2, lambda save: save.records("Hero")[0].update(gold=50))
    assert hv.peek(file, Hero, like=scene).gold == 50


@pytest.mark.parametrize(
    "change", [{"resources": 1}, {"thumbnail": "AA"}, {"steps": None}, {"format": ""}]
)
def test_peek_refuses_a_damaged_save(scene, file, change):
    scene.save(file)
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(hv.BadFileError, match=r"save\.json"):
        hv.peek(file, hv.SaveInfo)


def game():
    title = hv.Scene()
    hero = title.stack.add_resource(Hero())
    return (
        title.stack,
        hero,
        hv.Rooms(title, {"hall": lambda: room("red"), "cave": lambda: room("blue")}),
    )


def x(stack):
    return stack.top.get(1, hv.Gob).x


def test_a_room_is_as_it_was_left_while_the_hero_goes_on():
    stack, hero, rooms = game()
    rooms.enter("hall")
    stack.top.after(0.5, earn, hero)
    stack.top.register(enter=rooms.enter)
    stack.top.after(10 / 60, rooms.enter, "cave")
    stack.step(30)
    assert (rooms.current, x(stack)) == ("cave", 20)
    hero.gold = 7
    rooms.enter("hall")
    assert (x(stack), hero.gold, len(stack)) == (10, 7, 1)
    stack.step(30)
    assert (hero.gold, rooms.seconds) == (8, 1)
    rooms.forget("cave")
    rooms.enter("cave")
    assert x(stack) == 0


def test_a_room_is_told_where_the_player_came_from():
    title, events = hv.Scene(), []

    def build():
        scene = hv.Scene()
        scene.on(hv.RoomEntered, events.append)
        return scene

    rooms = hv.Rooms(title, {"a": build, "b": build})
    for name in "aba":
        rooms.enter(name)
    assert events == [
        hv.RoomEntered(*it) for it in [("a", None, True), ("b", "a", True), ("a", "b", False)]
    ]
    with pytest.raises(ValueError, match="no room called 'c'"):
        rooms.enter("c")


@pytest.mark.parametrize("under_a_menu", [False, True])
def test_only_the_last_room_asked_for_in_a_step_is_entered_and_once(under_a_menu):
    title, events = hv.Scene(), []

    def build():
        scene = hv.Scene()
        scene.on(hv.RoomEntered, events.append)
        return scene

    def leave():
        if under_a_menu:
            title.stack.push(hv.Scene())
        for name in "cbb":
            rooms.enter(name)

    rooms = hv.Rooms(title, dict.fromkeys("abc", build))
    rooms.enter("a")
    rooms.scene.after(0, leave)
    title.stack.step(2)
    assert events[1:] == [hv.RoomEntered("b", "a", True)]
    assert list(title.stack) == [rooms.scene]


@pytest.mark.parametrize("route", [["hall"], ["cave", "hall"]])
@pytest.mark.parametrize("saved", [False, True])
def test_the_present_room_is_forgotten_once(route, saved, file):
    stack, _, rooms = game()
    rooms.enter("hall")
    stack.step(10)
    rooms.forget("hall")
    if saved:
        rooms.save(file, thumbnail=False)
        stack, _, rooms = game()
        rooms.load(file)
    for name in route:
        rooms.enter(name)
    assert x(stack) == 0
    stack.step(5)
    for name in route:
        rooms.enter(name)
    assert (x(stack), rooms.seconds) == (5, 0.25)
    with pytest.raises(ValueError, match="did you mean 'hall'"):
        rooms.forget("halls")


def test_continue_is_one_call(file):
    stack, hero, rooms = game()
    for name, steps in (("hall", 10), ("cave", 20)):
        rooms.enter(name)
        stack.step(steps)
    hero.bag.append(Item("gem"))
    stack.push(hv.Scene(), overlay=True)
    rooms.save(file)
    stack.pop()
    info = hv.peek(file, hv.SaveInfo)
    assert (info.room, info.seconds, info.title) == ("cave", 0.5, "blue")
    assert hv.peek(file, hv.Rooms).seconds == 0.5

    again, loaded, continued = game()
    continued.load(file)
    assert (x(again), loaded.bag) == (20, [Item("gem")])
    for each in (rooms, continued):
        each.enter("hall")
    assert x(again) == 10
    assert again.top.state_hash() == stack.top.state_hash()


def test_the_rest_of_a_step_that_loads_does_not_touch_what_is_loaded(file):
    stack, hero, rooms = game()
    rooms.enter("hall")
    rooms.save(file)
    rooms.enter("cave")
    stack.top.after(0, rooms.load, file)
    stack.top.after(0, earn, hero)
    stack.step()
    assert (rooms.current, hero.gold, stack.top) == ("hall", 0, rooms.scene)


def test_a_refused_save_changes_nothing(file):
    stack, hero, rooms = game()
    rooms.enter("cave")
    rooms.save(file, thumbnail=False)
    good = file.read_text()
    rooms.enter("hall")
    hall, hero.gold = stack.top, 3
    for old, new, cause in (('"cave"', '"attic"', "room 'attic'"), ('"vx":1', '"vx":"x"', "vx")):
        file.write_text(good.replace(old, new))
        with pytest.raises(hv.BadFileError, match=cause):
            rooms.load(file)
        assert (stack.top, rooms.current, hero.gold) == (hall, "hall", 3)


class Mood(Enum):
    CALM = 1


def test_all_that_is_unregistered_is_named_at_once_with_advice_that_works(scene):
    scene.spawn(Chest([Item("key"), Mood.CALM]))
    scene.after(1, earn, scene.add_resource(Hero()))
    with pytest.raises(hv.UnsaveableError) as error:
        bytes(scene.snapshot())
    advice = str(error.value).rpartition("register: ")[2]
    assert advice == "scene.register(Chest, Hero, Item, Mood, earn)"
    scene.register(Chest, Hero, Item, Mood, earn)
    scene.restore(scene.snapshot())
    scene.after(1, lambda: None)
    with pytest.raises(hv.UnsaveableError, match=r"lambda at test_progress\.py:\d+"):
        bytes(scene.snapshot())


@pytest.mark.parametrize("way", ["at once", "between steps"])
def test_a_change_after_an_undo_is_kept(scene, way):
    scene.spawn(card := hv.Gob(), hv.Physics(vx=1))
    before = scene.snapshot()

    @scene.on_press("z")
    def undo():
        scene.restore(before)
        (scene.between_steps if way == "between steps" else lambda f: f())(
            lambda: setattr(card, "y", 5)
        )

    scene.input.tap("z")
    scene.step()
    assert (card.x, card.y) == (0, 5)
