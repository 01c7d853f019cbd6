"""What is heard, read from the mixed samples."""

import numpy as np
import pytest
from pytest import approx

import ecs_hyperview as hv
from ecs_hyperview.errors import BadFileError, MissingFileError
from ecs_hyperview.systems.audio import MAX_VOICES

RATE = 48_000


def heard(audio):
    """The left and right levels, once a change has settled."""
    return approx(audio.mix(0.01)[-1].tolist(), abs=1e-3)


def hertz(samples):
    return np.abs(np.fft.rfft(samples[:, 0])).argmax() * RATE / len(samples)


def test_mistakes_are_errors_even_in_silence_and_the_music_stays(audio, tmp_path):
    (tmp_path / "bad.ogg").write_text("no sound")
    audio.play_music("level.wav")
    for play in (audio.play, audio.play_music, audio.preload):
        with pytest.raises(MissingFileError, match=r"did you mean 'tone\.wav'"):
            play("ton.wav")
        with pytest.raises(BadFileError, match=r"bad\.ogg"):
            play("bad.ogg")
    for field, value in {"volume": np.nan, "pitch": 0, "pan": 2, "at": "me"}.items():
        with pytest.raises(ValueError, match=field):
            audio.play("tone.wav", **{field: value})
    with pytest.raises(ValueError, match="fade"):
        audio.play_music("tone.wav", fade_seconds=-1)
    assert (audio.music, list(audio.played), [0.5, 0.5]) == ("level.wav", [], heard(audio))


@pytest.mark.parametrize("pitch", [0.5, 1, 1.5, 2])
def test_pitch_scales_frequency_and_length(scene, audio, pitch):
    voice = audio.play("tone.wav", pitch=pitch)
    samples = audio.mix(2.5)
    assert hertz(samples) == approx(440 * pitch, abs=0.5)
    assert np.flatnonzero(samples[:, 0])[-1] == approx(RATE / pitch, abs=4)
    scene.step(round(60 / pitch) - 1)
    assert voice.playing
    scene.step()
    assert not voice.playing


def test_a_loop_follows_changes_of_pitch_until_it_is_stopped(scene, audio):
    voice = audio.play("tone.wav", loop=True)
    assert hertz(audio.mix(3)[-RATE:]) == 440
    voice.pitch = 1.25
    scene.step(600)
    assert (hertz(audio.mix(1)), voice.playing) == (550, True)
    voice.stop()
    assert (audio.mix(0.1).any(), voice.playing) == (False, False)


@pytest.mark.parametrize("how", ["play", "play_music"])
def test_a_loop_has_no_gap(audio, how):
    getattr(audio, how)("ramp.wav", loop=True)
    assert np.array_equal(audio.mix(5)[:, 0] * 32768, np.arange(5 * RATE) % 30000)


def test_music_that_does_not_loop_ends(audio):
    audio.play_music("ramp.wav", loop=False)
    assert np.array_equal(audio.mix(1)[:, 1] * 32768, [*range(30000), *[0] * 18000])


def test_pan_keeps_the_near_side_and_a_change_does_not_click(audio):
    voice = audio.play("sides.wav", loop=True)
    assert heard(audio) == [0.25, -0.5]
    for pan, levels in ((-1, [0.25, 0]), (1, [0, -0.5]), (0.5, [0.25 * 0.5412, -0.5])):
        voice.pan = pan
        samples = audio.mix(0.01)
        assert samples[-1] == approx(levels, abs=1e-4)
        assert np.abs(np.diff(samples, axis=0)).max() < 0.003


def test_fades_are_straight_lines(scene, audio):
    voice = audio.play("level.wav", loop=True, volume=0.8, fade_seconds=1)
    assert audio.mix(1)[:, 0] == approx(np.linspace(0, 0.4, RATE), abs=1e-4)
    voice.stop(0.5)
    voice.volume = 1
    voice.stop(5)
    assert audio.mix(1)[:, 0] == approx(np.linspace(0.4, -0.4, RATE).clip(0), abs=1e-4)
    scene.step(29)
    assert voice.playing
    scene.step()
    assert not voice.playing


