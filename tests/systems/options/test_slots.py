import errno
import json
import os
import shutil
from pathlib import Path

import pytest
from menus import focused, labelled, tap

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.saves.migrations import VERSION


@pytest.fixture
def slots():
    return hv.SaveSlots("Game")


def test_a_slot_holds_a_save_and_tells_what_it_is(slots, player_root):
    scene = hv.Scene(background=(200, 0, 0))
    assert (slots.info(1), slots.latest(), player_root.exists()) == (None, None, False)
    scene.step(90)
    slots.save(scene, 2, "The cellar")
    info, other = hv.SaveSlots("Game").info(2), hv.Scene()
    assert (info.number, info.caption, info.seconds, slots.latest()) == (2, "The cellar", 1.5, 2)
    assert (info.thumbnail.size, info.thumbnail.getpixel((9, 9))) == ((240, 180), (200, 0, 0))
    slots.load(other, 2)
    assert other.state_hash() == scene.state_hash()
    slots.delete(2)
    slots.delete(2)
    assert list(slots.folder.iterdir()) == []
    with pytest.raises(hv.MissingFileError):
        slots.load(other, 2)
    with pytest.raises(ValueError, match="no slot 4"):
        slots.info(4)


@pytest.mark.parametrize("change", [{"slot": 7}, {"slot": {}}, {"thumbnail": "AAAA"}])
def test_a_save_is_good_even_if_its_description_is_not(slots, scene, change):
    scene.step(60)
    slots.save(scene, 1, "Caption")
    slots.path(1).write_text(json.dumps(json.loads(slots.path(1).read_text()) | change))
    assert slots.info(1).number == 1
    slots.load(other := hv.Scene(), 1)
    assert other.steps == 60


def test_a_slot_holds_every_room_and_is_saved_from_a_menu_over_one(slots):
    def start():
        title = hv.Scene()
        hv.load_options(title, "Game")
        return title, hv.Rooms(title, {"hall": hv.Scene, "cave": hv.Scene})

    title, rooms = start()
    for number, room in ((3, "hall"), (1, "cave")):
        rooms.enter(room)
        title.stack.step(60)
        title.stack.push(menu := hv.Scene(), overlay=True)
        slots.save(menu, number)
    assert (slots.latest(), slots.info(1).caption, slots.info(1).seconds) == (1, "cave", 2)
    title, rooms = start()
    slots.load(title, 1)
    rooms.enter("hall")
    assert title.stack.top.steps == 60


@pytest.mark.parametrize("version", range(2, VERSION + 1))
def test_a_sample_slot_opens_whole(slots, scene, version):
    """scripts/sample_save.py wrote it."""
    slots.folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("samples") / f"slot-version{version}.json", slots.path(1))
    info, rooms = slots.info(1), hv.Rooms(scene, {"hall": hv.Scene, "cave": hv.Scene})
    assert (info.caption, info.seconds, info.thumbnail.getpixel((9, 20))) == (
        "Größe",
        2,
        (0, 0, 255),
    )
    assert info.saved_at.utcoffset() is not None
    slots.load(scene, 1)
    assert (rooms.current, rooms.scene.get(1, hv.Gob).x) == ("cave", 9)
    rooms.enter("hall")
    assert (rooms.scene.get(1, hv.Gob).x, rooms.seconds) == (7, 2)
    rooms.forget()
    assert rooms.seconds == 0


def test_the_latest_slot_is_right_when_the_clocks_go_back(slots, scene):
    for number, time in ((1, "02:10+01:00"), (2, "02:50+02:00")):
        slots.save(scene, number)
        note = {"slot": {"caption": "", "saved_at": f"2025-10-26T{time}"}}
        slots.path(number).write_text(json.dumps(json.loads(slots.path(number).read_text()) | note))
    assert (slots.latest(), slots.info(1).saved_at.hour) == (1, 2)


@pytest.mark.parametrize("listed", [False, True])
def test_a_damaged_save_is_set_aside(slots, scene, listed):
    slots.save(scene, 1)
    slots.path(1).write_bytes(half := slots.path(1).read_bytes()[:500])
    with pytest.warns(RuntimeWarning, match="set aside"):
        assert (slots.info(1) if listed else slots.save(scene, 1)) is None
    assert (slots.folder / "slot-1.json.damaged-1").read_bytes() == half


def test_a_newer_save_is_refused_and_kept_even_when_saved_over(slots, scene):
    newer = hv.Scene()
    newer.add_migration(2, lambda save: None)
    slots.save(newer, 1)
    data = slots.path(1).read_bytes()
    assert slots.info(1)
    with pytest.raises(hv.BadFileError, match="newer version"):
        slots.load(scene, 1)
    with pytest.warns(RuntimeWarning, match="newer version"):
        slots.save(scene, 1)
    assert (slots.folder / "slot-1.json.newer-1").read_bytes() == data


def test_a_scene_that_cannot_be_saved_leaves_the_slot_as_it_was(slots, scene):
    slots.save(scene, 1, "Good")
    scene.after(1, lambda: None)
    with pytest.raises(hv.UnsaveableError):
        slots.save(scene, 1, "Bad")
    assert slots.info(1).caption == "Good"


def test_the_load_screen_offers_only_what_exists(slots, scene):
    picked = []
    slots.save(scene, 2, "Cellar")
    menu = ui.slots(scene, slots, picked.append)
    assert focused(menu) == "Slot 2: Cellar"
    assert not labelled(menu, "Slot 1").enabled
    tap(scene, "enter")
    assert picked == [2]
    assert len(scene) == 0


def test_the_save_screen_asks_before_it_replaces(slots, scene):
    picked = []
    slots.save(scene, 1)
    menu = ui.slots(scene, slots, picked.append, saving=True)
    tap(scene, "enter enter")
    assert picked == []
    assert menu.alive
    tap(scene, "enter right enter")
    assert picked == [1]
    assert len(scene) == 0


def test_a_slot_that_cannot_be_read_just_now_stays_in_use(slots, scene, monkeypatch):
    def fail(_):
        raise OSError(errno.EMFILE, "Too many open files")

    for number in (1, 2):
        slots.save(scene, number, "Good")
    os.utime(slots.path(1), (1e9, 1e9))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", fail)
        with pytest.warns(RuntimeWarning, match="Too many"):
            assert slots.latest() == 2
        with pytest.raises(hv.BadFileError, match="Too many"):
            slots.save(scene, 2, "Unasked")
    assert (len(os.listdir(slots.folder)), slots.info(2).caption) == (2, "Good")
