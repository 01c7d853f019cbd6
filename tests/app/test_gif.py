import io

import numpy as np
from PIL import Image, ImageSequence

from ecs_hyperview.app.gif import Gif


def recorded(*frames):
    gif = Gif()
    for frame in frames:
        gif.add(Image.fromarray(frame.astype(np.uint8)))
    image = Image.open(io.BytesIO(gif.encode()))
    return [np.asarray(it.convert("RGB")).astype(int) for it in ImageSequence.Iterator(image)]


def test_up_to_256_colours_are_kept_exactly():
    ramp = np.arange(256)[:, None, None].repeat(9, axis=1) // (1, 2, 3)
    noise = np.random.default_rng(0).integers(0, 256, (256, 1, 3)).repeat(9, axis=1)
    assert np.array_equal(recorded(ramp, noise), [ramp, noise])


def test_a_gradient_stays_smooth_among_more_colours():
    frame = np.arange(150)[:, None, None].repeat(200, axis=1) // (1, 2, 3) + 20
    frame[:20, :20] = np.random.default_rng(0).integers(0, 256, (20, 20, 3))
    assert np.abs(recorded(frame)[0] - frame)[20:].max() <= 3
