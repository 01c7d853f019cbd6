import pytest
from menus import focused, tap, write

import ecs_hyperview as hv
from ecs_hyperview import ui


def form():
    scene, log = hv.Scene(), []
    scene.input.bind(jump="space")
    menu = ui.menu(
        scene,
        ui.slider("Volume", 0.5, name="volume", on_change=lambda value: log.append(value)),
        ui.text_field("Name", name="name"),
        ui.scroll(*(ui.button("Same", lambda n=n: log.append(n)) for n in range(9)), height=100),
        ui.row(ui.toggle("On", True), ui.choice("Size", [(1, 2), (3, 4)])),
        ui.rebind("Jump", "jump"),
        ui.label(lambda: "live"),
    )
    return scene, menu, log


def test_a_menu_made_with_the_scene_loads_whole_with_nothing_registered(tmp_path):
    scene, _, _ = form()
    tap(scene, "right down")
    write(scene, "Ann")
    tap(scene, "down " * 6)
    scene.save(tmp_path / "save.json")
    other, menu, log = form()
    other.load(tmp_path / "save.json")
    assert other.state_hash() == scene.state_hash()
    assert other.screenshot() == scene.screenshot()
    assert [it.value for it in menu.children[:2]] == [0.6, "Ann"]
    assert focused(menu) == "Same"
    tap(other, "enter")
    assert log == [5]


def test_a_widget_follows_its_entity_through_a_restore_and_even_back_from_being_closed():
    scene, menu, _ = form()
    volume, snapshot = ui.find(scene, "volume"), scene.snapshot()
    tap(scene, "left")
    menu.close()
    assert (volume.alive, volume.value, len(scene)) == (False, 0.4, 0)
    scene.restore(snapshot)
    tap(scene, "right")
    assert (volume.alive, volume.value) == (True, 0.6)


def test_a_menu_opened_during_play_needs_its_functions_registered(scene):
    scene.step()
    ui.menu(scene, ui.button("Go", lambda: None))
    with pytest.raises(hv.UnsaveableError, match="on_press is a lambda"):
        bytes(scene.snapshot())


def test_going_back_to_before_a_pause_menu_unpauses(scene):
    snapshot = scene.snapshot()
    ui.menu(scene, ui.back(), pause=True)
    paused = scene.snapshot()
    scene.restore(snapshot)
    assert not scene.paused
    scene.restore(paused)
    tap(scene, "escape")
    assert not scene.paused
    assert len(scene) == 0


def test_a_button_may_load_a_save_while_paused(scene):
    kept = []
    ui.menu(
        scene, ui.button("Load", lambda: scene.restore(kept[0])), toggle := ui.toggle("T", False)
    )
    scene.paused = True
    kept.append(scene.snapshot())
    tap(scene, "down enter up enter")
    assert toggle.value is False


def test_drawing_and_asking_change_no_state():
    scene, menu, _ = form()
    before = scene.state_hash()
    scene.screenshot()
    assert focused(menu)
    assert menu.rect
    assert scene.state_hash() == before