def test_volumes_multiply_and_reach_what_is_playing(audio):
    audio.play("level.wav", volume=0.5, pan=-1)
    audio.play_music("level.wav", volume=0.8).pan = 1
    audio.volume, audio.bus("music").volume, audio.bus("master").volume = 0.5, 0.25, 0.8
    assert heard(audio) == [0.5 * 0.5 * 0.5 * 0.8, 0.5 * 0.8 * 0.5 * 0.25 * 0.8]
    audio.bus("effects").muted = True
    assert heard(audio) == [0, 0.04]
    audio.muted = True
    assert heard(audio) == [0, 0]


def test_a_voice_follows_its_entity_as_the_camera_hears_it(scene, audio):
    car = scene.spawn(gob := hv.Gob(hv.disc(5), 400, 300))
    engine = audio.play("level.wav", loop=True, at=car)
    # Half the view's diagonal is 500 pixels.
    for gob.x, levels in ((400, [0.5, 0.5]), (0, [0.5, 0]), (1400, [0, 0.25]), (1900, [0, 0])):
        assert heard(audio) == levels
    scene.camera.x += 1500
    assert heard(audio) == [0.5, 0.5]
    audio.play("low.wav", at=car)
    scene.despawn(car)
    assert (engine.playing, [0.02, 0.02]) == (False, heard(audio))


def test_copies_that_start_together_are_one_and_the_oldest_gives_way_before_a_loop(scene, audio):
    hum, first = audio.play("low.wav", loop=True), audio.play("low.wav")
    audio.play("low.wav")
    assert heard(audio) == [0.04, 0.04]
    for _ in range(MAX_VOICES + 2):
        audio.play("low.wav")
        audio.update()
    assert (hum.playing, first.playing) == (True, False)
    assert heard(audio) == [0.02 * MAX_VOICES] * 2


def test_music_crossfades(audio):
    audio.play_music("level.wav")
    audio.mix(0.1)
    audio.play_music("sides.wav", fade_seconds=1)
    assert audio.mix(1)[:, 1] == approx(np.linspace(0.5, -0.5, RATE), abs=1e-4)
    audio.play_music("level.wav", fade_seconds=1)
    audio.stop()
    assert (audio.music, audio.mix(0.1).any()) == (None, False)


def test_under_another_scene_music_and_loops_wait_and_effects_ring_out(scene, audio, make):
    audio.play_music("ramp.wav")
    audio.play("sides.wav", loop=True, volume=0)
    audio.play("low.wav")
    audio.mix(0.1)
    audio.bus("effects").volume, audio.volume = 0.5, 1
    scene.stack.push(menu := make())
    scene.stack.step()
    assert (menu.audio.music, menu.audio.bus("effects").volume) == (None, 0.5)
    assert heard(menu.audio) == [0.01, 0.01]
    menu.audio.mix(1)
    scene.stack.pop()
    scene.stack.step()
    assert audio.mix(0.1)[0, 0] * 32768 == 4800


@pytest.mark.parametrize("asks_again", [False, True])
def test_music_can_go_on_across_scenes_without_a_break(scene, audio, make, asks_again):
    audio.play_music("ramp.wav", across_scenes=True)
    for turn in range(3):
        assert scene.stack.top.audio.mix(0.1)[0, 0] * 32768 == 4800 * turn
        level = make()
        if asks_again:
            level.audio.play_music("ramp.wav")
        scene.stack.replace(level)
        scene.stack.step()
        assert level.audio.music == "ramp.wav"
    level.audio.stop_music()
    assert not level.audio.mix(0.1).any()


@pytest.mark.parametrize("in_a_new_scene", [False, True])
def test_music_that_is_fading_out_starts_again_when_asked_for(scene, make, in_a_new_scene):
    scene.audio.play_music("level.wav", across_scenes=True).stop(0.1)
    if in_a_new_scene:
        scene.stack.push(make())
    audio = scene.stack.top.audio
    audio.play_music("level.wav")
    scene.stack.step()
    audio.mix(0.2)
    assert heard(audio) == [0.5, 0.5]


