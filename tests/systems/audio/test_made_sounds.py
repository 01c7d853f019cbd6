"""`hv.sfx`, arrays as sounds, and pausing and seeking."""

from dataclasses import dataclass

import numpy as np
import pytest
from pytest import approx

import ecs_hyperview as hv

KINDS = ["coin", "jump", "shoot", "hit", "explosion", "power_up", "blip"]
RATE = 48_000


def heard(sound, seconds=1.2):
    with hv.Scene() as scene:
        scene.audio.play(sound)
        return scene.audio.mix(seconds)[:, 0]


def hertz(samples):
    spectrum = np.abs(np.fft.rfft(samples * np.hanning(len(samples)), RATE))
    return int(spectrum.argmax())


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_and_a_seed_give_one_sound_that_starts_and_ends_quietly(kind):
    one, other = heard(hv.sfx(kind, 1)), heard(hv.sfx(kind, 2))
    assert np.array_equal(one, heard(hv.sfx(kind, 1)))
    assert not np.array_equal(one, other)
    sounding = np.trim_zeros(one, "b")
    assert np.abs(one).max() == approx(0.5, abs=0.001)
    assert max(abs(one[0]), abs(sounding[-1]), abs(one[-1]), abs(one.mean())) < 0.01


@pytest.mark.parametrize("wave", ["square", "saw", "triangle", "sine"])
def test_settings_replace_what_the_seed_chose(wave):
    samples = heard(hv.sfx("blip", seconds=1, frequency=300, slide=1, wave=wave, volume=0.25))
    assert hertz(samples[:2400]) == approx(300 * 2**0.025, rel=0.02)
    assert hertz(samples[22800:25200]) == approx(300 * 2**0.5, rel=0.02)
    assert np.abs(samples).max() == approx(0.25, abs=0.001)
    assert not samples[RATE:].any()


@pytest.mark.parametrize("seed", range(4))
def test_a_jump_rises_and_a_shot_falls(seed):
    jump, shot = (heard(hv.sfx(kind, seed, seconds=0.4)) for kind in ("jump", "shoot"))
    assert hertz(jump[:2400]) < hertz(jump[12000:14400])
    assert hertz(shot[:2400]) > hertz(shot[12000:14400])


@pytest.mark.parametrize(
    "wrong", [{"kind": "moo"}, {"seed": 0.5}, {"seconds": 0}, {"wave": "sawtooth"}, {"slide": "up"}]
)
def test_a_bad_setting_is_named(wrong):
    with pytest.raises(ValueError, match=f"sfx: {next(iter(wrong))} is"):
        hv.sfx(**{"kind": "coin"} | wrong)


def test_a_made_sound_is_saved_and_listed_as_played(scene, tmp_path):
    @dataclass
    class Noisy:
        sound: object

    scene.register(Noisy)
    entity = scene.spawn(Noisy(hv.sfx("hit", 3, wave="sine")))
    scene.save(tmp_path / "s.json")
    scene.despawn(entity)
    scene.load(tmp_path / "s.json")
    scene.audio.play(scene.get(entity, Noisy).sound)
    assert list(scene.audio.played) == [hv.sfx("hit", 3, wave="sine")]


def test_an_array_plays_as_it_was_when_given(audio):
    levels = np.tile([0.25, -0.5], (100, 1))
    voice = audio.play(levels, rate=1000)
    audio.play(np.full(4800, 4096, np.int16))
    levels[:] = 0
    assert audio.mix(0.05)[-1].tolist() == [0.375, -0.375]
    assert voice.seconds == 0.1


@pytest.mark.parametrize(
    ("samples", "message"),
    [
        (np.zeros(0), "has 0 samples"),
        (np.zeros((2, 500)), r"shape \(2, 500\)"),
        (np.array(0.5), r"shape \(\)"),
        (np.array([np.nan]), "finite"),
        (np.arange(9, dtype=np.int64), "int64; give floats"),
    ],
)
def test_a_bad_array_is_refused(audio, samples, message):
    with pytest.raises((TypeError, ValueError), match=message):
        audio.play(samples)


def sample_number(audio):
    """Which sample of ramp.wav comes next, since its level is its number."""
    return round(float(audio.mix(1 / RATE)[0, 0]) * 32768)


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("call", ["play", "play_music"])
def test_a_voice_is_paused_sought_and_asked_where_it_is(scene, audio, call, loop):
    voice = getattr(audio, call)("ramp.wav", loop=loop)
    scene.step(6)
    audio.mix(0.1)
    voice.pause()
    scene.step(600)
    assert not audio.mix(1).any()
    assert (voice.playing, voice.paused) == (True, True)
    assert (voice.position, voice.mixed_position) == approx((0.1, 0.1))
    voice.resume()
    assert sample_number(audio) == 4800
    voice.seek(0.5)
    assert sample_number(audio) == 24000
    scene.step(12)
    audio.mix(0.2)
    wanted = 0.7 - 0.625 if loop else 0.625  # The file lasts 0.625 s.
    assert (voice.position, voice.mixed_position) == approx((wanted, wanted), abs=1e-4)
    assert voice.playing == loop


def test_paused_music_stays_so_through_a_scenes_pause_and_waits_for_its_end(scene, audio):
    audio.play_music("level.wav")
    audio.music_voice.pause()
    for paused in (True, False, True):
        scene.paused = paused
        assert not audio.mix(0.05).any()
    audio.music_voice.resume()
    audio.music_voice.seek(0.1)
    assert not audio.mix(0.05).any()
    scene.paused = False
    assert audio.mix(0.05)[-1, 0] == 0.5


def test_pitch_speeds_the_position_and_a_seek_keeps_the_volume(scene, audio):
    voice = audio.play("level.wav", volume=0.5)
    scene.step(6)
    voice.pitch = 2
    scene.step(6)
    assert voice.position == approx(0.3)
    voice.seek(0)
    assert audio.mix(0.01)[-1, 0] == 0.25
    with pytest.raises(ValueError, match=r"position must be from 0 to 0\.5"):
        voice.seek(1)
    voice.seek(0.5)
    assert not voice.playing
