import numpy as np
import pytest
from pictures import noise, shot, use_renderer

import ecs_hyperview as hv


@pytest.mark.parametrize(
    "effects",
    [
        [hv.Bloom(1.5, threshold=0.5, radius=16)],
        [hv.Vignette(0.9, start=0.2, color="navy")],
        [hv.ColorGrade(brightness=1.2, contrast=0.7, saturation=0.3, tint="gold")],
        [hv.Pixelate(7), hv.Vignette()],
    ],
)
def test_pillow_draws_the_built_in_effects_as_opengl_does(small, monkeypatch, effects):
    small.spawn(hv.Gob(small.assets.add("noise", noise(120, 100)), 60, 50))
    small.spawn(hv.Gob(hv.disc(12, "white"), 160, 50))
    plain, small.camera.effects = shot(small), effects
    use_renderer(monkeypatch, "opengl")
    expected = shot(small)
    use_renderer(monkeypatch, "pillow")
    assert np.abs(shot(small) - expected).mean() < 1.5 < np.abs(plain - expected).mean() / 3
