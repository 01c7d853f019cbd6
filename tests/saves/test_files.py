"""Saves as files: edited, old, damaged and wrong ones."""

import json
import pickle
import sys
from dataclasses import dataclass, field, make_dataclass

import pytest
from mixed_game import build, looks, observe, paddle, rocks, timers, walls
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.core.registry import DECLARATIONS
from ecs_hyperview.saves import documents, entities, pictures

SMALL = (walls, rocks, timers, looks)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A save's text, and its state's hash."""
    scene, path = build(1, SMALL), tmp_path_factory.mktemp("saves") / "original.json"
    scene.step(20)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(documents, "TABLE_ROWS", 999)  # Records are easier to damage.
        scene.save(path)
    return path.read_text(), scene.state_hash()


def rewritten(text, **options):
    return json.dumps(json.loads(text), ensure_ascii=False, **options)


def reverse_keys(text):
    return json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs))))


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: rewritten(text).encode("utf-16"),
        lambda text: rewritten(text, indent="\t", sort_keys=True).encode(),
        lambda text: reverse_keys(text).encode("utf-32"),
    ],
)
def test_an_editors_changes_make_no_difference(original, tmp_path, edit):
    text, digest = original
    (tmp_path / "étape 1.json").write_bytes(edit(text))
    scene = build(9, SMALL)
    scene.load(str(tmp_path / "étape 1.json"))
    assert scene.state_hash() == digest


def test_a_save_is_strict_json_with_a_version(original):
    document = json.loads(original[0], parse_constant=pytest.fail)
    assert (document["format"], document["version"]) == ("ecs_hyperview save", 3)


def test_files_and_snapshots_are_interchangeable(original, tmp_path):
    scene, other = build(9, SMALL), build(8, SMALL)
    scene.restore(original[0].encode())
    (tmp_path / "a").write_bytes(scene.snapshot())
    other.load(tmp_path / "a")
    assert other.state_hash() == original[1]


def changed(**fields):
    return lambda text: json.dumps(json.loads(text) | fields)


def swap(old, new):
    def edit(text):
        assert old in text
        return text.replace(old, new, 1)

    return edit


def extra(*components):
    def edit(text):
        document = json.loads(text)
        document["entities"][0]["components"] += components
        return json.dumps(document)

    return edit


DAMAGE = {
    "is empty": lambda text: "",
    "not valid JSON": lambda text: text[: len(text) // 2],
    "not valid JSON|text": lambda text: pickle.dumps(print),
    "is not a save": lambda text: '{"type": "map", "version": 1}',
    "newer version of ecs_hyperview.* 4": changed(version=4),
    "newer version of the game": changed(game_version=3),
    "nested too deeply": lambda text: "[" * 100_000,
    "nested more than 80": extra(json.loads("[" * 100 + "]" * 100)),
    "ids run from 1": changed(next_entity=2),
    "for steps": changed(steps=-1),
    "the random state": changed(random=["AAAA", None]),
    "gravity": changed(settings={"gravity": "down"}),
    "picture 'painted'": changed(pictures={"painted": "AAAA"}),
    r"entity 1: Physics\.mass is -1": swap('"mass":{"$float":"inf"}', '"mass":-1'),
    r"entity 1: Gob\.x is nan": swap('"x":200', '"x":NaN'),
    r"entity 1: Gob\.visible": swap('"visible":true', '"visible":[]'),
    r"entity 1: Gob has the field 'ex'": swap('"x":200', '"ex":200'),
    r"Gob\.image.*lost\.png": swap('"image":"painted"', '"image":"lost.png"'),
    "'SQUASH', which Response does not have": swap('"BOUNCE"', '"SQUASH"'),
    "Gob is there twice": extra({"$type": "hv.Gob"}),
    "Parent lacks the field 'entity'": extra({"$type": "hv.Parent"}),
    "refuses.*entity 1": extra({"$type": "hv.Parent", "entity": 1}),
    "'antigravity.fly', which is not registered": extra({"$type": "antigravity.fly"}),
    "'eval', which is not registered": swap('{"$name":"fire"}', '{"$name":"eval"}'),
    "resource 'Cheats' is not in this scene": swap('"$type":"Game"', '"$type":"Cheats"'),
    "resource Particles": swap('"born":', '"reborn":'),
}


@pytest.mark.parametrize("words", DAMAGE)
def test_a_bad_file_is_refused_by_name_and_changes_nothing(original, tmp_path, words):
    content = DAMAGE[words](original[0])
    path = tmp_path / "slot.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    scene, twin = build(4, (*SMALL, paddle)), build(4, (*SMALL, paddle))
    scene.step(2)
    twin.step(2)
    with pytest.raises(hv.BadFileError, match=rf"^save '.*slot\.json'.*({words})") as caught:
        scene.load(path)
    assert "\n" not in str(caught.value)
    assert "antigravity" not in sys.modules
    assert hv.first_difference(scene.snapshot(), twin.snapshot()) is None
    scene.step(2)
    twin.step(2)
    assert observe(scene) == observe(twin)


def test_a_missing_file_a_folder_and_a_path_for_a_snapshot(scene, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"nothing\.json"):
        scene.load(tmp_path / "nothing.json")
    with pytest.raises(hv.BadFileError, match=r"cannot be read|empty"):
        scene.load(tmp_path)
    with pytest.raises(TypeError, match="bytes of a snapshot"):
        scene.restore("save.json")


def test_a_failing_load_state_undoes_those_before_it(scene):
    class Log:
        def __init__(self):
            self.lines = []

        def save_state(self):
            return self.lines

        def load_state(self, data):
            self.lines[:] = data

    class Picky(Log):
        def load_state(self, data):
            super().load_state(data)
            if "bad" in data:
                raise RuntimeError("no")

    log, picky = scene.add_resource(Log()), scene.add_resource(Picky())
    picky.lines.append("bad")
    snapshot = scene.snapshot()
    log.lines, picky.lines, entity = ["kept"], ["good"], scene.spawn()
    with pytest.raises(hv.BadFileError, match=r"snapshot: resource Picky .*RuntimeError: no"):
        scene.restore(snapshot)
    assert (log.lines, picky.lines, scene.alive(entity)) == (["kept"], ["good"], True)


def test_a_saves_pictures_serve_its_checks_and_stay_only_if_it_loads(scene):
    dot = scene.assets.add("dot", Image.new("RGB", (2, 2), "red"))
    scene.spawn(hv.Gob(), hv.Animation([dot]))
    scene.burst(0, 0, image=dot)
    other = hv.Scene()
    with pytest.raises(hv.BadFileError):
        other.restore(scene.snapshot().replace(b'"born":', b'"reborn":'))
    assert not other.assets.added
    other.restore(scene.snapshot())
    assert other.assets.get(dot).pixels[0, 0].tolist() == [255, 0, 0, 255]


def test_limits(scene, monkeypatch):
    scene.assets.add("a", Image.new("RGB", (10, 10)))
    scene.spawn(), scene.spawn()
    monkeypatch.setattr(pictures, "MAX_SAVED_PIXELS", 99)
    with pytest.raises(hv.BadFileError, match="limit of 99 pixels"):
        hv.Scene().restore(scene.snapshot())
    monkeypatch.setattr(entities, "MAX_ENTITIES", 1)
    with pytest.raises(hv.BadFileError, match="2 entities; the limit is 1"):
        hv.Scene().restore(scene.snapshot())


def test_a_huge_file_is_refused_unread(scene, tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(256 * 2**20 + 1)
    with pytest.raises(hv.BadFileError, match="the limit is"):
        scene.load(tmp_path / "huge.json")


@pytest.fixture(params=["file", "snapshot"])
def old_save(request, tmp_path):
    """From a game whose Coin had only a `value`: two components, a nested one and a resource."""
    coin, bag = make_dataclass("Coin", ["value"]), make_dataclass("Bag", ["coin"])
    scene = hv.Scene()
    scene.register(coin, bag)
    scene.spawn(coin(5))
    scene.spawn(coin(5), bag(coin(7)))
    scene.add_resource(coin(9))
    scene.save(tmp_path / "old.json")
    return (tmp_path / "old.json").read_bytes() if request.param == "file" else scene.snapshot()


@dataclass
class Bag:
    coin: object


def test_a_field_added_with_a_default_still_loads(scene, old_save):
    @dataclass(slots=True)
    class Coin:
        value: int
        shiny: bool = True
        owners: list[str] = field(default_factory=list)

    scene.register(Coin, Bag)
    scene.restore(old_save)
    assert [scene.get(1, Coin), scene.get(2, Bag).coin] == [Coin(5), Coin(7)]
    assert scene.resource(Coin) == Coin(9)
    assert scene.get(1, Coin).owners is not scene.get(2, Coin).owners


def test_migrations_run_in_order_and_once(scene, old_save):
    @dataclass
    class Money:
        cents: int

    scene.register(Bag, Coin=Money)
    with pytest.raises(hv.BadFileError, match=r"field 'value'.*add a migration"):
        scene.restore(old_save)

    @scene.add_migration(3)
    def to_cents(save):
        for coin in save.records("Coin"):
            coin["cents"] = coin.pop("worth") * 100

    @scene.add_migration(2)
    def rename(save):
        for coin in save.records("Coin"):
            coin["worth"] = coin.pop("value")

    scene.restore(old_save)
    scene.restore(scene.snapshot())
    assert [money.cents for _, money in scene.query(Money)] == [500, 500]
    assert (scene.get(2, Bag).coin, scene.resource(Money)) == (Money(700), Money(900))


def test_our_migrations_come_before_the_games_and_a_failing_one_refuses(scene, monkeypatch):
    old, order = bytes(scene.snapshot()), []
    monkeypatch.setattr(
        DECLARATIONS["hv.Text"][0], "migrations", {4: lambda _: order.append("ours")}
    )
    scene.add_migration(2, lambda _: order.append("game"))
    scene.restore(old)
    assert order == ["ours", "game"]
    scene.add_migration(3, lambda save: save.document["gold"])
    with pytest.raises(hv.BadFileError, match=r"migration to game_version 3.*'gold'"):
        scene.restore(old)
    with pytest.raises(ValueError, match="already a migration"):
        scene.add_migration(3, print)
    with pytest.raises(ValueError, match="2 or more"):
        scene.add_migration(1, print)
