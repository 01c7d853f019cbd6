import numpy as np
import pytest
from pictures import shot

import ecs_hyperview as hv
from ecs_hyperview.systems.render import frames_of

CHANGES = {
    "words": lambda scene, label: setattr(scene.get(label, hv.Text), "text", "Other words"),
    "colour": lambda scene, label: setattr(scene.get(label, hv.Text), "color", "red"),
    "place": lambda scene, label: setattr(scene.get(label, hv.Gob), "x", 99),
    "opacity": lambda scene, label: setattr(scene.get(label, hv.Gob), "opacity", 0.5),
    "camera": lambda scene, label: setattr(scene.camera, "y", 60),
    "material": lambda scene, label: scene.add(label, hv.Material(flash=1, flash_color="red")),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_still_frame_is_kept_until_anything_changes(renderer, small, change):
    label = small.spawn(hv.Gob(None, 100, 50), hv.Text("Many letters"))
    before, [frame] = shot(small), frames_of(small)
    small.step()
    assert frames_of(small)[0] is frame
    assert np.array_equal(shot(small), before)
    CHANGES[change](small, label)
    assert not np.array_equal(shot(small), before)
