"""Sound through pyglet's own XAudio2 player, over a fake of the device."""

import gc
import wave
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from desktops import lift

import ecs_hyperview as hv
from ecs_hyperview.systems.audio import RETRY_FRAMES

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")


class Device:
    """Unplugged, it takes the players' voices away and makes no more, as pyglet's driver does."""

    def __init__(self):
        self.players, self.plugged = [], True
        self._xa2_driver, self.worker = MagicMock(), MagicMock()
        self._xa2_driver.return_voice = lambda voice, _: voice.is_emitter
        names = "on_driver_destroy delete play stop set_volume set_pitch"
        methods = lift("media/drivers/xaudio2/adaptation.py", names, {"_debug": lambda _: True})
        methods["__getattr__"] = lambda *_: lambda *_: None
        self._player_class = type("XAudio2AudioPlayer", (), methods)

    def create_audio_player(self, source, _):
        if not self.plugged:
            raise AttributeError("'NoneType' object has no attribute 'CreateSourceVoice'")
        player = self._player_class()
        player.driver, player.source, player.voice = self, source, MagicMock()
        vars(player).update(_playing=False, _xa2_source_voice=player.voice)
        self.players.append(player)
        return player

    def unplug(self):
        self.plugged = False
        for player in self.players:
            player.on_driver_destroy()


@pytest.fixture
def rig(tmp_path, monkeypatch):
    speaker = pytest.importorskip("ecs_hyperview.platform.speaker", exc_type=ImportError)
    device = Device()
    monkeypatch.setattr("pyglet.media.player.get_audio_driver", lambda: device)
    monkeypatch.setattr(speaker, "_sounding", [])
    for rate in (8000, 192_000):
        with wave.open(str(tmp_path / f"{rate}.wav"), "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes(np.arange(400, dtype="<i2").tobytes())
    with hv.Scene(assets=tmp_path) as scene:
        scene.audio.open()
        yield SimpleNamespace(audio=scene.audio, device=device)
        scene.audio.stop()
    gc.collect()


@pytest.mark.parametrize(("rate", "pitch"), [(8000, 0.5), (8000, 1.5), (192_000, 2)])
def test_a_mono_sound_keeps_its_pitch(rig, rate, pitch):
    rig.audio.play(f"{rate}.wav", pitch=pitch)
    (player,) = rig.device.players
    form = player.source.audio_format
    assert form.channels == 2, "XAudio2 resets the pitch of a mono voice"
    assert form.sample_rate <= 200_000
    assert form.sample_rate * player.voice.frequency == pytest.approx(rate * pitch)
    assert np.frombuffer(player.source.get_audio_data(12).data, "<i2").tolist() == [
        0,
        0,
        1,
        1,
        2,
        2,
    ]


@pytest.mark.parametrize("order", ["mute", "stop", "cover"])
def test_unplugging_the_device_is_one_warning_and_sound_returns_with_it(rig, order):
    audio, device = rig.audio, rig.device
    audio.play("8000.wav")
    audio.play_music("8000.wav")
    device.unplug()
    orders = {
        "mute": lambda: setattr(audio, "volume", 0.5),
        "stop": lambda: (audio.stop(), audio.play_music("8000.wav")),
        "cover": lambda: (audio.close(), audio.open()),
    }

    def go_on():
        orders[order]()
        for _ in range(2 * RETRY_FRAMES):
            audio.update()
            audio.play("8000.wav")

    with pytest.warns(UserWarning, match="without sound") as caught:
        go_on()
    assert len(caught) == 1
    device.plugged = True
    for _ in range(RETRY_FRAMES):
        audio.update()
    audio.play("192000.wav")
    music, effect = device.players[2:]
    assert (music.voice.play.call_count, effect.voice.play.call_count) == (1, 1)
