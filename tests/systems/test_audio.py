import os
import subprocess
import sys
import wave
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.errors import BadFileError, MissingFileError
from ecs_hyperview.systems.audio import MAX_VOICES


@pytest.fixture
def folder(tmp_path):
    for name in ("beep.wav", "tune.wav"):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(np.arange(400, dtype="<i2").tobytes())
    return tmp_path


@pytest.fixture
def audio(folder):
    with hv.Scene(assets=folder) as scene:
        yield scene.audio


@pytest.fixture
def voices(monkeypatch):
    """Stands in for the device, and lists every voice that was started."""
    started = []

    class Voice:
        lost = False

        def __init__(self, read, channels, rate, gain, pitch):
            self.read, self.gain, self.pitch, self.paused, self.ended = (
                read,
                gain,
                pitch,
                False,
                False,
            )
            started.append(self)

        def set_gain(self, gain):
            self.gain = gain

        def pause(self):
            self.paused = True

        def resume(self):
            self.paused = False

        def stop(self):
            self.ended = True

    speaker = SimpleNamespace(Voice=Voice, update=lambda: None)
    monkeypatch.setitem(sys.modules, "ecs_hyperview.platform.speaker", speaker)
    monkeypatch.setattr("ecs_hyperview.platform.speaker", speaker, raising=False)
    return started


def test_without_a_window_it_is_silent_but_keeps_count(audio, voices):
    audio.play("beep.wav")
    audio.play_music("tune.wav")
    assert (list(audio.played), audio.music, voices) == (["beep.wav"], "tune.wav", [])


def test_mistakes_are_errors_even_in_silence_and_the_music_stays(audio, folder):
    (folder / "bad.ogg").write_text("no sound")
    audio.play_music("tune.wav")
    for play in (audio.play, audio.play_music, audio.preload):
        with pytest.raises(MissingFileError, match=r"did you mean 'beep\.wav'"):
            play("bep.wav")
        with pytest.raises(BadFileError, match=r"bad\.ogg"):
            play("bad.ogg")
    with pytest.raises(ValueError, match="volume must be from 0 to 1"):
        audio.play("beep.wav", volume=float("nan"))
    with pytest.raises(ValueError, match="pitch"):
        audio.play("beep.wav", pitch=0)
    assert (audio.music, list(audio.played)) == ("tune.wav", [])


def test_volumes_multiply_and_reach_what_is_playing(audio, voices):
    audio.open()
    audio.play("beep.wav", volume=0.5, pitch=2)
    audio.play_music("tune.wav", volume=0.8)
    audio.volume = 0.5
    assert [(voice.gain, voice.pitch) for voice in voices] == [(0.25, 2), (0.4, 1)]
    assert [*voices[0].read(2)[:, 0], *voices[0].read(999)[:, 0]] == list(range(400))
    audio.muted = True
    assert [voice.gain for voice in voices] == [0, 0]


def test_an_effect_starts_once_a_frame_and_the_oldest_gives_way(audio, voices):
    audio.open()
    for _ in range(MAX_VOICES + 2):
        audio.play("beep.wav")
        audio.play("beep.wav")
        audio.update()
    assert [voice.ended for voice in voices] == [True] * 2 + [False] * MAX_VOICES


def test_music_waits_for_its_scene_to_be_shown_and_effects_ring_out(audio, voices):
    audio.play_music("tune.wav")
    audio.open()
    audio.play_music("tune.wav")
    audio.play("beep.wav")
    music, effect = voices
    audio.close()
    assert (music.paused, effect.paused, effect.ended) == (True, False, False)
    audio.open()
    assert not music.paused
    audio.stop()
    assert (music.ended, effect.ended, audio.music) == (True, True, None)


def test_a_device_that_fails_gives_one_warning(audio, monkeypatch):
    monkeypatch.setitem(sys.modules, "ecs_hyperview.platform.speaker", None)
    audio.open()
    with pytest.warns(UserWarning, match="without sound") as caught:
        audio.play("beep.wav"), audio.play("tune.wav")
    assert len(caught) == 1


PLAY_THROUGH_PYGLET = """
import sys, time
import pyglet
pyglet.options.audio = ("silent",)
import ecs_hyperview as hv

audio = hv.Scene().audio
audio.play("beep.wav")
audio.play_music("tune.wav")
assert "pyglet.media" not in sys.modules
audio.open()
from ecs_hyperview.platform.speaker import Voice
from ecs_hyperview.assets.sound import SoundStream

voice = Voice(SoundStream(hv.Scene().assets.find("beep.wav")).read, 1, 8000, 1.0, 1.0)
audio.play("beep.wav")
while not voice.ended:
    time.sleep(0.01)
    audio.update()
audio.close()
audio.open()
"""


def test_pyglet_plays_a_sound_to_its_end_and_the_process_exits_cleanly(folder):
    result = subprocess.run(
        [sys.executable, "-W", "error::UserWarning", "-c", PLAY_THROUGH_PYGLET],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(Path(hv.__file__).parents[1])},
        capture_output=True,
        text=True,
        timeout=60,
    )
    if "without sound" in result.stderr and not os.environ.get("CI"):
        pytest.skip("pyglet's media needs an OpenGL library")
    assert (result.returncode, result.stderr) == (0, "")
