import wave

import numpy as np
import pytest

import ecs_hyperview as hv


def write_wave(path, levels, rate):
    samples = np.round(np.asarray(levels) * 32768).astype("<i2")
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.ndim, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())


@pytest.fixture
def make(tmp_path):
    """Makes scenes. "level.wav" and "low.wav" are steady, so a sample of them shows the gain."""
    write_wave(tmp_path / "tone.wav", 0.5 * np.sin(np.arange(22050) * np.pi * 880 / 22050), 22050)
    write_wave(tmp_path / "level.wav", np.full(4000, 0.5), 8000)
    write_wave(tmp_path / "low.wav", np.full(4000, 0.02), 8000)
    write_wave(tmp_path / "sides.wav", np.tile([0.25, -0.5], (4000, 1)), 8000)
    write_wave(tmp_path / "ramp.wav", np.arange(30000) / 32768, 48000)
    return lambda: hv.Scene(assets=tmp_path)


@pytest.fixture
def scene(make):
    with make() as scene:
        yield scene


@pytest.fixture
def audio(scene):
    return scene.audio
