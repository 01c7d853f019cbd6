import random
import wave

import numpy as np
import pytest
import soundfile
from mangle import mangled

from ecs_hyperview.assets import sound
from ecs_hyperview.assets.sound import SoundStream, read_sound
from ecs_hyperview.errors import BadFileError

RATE = 22_050
TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(RATE // 2) / RATE)


def write_wav(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.asarray(samples, "<i2").tobytes())
    return path


def test_a_wav_decodes_exactly(tmp_path):
    samples = [-32768, -1, 0, 1, 32767]
    assert read_sound(write_wav(tmp_path / "a.wav", samples)).samples[:, 0].tolist() == samples


@pytest.mark.parametrize(
    ("kind", "subtype"),
    [
        ("WAV", "PCM_U8"),
        ("WAV", "PCM_24"),
        ("WAV", "FLOAT"),
        ("OGG", None),
        ("MP3", None),
        ("FLAC", None),
    ],
)
@pytest.mark.parametrize("channels", [1, 2])
def test_a_tone_keeps_its_pitch_and_loudness_whatever_the_extension(
    tmp_path, kind, subtype, channels
):
    path = tmp_path / "tön 音.WAV"
    soundfile.write(path, np.tile(TONE[:, None], channels), RATE, subtype, format=kind)
    decoded = read_sound(path)
    left = decoded.samples[:, 0] / 32768
    assert (decoded.rate, decoded.samples.shape[1]) == (RATE, channels)
    assert np.abs(np.fft.rfft(left)).argmax() * RATE / len(left) == pytest.approx(440, abs=3)
    assert left.std() == pytest.approx(0.5 / 2**0.5, rel=0.1)


def test_kenneys_laser_is_the_same_sound_as_ogg_and_as_mp3(shared_data):
    ogg, mp3 = (read_sound(shared_data / f"kenney/sounds/laser1.{kind}") for kind in ("ogg", "mp3"))
    assert ogg.rate == mp3.rate
    assert np.corrcoef(ogg.samples[:20_000, 0], mp3.samples[:20_000, 0])[0, 1] > 0.9


def test_a_loop_has_no_gap(tmp_path):
    stream = SoundStream(write_wav(tmp_path / "a.wav", [1, 2, 3]), loop=True)
    assert [*stream.read(4)[:, 0], *stream.read(4)[:, 0]] == [1, 2, 3, 1, 2, 3, 1, 2]


def test_files_that_cannot_be_played_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sound, "MAX_EFFECT_SAMPLES", 4)
    (tmp_path / "text.ogg").write_text("not a sound")
    causes = {
        tmp_path / "text.ogg": "not a sound",
        write_wav(tmp_path / "none.wav", []): "no samples",
        write_wav(tmp_path / "slow.wav", [1], rate=5): "5 samples a second",
        write_wav(tmp_path / "long.wav", [1] * 5): "use play_music",
    }
    for path, cause in causes.items():
        with pytest.raises(BadFileError, match=f"{path.name}.*{cause}"):
            read_sound(path)


@pytest.mark.parametrize("kind", ["WAV", "OGG", "MP3", "FLAC"])
def test_a_damaged_file_gives_samples_or_our_error(tmp_path, kind, recwarn):
    path = tmp_path / "a"
    soundfile.write(path, TONE[:2000], RATE, format=kind)
    data, chance, refused = path.read_bytes(), random.Random(kind), 0
    for _ in range(100):
        path.write_bytes(mangled(data, chance))
        try:
            assert read_sound(path).samples.shape[1] in (1, 2)
        except BadFileError:
            refused += 1
    assert refused
    assert not recwarn
