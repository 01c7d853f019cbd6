import numpy as np
from pictures import shot

import ecs_hyperview as hv
from ecs_hyperview.graphics.text import atlas, shaping
from ecs_hyperview.systems.render import frames_of


def test_the_atlas_is_bounded_and_what_it_evicted_comes_back(small, monkeypatch):
    monkeypatch.setattr(atlas, "MAX_TEXELS", 30_000)
    text = small.get(small.label("Gem", 10, 10, stroke=1), hv.Text)
    first = shot(small)
    for text.size in range(21, 60):
        frames_of(small)
        images = [image for strike in atlas.GLYPH_ATLAS.values() for image in strike.values()]
        assert sum(image.width * image.height for image in images) <= 30_000
        assert len(atlas.GLYPH_ATLAS) <= len(images)
    text.size = 20
    assert np.array_equal(shot(small), first)


def test_a_glyph_is_painted_once_for_all_the_labels_and_colours_that_use_it(small):
    for number, color in enumerate(["red", "lime", "gold"]):
        small.label("7", 10 + 20 * number, 10, color=color)
    quads = frames_of(small)[0].quads
    assert (len(quads), len(quads.pictures)) == (3, 1)


def test_the_lines_that_are_kept_shaped_are_bounded(small, monkeypatch):
    monkeypatch.setattr(shaping, "MAX_REMEMBERED", 500)
    for number in range(1000, 1500):
        hv.measure_text(small, str(number))
    assert len(shaping.SHAPED_LINES) <= 500 / 4
