import subprocess
import sys
from pathlib import Path

import numpy as np

from ecs_hyperview.assets.images.decoding import read_image
from ecs_hyperview.assets.sounds.sound import read_sound
from ecs_hyperview.backends import backend

ROOT = Path(__file__).parents[1]


def content(path):
    if path.suffix == ".png":
        pixels = read_image(path).astype(float)
        return pixels * pixels[..., 3:] / 255
    if path.suffix == ".wav":
        return read_sound(path, backend().open_decoder).samples / 256
    return np.array([ord(letter) * 1000.0 for letter in "".join(path.read_text().split())])


def test_the_scripts_draw_the_art_that_the_demos_ship(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/art/draw.py", tmp_path], check=True)
    drawn = list(tmp_path.iterdir())
    assert drawn
    for path in drawn:
        # Another release of Pillow or GEOS may round an edge differently.
        difference = np.abs(content(path) - content(ROOT / "demos/assets" / path.name))
        assert difference.mean() < 2, path.name
