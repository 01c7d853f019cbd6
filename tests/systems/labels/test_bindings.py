"""A label or bar keeps its own function through a load."""

import json

import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.labels.bindings import Bindings


def build(extra=0, places=((10, 10), (10, 40), (10, 70))):
    scene = hv.Scene((200, 100))
    for _ in range(extra):
        scene.spawn(hv.Gob())
    for number, (x, y) in enumerate(places):
        scene.label(lambda number=number: f"label {number}", x, y)
    scene.bar(lambda: 0.25, 100, 10)
    scene.bar(lambda: 0.75, 100, 40)
    return scene


def shown(scene):
    found = scene.resource(Bindings).find
    widgets = [(e, kind) for kind in (hv.Text, hv.Bar) for e, _ in scene.query(kind)]
    return [found(*widget) and found(*widget)() for widget in widgets]


ALL = ["label 0", "label 1", "label 2", 0.25, 0.75]


@pytest.mark.parametrize("places", [[(10, 10), (10, 40), (10, 70)], [(10, 10)] * 3])
@pytest.mark.parametrize(("then", "now"), [(1, 0), (0, 1), (2, 0), (0, 7)])
def test_functions_do_not_follow_entity_ids(then, now, places):
    played, fresh = build(then, places), build(now, places)
    for _ in range(2):
        fresh.restore(played.snapshot())
        assert shown(fresh) == ALL
    assert fresh.state_hash() == played.state_hash()
    assert fresh.screenshot().tobytes() == played.screenshot().tobytes()


def test_a_label_that_has_moved_since_it_was_made_keeps_its_function():
    played, fresh = build(1), build()
    played.get(2, hv.Gob).y, played.get(3, hv.Gob).y = 40, 10
    fresh.restore(played.snapshot())
    assert shown(fresh) == ALL


def test_a_label_that_an_update_of_the_game_moved_keeps_its_function():
    fresh = build(places=[(10, 10), (50, 50), (10, 70)])
    fresh.restore(build().snapshot())
    assert shown(fresh) == ALL


def test_a_save_that_is_older_than_origins_goes_by_place(tmp_path):
    file, fresh = tmp_path / "save.json", build()
    build(1).save(file)
    document = json.loads(file.read_text())
    document["resources"] = [it for it in document["resources"] if it["$type"] != "hv.Bindings"]
    file.write_text(json.dumps(document | {"version": 1}))
    fresh.load(file)
    assert shown(fresh) == ALL


def test_a_label_made_in_play_needs_a_registered_function():
    def late():
        return "late"

    played, fresh = build(), build()
    played.step()
    played.label(late, 150, 80)
    with pytest.raises(hv.UnsaveableError, match=r"register\(late\)"):
        bytes(played.snapshot())
    for scene in (played, fresh):
        scene.register(late)
    fresh.restore(played.snapshot())
    assert shown(fresh) == [*ALL[:3], "late", *ALL[3:]]


def test_a_save_of_version_2_finds_its_functions_and_opens_without_one_that_is_lost(tmp_path):
    file, fresh, played = tmp_path / "save.json", build(), build(1)
    played.label("", 150, 80)
    played.save(file)
    document = json.loads(file.read_text())
    places = [("Text", 10, 10), ("Text", 10, 40), ("Text", 10, 70), ("Bar", 100, 10)]
    places += [("Bar", 100, 40), ("Text", 150, 80)]
    rows = [[e, kind, "<lambda>", x, y, e] for e, (kind, x, y) in enumerate(places, 2)]
    next(it for it in document["resources"] if it["$type"] == "hv.Bindings")["$state"] = rows
    file.write_text(json.dumps(document | {"version": 2}))
    fresh.load(file)
    assert shown(fresh) == [*ALL[:3], None, *ALL[3:]]


def test_a_function_outlasts_its_label_but_never_passes_to_other_text(small):
    empty = small.snapshot()
    label = small.label(lambda: "kept", 10, 10)
    full = small.snapshot()
    small.despawn(label)
    small.restore(full)
    assert shown(small) == ["kept"]
    small.restore(empty)
    small.spawn(hv.Gob(None, 10, 10, anchor=(0, 0)), hv.Text("other"))
    assert shown(small) == [None]


def test_the_functions_of_despawned_labels_do_not_pile_up(small):
    for _ in range(50):
        small.despawn(small.label(lambda: "", 0, 0))
    assert len(small.resource(Bindings)) == 0


def test_a_function_is_asked_once_a_frame_however_many_views_there_are(small):
    asked = []
    small.label(lambda: asked.append("label") or "Words", 0, 0)
    small.bar(lambda: asked.append("bar") or 0.5, 0, 30)
    for x in (50, 150):
        small.spawn(hv.Gob(None, x, 50), hv.Hud(), hv.View((40, 40)))
    small.screenshot()
    assert sorted(asked) == ["bar", "label"]
