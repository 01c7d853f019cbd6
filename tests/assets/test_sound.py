import random
import struct
import wave
from io import BytesIO

import numpy as np
import pytest
import soundfile
from mangle import mangled

import ecs_hyperview as hv
from ecs_hyperview.assets.sounds import sound
from ecs_hyperview.backends import backend
from ecs_hyperview.errors import BadFileError

RATE = 22_050
TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(RATE // 2) / RATE)


def read_sound(path):
    return sound.read_sound(path, backend().open_decoder)


def stream_sound(path, loop=False):
    return sound.SoundStream(sound.EncodedSound(path, backend().open_decoder), loop)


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
    stream = stream_sound(write_wav(tmp_path / "a.wav", [1, 2, 3]), loop=True)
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


def encoded(levels, kind, rate=RATE, **settings):
    with soundfile.SoundFile(
        out := BytesIO(), "w", rate, levels[0].size, format=kind, **settings
    ) as file:
        for at in range(0, len(levels), 8192):
            file.write(levels[at : at + 8192])
    return out.getvalue()


def bare_mp3(levels):
    """With a variable bit rate, and without the frame that states its length."""
    data = encoded(levels, "MP3", bitrate_mode="VARIABLE", compression_level=0.2)
    return data[data.index(data[:2], data.index(b"Xing") + 160) :]


def saved(tmp_path, data):
    (path := tmp_path / "sound").write_bytes(data)
    return path


def crc(data, polynomial, bits):
    value = 0
    for byte in data:
        value ^= byte << bits - 8
        for _ in range(8):
            value = (value << 1 ^ (polynomial if value >> bits - 1 else 0)) % 2**bits
    return value


def comment_block(comments):
    sized = (struct.pack("<I", len(text)) + text.encode() for text in comments)
    return struct.pack("<2I", 0, len(comments)) + b"".join(sized)


def flac(samples, bits=16, comments=(), length=None):
    """One frame of verbatim samples, laid out as RFC 9639 says."""
    count = len(samples)
    form = RATE << 44 | bits - 1 << 36 | (count if length is None else length)
    info = struct.pack(">2H6xQ16x", count, count, form)
    header = b"\xff\xf8\x70" + struct.pack(">BxH", {12: 4, 16: 8, 20: 10}[bits], count - 1)
    packed = int("".join(f"{sample % 2**bits:0{bits}b}" for sample in samples), 2)
    frame = header + bytes([crc(header, 7, 8), 2]) + packed.to_bytes(count * bits // 8)
    tags = comment_block(comments)
    blocks = b"\0\0\0\x22" + info + b"\x84" + len(tags).to_bytes(3) + tags
    return b"fLaC" + blocks + frame + crc(frame, 0x8005, 16).to_bytes(2)


def with_loop(wav, first, last, kind=0):
    chunk = b"LIST\1\0\0\0x\0" + struct.pack("<4sI28xI8x3I8x", b"smpl", 60, 1, kind, first, last)
    return b"RIFF" + struct.pack("<I", len(wav) + len(chunk) - 8) + wav[8:] + chunk


def with_ogg_comments(levels, comments, **settings):
    """Writes each as a title of the same length, and then renames it and mends the checksum."""
    with soundfile.SoundFile(out := BytesIO(), "w", 48_000, 1, format="OGG", **settings) as file:
        for field, text in zip(("title", "genre"), comments, strict=True):
            setattr(file, field, text[6:])
        for at in range(0, len(levels), 8192):
            file.write(levels[at : at + 8192])
    pages = out.getvalue().split(b"OggS", 3)
    page = bytearray(b"OggS" + pages[2])
    for field, text in zip((b"title=", b"genre="), comments, strict=True):
        at = page.lower().index(field)
        page[at : at + len(text)] = text.encode()
    page[22:26] = bytes(4)
    page[22:26] = crc(page, 0x04C11DB7, 32).to_bytes(4, "little")
    return b"OggS".join([*pages[:2], page[4:], pages[3]])


@pytest.mark.parametrize("length", [None, 0])
@pytest.mark.parametrize("bits", [12, 16, 20])
def test_flac_of_any_depth_decodes_exactly_even_with_no_stated_length(tmp_path, bits, length):
    twelve = np.arange(-2048, 2048, 64)
    path = saved(tmp_path, flac((twelve << bits - 12).tolist(), bits, length=length))
    assert read_sound(path).samples[:, 0].tolist() == (twelve * 16).tolist()
    assert stream_sound(path).seconds == 64 / RATE


def test_a_flac_that_lacks_samples_is_refused(tmp_path):
    with pytest.raises(BadFileError, match="part of it is missing"):
        read_sound(saved(tmp_path, flac(range(16), length=32)))


def test_a_variable_rate_mp3_with_no_header_is_read_to_its_end(tmp_path):
    levels = np.r_[np.random.default_rng(0).uniform(-0.5, 0.5, 5000), np.tile(TONE, 8)]
    path = saved(tmp_path, bare_mp3(levels))
    assert 0 <= len(read_sound(path).samples) - len(levels) < 2400  # The encoder's padding.
    assert stream_sound(path).seconds == read_sound(path).seconds


@pytest.mark.parametrize("kind", ["MP3", "OGG"])
def test_files_that_were_joined_are_all_read(tmp_path, kind):
    path = saved(tmp_path, encoded(TONE, kind) + encoded(np.c_[TONE, 0 * TONE], kind))
    right = read_sound(path).samples[:, 1].reshape(2, len(TONE)) / 32768
    assert right.std(axis=1) == pytest.approx([TONE.std(), 0], abs=0.02)
    with pytest.raises(BadFileError, match="different rates"):
        read_sound(saved(tmp_path, encoded(TONE, kind) + encoded(TONE, kind, 44_100)))


@pytest.mark.parametrize("kind", ["MP3", "OGG"])
def test_no_click_lies_between_the_blocks_that_are_decoded(tmp_path, kind):
    settings = {"bitrate_mode": "VARIABLE", "compression_level": 0.2} if kind == "MP3" else {}
    path = saved(tmp_path, encoded(np.tile(TONE, 12), kind, **settings))
    at_once = soundfile.read(path)[0]
    assert np.abs(read_sound(path).samples[:, 0] / 32768 - at_once).max() < 1e-3


def test_an_mp3_that_goes_from_mono_to_stereo_keeps_its_pitch(tmp_path):
    path = saved(tmp_path, bare_mp3(TONE) + bare_mp3(np.c_[TONE, TONE]))
    for half in np.array_split(read_sound(path).samples[:, 0], 2):
        assert np.abs(np.fft.rfft(half)).argmax() * RATE / len(half) == pytest.approx(440, abs=3)


def test_an_ogg_that_was_cut_off_has_the_length_of_what_is_left(tmp_path):
    data = encoded(np.random.default_rng(0).uniform(-0.5, 0.5, 5 * RATE), "OGG")
    path = saved(tmp_path, data[:-100])
    assert 3 < stream_sound(path).seconds == read_sound(path).seconds < 5


def test_a_wav_that_was_written_to_a_pipe_has_its_samples(tmp_path):
    data = write_wav(tmp_path / "a.wav", [1, 2, 3]).read_bytes()
    path = saved(tmp_path, data[:4] + bytes(4) + data[8:40] + bytes(4) + data[44:])
    assert read_sound(path).samples[:, 0].tolist() == [1, 2, 3]


@pytest.mark.parametrize(("kind", "rights"), [("WAV", (1, 5)), ("FLAC", (1, 5)), ("OGG", (2, 4))])
def test_surround_sound_keeps_its_sides(tmp_path, kind, rights):
    levels = np.zeros((len(TONE), 6))
    levels[:, rights] = TONE[:, None]
    heard = read_sound(saved(tmp_path, encoded(levels, kind))).samples.std(axis=0) / 32768
    assert heard == pytest.approx([0, TONE.std() * 1.707 / 2.414], abs=0.02)


@pytest.mark.parametrize(
    ("loop", "played"),
    [
        ((2, 4), "012342342342"),
        ((2, 4, 1), "012343234323"),
        ((2, 4, 2), "012343243243"),
        ((4, 6), "012345454545"),
        ((7, 9), "012345012345"),
        ((0, 0), "012345012345"),
    ],
)
def test_a_wav_repeats_its_sampler_loop(tmp_path, loop, played):
    path = saved(tmp_path, with_loop(write_wav(tmp_path / "a", range(6)).read_bytes(), *loop))
    assert "".join(map(str, stream_sound(path, loop=True).read(12)[:, 0])) == played
    assert stream_sound(path).read(12)[:, 0].tolist() == [*range(6)]


@pytest.mark.parametrize(
    ("comments", "start", "end"),
    [
        (["LOOPSTART=3", "LOOPLENGTH=4"], 3, 7),
        (["TITLE=a", "loop_end=7", "LoopStart=3"], 3, 7),
        (["LOOPSTART=3"], 3, 32),
        (["LOOPSTART=0:00.001"], 22, 32),
        (["LOOPSTART=soon", "LOOPLENGTH=0"], 0, 32),
    ],
)
def test_a_flac_repeats_the_loop_in_its_comments(tmp_path, comments, start, end):
    stream = stream_sound(saved(tmp_path, flac(range(32), comments=comments)), loop=True)
    assert stream.read(70)[:, 0].tolist() == [*range(end), *[*range(start, end)] * 20][:70]


@pytest.mark.parametrize(
    ("subtype", "start", "length"),
    [("VORBIS", 5001, 40_000), ("VORBIS", 59_000, 900), ("OPUS", 5001, 40_000)],
)
def test_an_ogg_loops_to_the_sample(tmp_path, subtype, start, length):
    levels = 0.5 * np.sin(np.arange(60_000) ** 1.5 / 4000)
    marks = [f"LOOPSTART={start}", f"LOOPLENGTH={length}"]
    path = saved(tmp_path, with_ogg_comments(levels, marks, subtype=subtype))
    whole = soundfile.read(path)[0]
    wanted = np.r_[whole[:start], np.tile(whole[start : start + length], 3)]
    heard = stream_sound(path, loop=True).read(len(wanted))[:, 0] / 32768
    assert np.abs(heard - wanted).max() < 1e-4


@pytest.mark.parametrize("call", ["play", "play_music"])
@pytest.mark.parametrize("periods", [1, 800])
def test_a_voice_goes_round_its_loop_without_a_click(tmp_path, call, periods):
    """The loop is whole periods of a tone, and silence follows it."""
    tone = np.round(16_384 * np.sin(np.arange(1013 + 50 * periods) * np.pi / 25))
    wav = write_wav(tmp_path / "a", np.r_[tone, np.zeros(500)]).read_bytes()
    with hv.Scene(assets=tmp_path) as scene:
        name = saved(tmp_path, with_loop(wav, 1013, len(tone) - 1)).name
        getattr(scene.audio, call)(name, loop=True).pitch = 2
        heard = scene.audio.mix(3)[:, 0]
    places = np.arange(len(heard)) * 2 * RATE / 48_000
    assert np.abs(heard - 0.5 * np.sin(places * np.pi / 25)).max() < 0.002
