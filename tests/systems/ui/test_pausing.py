"""A menu that pauses, with whatever else pauses, and with sounds."""

import wave

import pytest
from menus import tap

import ecs_hyperview as hv
from ecs_hyperview import ui


@pytest.mark.parametrize("before", [False, True])
@pytest.mark.parametrize("meanwhile", [False, True])
def test_the_scene_is_paused_until_the_last_menu_closes_then_as_the_game_set(
    scene, before, meanwhile
):
    scene.paused = before
    first, second = (ui.menu(scene, ui.back(), pause=True) for _ in range(2))
    scene.paused = meanwhile
    scene.stack.step(2)
    first.close()
    scene.stack.step(2)
    assert (scene.paused, scene.steps) == (True, 0)
    second.close()
    assert scene.paused == meanwhile


@pytest.mark.parametrize("own", [False, True])
def test_a_save_knows_whose_the_pause_is(scene, tmp_path, own):
    scene.paused = own
    ui.menu(scene, ui.back(), pause=True)
    scene.save(tmp_path / "save.json")
    other = hv.Scene()
    other.use(hv.plugins.menus)
    other.load(tmp_path / "save.json")
    assert other.paused
    tap(other, "escape")
    assert other.paused == own


@pytest.fixture
def noisy(tmp_path):
    """Its "hum.wav" is a steady quarter of full scale."""
    with wave.open(str(tmp_path / "hum.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((8192).to_bytes(2, "little") * 8000)
    return hv.Scene(assets=tmp_path)


def level(scene):
    return round(float(scene.audio.mix(0.1)[-1, 0]), 2)


def test_loops_and_music_wait_for_the_menu_even_under_another_scene(noisy):
    noisy.audio.play("hum.wav", loop=True)
    noisy.audio.play_music("hum.wav")
    stopped = noisy.audio.play("hum.wav", loop=True)
    menu = ui.menu(noisy, ui.back(), pause=True)
    assert level(noisy) == 0
    stopped.stop()
    noisy.stack.push(hv.Scene())
    noisy.stack.step()
    noisy.stack.pop()
    noisy.stack.step()
    assert level(noisy) == 0
    menu.close()
    assert level(noisy) == 0.5


def test_a_pause_has_sounds_of_its_own_and_the_music_that_crosses_scenes(noisy):
    noisy.audio.play_music("hum.wav", across_scenes=True)
    ui.menu(noisy, ui.back(), pause=True)
    noisy.audio.play("hum.wav")
    assert level(noisy) == 0.5


def test_a_loop_that_starts_in_the_rest_of_the_step_waits_too(noisy):
    noisy.on_press("p", lambda: ui.menu(noisy, ui.back(), pause=True))

    @noisy.add_system
    def engine(scene):
        scene.audio.play("hum.wav", loop=True)

    tap(noisy, "p")
    assert level(noisy) == 0


def test_a_button_has_the_sounds_of_the_theme(noisy):
    noisy.add_resource(ui.Theme(press_sound="hum.wav"))
    noisy.add_button("Go", 100, 40)
    noisy.input.click(100, 40, screen=True)
    noisy.step()
    assert list(noisy.audio.played) == ["hum.wav"]


def test_a_game_holds_the_pause_as_a_menu_does_and_a_save_leaves_that_out(scene, tmp_path):
    scene.resource(hv.Settings).hold_pause("photo")
    ui.menu(scene, ui.back(), pause=True).close()
    assert scene.paused
    scene.save(tmp_path / "save.json")
    scene.resource(hv.Settings).hold_pause("photo", False)
    scene.load(tmp_path / "save.json")
    assert not scene.paused


@pytest.mark.parametrize("own_scene", [False, True])
def test_the_music_slider_gives_a_sample_while_all_else_waits(noisy, own_scene):
    noisy.audio.play("hum.wav", loop=True)
    noisy.audio.play_music("hum.wav")
    if own_scene:
        noisy.stack.push(hv.Scene())
        noisy.stack.step()
    top = noisy.stack.top
    ui.options(top, pause=not own_scene)
    tap(noisy, "down")
    assert level(top) == 0
    for presses, volume in ((10, 0.5), (2, 0.4)):
        tap(noisy, "left " * presses)
        assert level(top) == pytest.approx(0.25 * volume, abs=0.011)
        top.audio.mix(1)
    top.audio.mix(2)
    assert level(top) == 0
