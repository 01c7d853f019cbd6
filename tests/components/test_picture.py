import math
import weakref
from pathlib import Path

import pytest

from ecs_hyperview.components.picture import Cut, Region, box, disc


def test_descriptions_are_equal_however_they_were_spelled():
    assert box(2, 3, "red") == box(2.0, 3, color=[255, 0, 0]) == box(2, 3, "#ff0000ff")
    assert len({Region(Path("a.png"), margins=[0] * 4), Region("a.png")}) == 1


@pytest.mark.parametrize(
    ("make", "field"),
    [
        (lambda: box(0, 1), "box width"),
        (lambda: box(1, math.nan), "box height"),
        (lambda: disc(-1), "disc radius"),
        (lambda: disc(1, (0, 0, 256)), "disc color"),
        (lambda: box(1, 1, "blurple"), "box color"),
        (lambda: Region("a", -1), "Region x"),
        (lambda: Region(None), "Region source"),
        (lambda: Cut("a", [(0, 0), (1, 1)]), "Cut points"),
    ],
)
def test_a_bad_value_is_named(make, field):
    with pytest.raises(ValueError, match=field):
        make()


def test_a_box_is_shared_while_it_is_in_use_and_then_freed():
    made = box(17, 19, "teal")
    assert box(17, 19, "teal") is made
    assert box(17, 19, "navy") != made
    watch = weakref.ref(made)
    del made
    assert watch() is None
