"""The speaker, on miniaudio's null device: it calls for samples in real time, and drops them."""

import ctypes
import os
import subprocess
import sys
import time
import wave
from dataclasses import replace
from functools import partial
from pathlib import Path

import miniaudio
import pytest

import ecs_hyperview as hv
from ecs_hyperview.backends.desktop import DESKTOP, speaker
from ecs_hyperview.kernel.mixing.columns import PLACE
from ecs_hyperview.kernel.mixing.table import VoiceTable
from ecs_hyperview.systems.audio import scene_audio


@pytest.fixture
def rig(tmp_path, monkeypatch):
    with wave.open(str(tmp_path / "hum.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(800))
    own = speaker.DeviceSpeaker()
    monkeypatch.setattr(speaker, "Device", partial(speaker.Device, backend="null"))
    monkeypatch.setattr(scene_audio, "backend", lambda: replace(DESKTOP, speaker=lambda: own))
    with hv.Scene(assets=tmp_path) as scene:
        yield scene.audio, own
    own.close()


def wait_until_past(voice, place):
    deadline = time.monotonic() + 30
    while voice.track.values[PLACE] <= place:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_device_opens_with_the_first_sound_in_a_window(rig):
    audio, own = rig
    audio.open()
    audio.update()
    audio.close()
    music = audio.play_music("hum.wav")
    assert own.device is None
    audio.open()
    wait_until_past(music, 0)


@pytest.mark.skipif(sys.platform == "win32" or not VoiceTable().listen(), reason="needs C's usleep")
def test_sound_goes_on_while_a_step_holds_the_interpreter(rig):
    audio, _ = rig
    audio.open()
    values = audio.play("hum.wav", loop=True).track.values
    sleep_with_the_lock = ctypes.PyDLL(None).usleep
    before = values[PLACE]
    sleep_with_the_lock(500_000)
    assert values[PLACE] > before


def test_a_device_that_goes_is_one_warning_and_sound_returns_with_it(rig, monkeypatch):
    audio, own = rig
    audio.open()
    music = audio.play_music("hum.wav")

    def absent(*_):
        raise speaker.NoDeviceError

    def go_on():
        for _ in range(2 * speaker.RETRY_FRAMES):
            audio.update()
            audio.play("hum.wav")

    miniaudio.lib.ma_device_stop(own.device._device)  # noqa: SLF001
    with monkeypatch.context() as patch:
        patch.setattr(speaker, "Device", absent)
        with pytest.warns(UserWarning, match="without sound") as caught:
            go_on()
    assert (len(caught), own.device) == (1, None)
    place = music.track.values[PLACE]
    go_on()
    wait_until_past(music, place)


def test_a_device_that_is_plugged_in_after_the_first_sound_is_found(rig, monkeypatch):
    audio, _ = rig
    searches = []

    def absent(*_):
        searches.append(1)
        raise speaker.NoDeviceError

    audio.open()
    with monkeypatch.context() as patch:
        patch.setattr(speaker, "Device", absent)
        music = audio.play_music("hum.wav")
        for _ in range(6 * speaker.RETRY_FRAMES):
            audio.update()
    assert len(searches) == 3  # At once, and after waits of 1 and 2.
    for _ in range(speaker.RETRY_FRAMES):
        audio.update()
    wait_until_past(music, 0)


def test_a_library_that_fails_gives_one_warning(rig, monkeypatch):
    audio, _ = rig
    monkeypatch.setitem(sys.modules, "_miniaudio", None)
    audio.open()
    with pytest.warns(UserWarning, match="without sound") as caught:
        audio.play("hum.wav"), audio.update(), audio.play_music("hum.wav")
    assert len(caught) == 1


EXIT_WHILE_PLAYING = """
import functools, sys, time
import ecs_hyperview as hv
from ecs_hyperview.backends.desktop import speaker

if sys.argv[1]:
    speaker.Device = functools.partial(speaker.Device, backend=sys.argv[1])
audio = hv.Scene().audio
audio.play_music("hum.wav")
assert "_miniaudio" not in sys.modules
audio.open()
time.sleep(0.2)
"""


@pytest.mark.usefixtures("rig")
@pytest.mark.parametrize("backend", ["null", ""])
def test_a_process_exits_cleanly_in_the_middle_of_a_sound(tmp_path, backend):
    result = subprocess.run(
        [sys.executable, "-c", EXIT_WHILE_PLAYING, backend],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(Path(hv.__file__).parents[1])},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (result.returncode, result.stderr) == (0, "")