def test_a_new_scene_crossfades_to_its_own_music(scene, audio, make):
    audio.play_music("level.wav", across_scenes=True)
    level = make()
    level.audio.play_music("sides.wav", fade_seconds=1)
    scene.stack.replace(level)
    scene.stack.step()
    assert level.audio.mix(1)[:, 1] == approx(np.linspace(0.5, -0.5, RATE), abs=1e-4)


def test_a_rewind_ends_the_loops_that_began_later_and_keeps_the_rest(scene, audio):
    car = scene.spawn(hv.Gob(hv.disc(5), 400, 300))
    engine = audio.play("low.wav", loop=True, at=car)
    scene.step()
    snapshot = scene.snapshot()
    truck = audio.play("level.wav", loop=True, at=scene.spawn(hv.Gob(hv.disc(9), 400, 300)))
    scene.step()
    siren = audio.play("level.wav", loop=True)
    scene.restore(snapshot)
    scene.spawn(hv.Gob(hv.disc(9), 400, 300))
    assert (engine.playing, truck.playing, siren.playing) == (True, False, False)
    assert heard(audio) == [0.02, 0.02]


def test_a_load_leaves_no_loop_on_a_stranger(scene, audio, make):
    other = make()
    tree = other.spawn(hv.Gob(hv.box(9, 9), 400, 300))
    other.step(5)
    assert scene.spawn(hv.Gob(hv.disc(5), 400, 300)) == tree
    engine = audio.play("level.wav", loop=True, at=tree)
    scene.restore(other.snapshot())
    assert (engine.playing, audio.mix(0.1).any()) == (False, False)


def test_sound_changes_no_hash(scene, audio, make):
    quiet = make()
    for each in (scene, quiet):
        ball = each.spawn(hv.Gob(hv.disc(5)), hv.Physics(vx=1))
    audio.play("tone.wav", loop=True, at=ball)
    audio.play_music("tone.wav")
    audio.bus("music").volume = 0.5
    for each in (scene, quiet):
        each.step(10)
        each.audio.mix(0.1)
    assert scene.state_hash() == quiet.state_hash()


@pytest.mark.parametrize("is_heard", [False, True])
def test_playing_is_the_same_after_a_rewind_whether_or_not_anyone_listened(scene, audio, is_heard):
    car = scene.spawn(hv.Gob())
    engine, horn = audio.play("low.wav", loop=True, at=car), audio.play("level.wav")
    snapshot = scene.snapshot()
    scene.despawn(car)
    for _ in range(40):
        scene.step()
        audio.mix(is_heard / 60)
    scene.restore(snapshot)
    assert (engine.playing, horn.playing) == (False, True)


def test_an_effect_can_be_restarted_within_a_frame(audio):
    audio.play("level.wav").stop()
    audio.play("level.wav")
    assert heard(audio) == [0.5, 0.5]


def test_a_view_hears_what_is_near_its_target_however_far_it_sees(scene, audio):
    hero = scene.spawn(hv.Gob(None, 5000, 5000))
    scene.spawn(hv.Gob(None, 200, 300), hv.Hud(), hv.View((400, 600), target=hero, zoom=0.1))
    audio.play("level.wav", at=(4800, 5000))
    audio.play("low.wav", at=(7000, 5000))
    assert heard(audio) == [0.5, 0]


@pytest.mark.parametrize(("away", "gain"), [(150, 1), (250, 1), (500, 0.5), (750, 0)])
def test_a_view_hears_by_its_own_size(scene, audio, away, gain):
    hero = scene.spawn(hv.Gob(None, 5000, 5000))
    scene.spawn(hv.Gob(None, 200, 300), hv.Hud(), hv.View((300, 400), target=hero))
    audio.play("level.wav", at=(5000 + away, 5000))
    assert heard(audio) == [0, 0.5 * gain]


def test_silent_repeats_do_not_cut_short_what_is_heard(audio):
    first = audio.play("level.wav")
    for _ in range(3 * MAX_VOICES):
        audio.play("low.wav")
    assert not first.playing
    assert heard(audio) == [0.5 + 0.02] * 2
    audio.stop()
    assert heard(audio) == [0, 0]
