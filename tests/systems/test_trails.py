import numpy as np
import pytest
from pictures import BLUE, RED, box_of, shot

import ecs_hyperview as hv
from ecs_hyperview.systems.render import capture, remember


def comet(scene, *more, **look):
    trail = hv.Trail(10 / 60, color=RED, **look)
    return scene.spawn(hv.Gob(None, 0, 50), hv.Physics(vx=10), trail, *more)


def test_a_trail_reaches_back_its_seconds_narrowing_and_fading(renderer, small):
    comet(small, width=20)
    small.step(15)
    red = shot(small)[..., 0]
    assert red[50, [48, 75, 100, 125]] == pytest.approx([0, 65, 129, 192], abs=3)
    assert (red[:, 100] > 64).sum() == 10


def test_a_trail_lies_under_its_gob_and_over_earlier_ones(renderer, small):
    small.spawn(hv.Gob(hv.box(200, 100, "white"), 100, 50))
    small.get(comet(small, end_width=8, end_opacity=1), hv.Gob).image = hv.box(6, 6, BLUE)
    small.step(15)
    assert shot(small)[50, [100, 150]].tolist() == [list(RED), list(BLUE)]


def test_between_steps_the_head_is_at_the_gob(small):
    comet(small, width=4, end_width=4, end_opacity=1)
    for _ in range(5):
        remember(small)
        small.step()
    assert box_of(capture(small, fraction=0.5))[2] == 45 + 2


def test_a_wrap_leaves_no_streak(small):
    comet(small, hv.Boundary(hv.Edge.WRAP), end_width=8, end_opacity=1)
    small.step(24)
    red = shot(small)[50, :, 0]
    assert red[180] and red[20]  # noqa: PT018
    assert not red[60:120].any()


def test_a_trail_takes_its_materials_blend(renderer, small):
    small.background = BLUE
    comet(small, hv.Material("add", flash=1), end_width=8, end_opacity=1)
    small.step(15)
    assert shot(small)[50, 100].tolist() == [255, 0, 255]


def test_a_trail_is_saved(small):
    comet(small)
    small.step(12)
    with hv.Scene(size=(200, 100)) as other:
        other.restore(small.snapshot())
        assert shot(other).any()
        assert np.array_equal(shot(other), shot(small))


@pytest.mark.parametrize("bad", [(1, float("nan")), (1e31, 0), (1, 2, 3), (1,), ("1", 2), None])
def test_a_bad_point_among_good_ones_is_refused(scene, bad):
    with pytest.raises(ValueError, match=r"Trail\.points"):
        scene.spawn(hv.Gob(), hv.Trail(points=((0, 0), bad, (5.5, 5))))


def test_a_trail_shows_while_its_gob_or_its_whole_middle_line_is_out_of_view(small):
    comet(small, end_width=8, end_opacity=1)
    below = comet(small, width=20, end_width=20, end_opacity=1)
    small.get(below, hv.Gob).y = 105
    small.step(25)
    assert shot(small)[[50, 97], 180].tolist() == [list(RED)] * 2


def test_a_bad_point_that_is_written_is_refused_by_the_frame(small):
    small.get(comet(small), hv.Trail).points = ((0, 0), (1, float("nan")))
    with pytest.raises(ValueError, match=r"Trail\.points"):
        small.draw()


def test_a_trail_keeps_to_its_gobs_parallax(small):
    comet(small, hv.Parallax(0), end_width=8, end_opacity=1)
    small.camera.x += 30
    small.step(15)
    assert box_of(shot(small)) == (50 - 4, 46, 150 + 4, 54)


def test_others_learn_of_new_points_and_a_bad_one_is_still_named(small):
    entity = small.spawn(hv.Gob(None, 10, 20), hv.Physics(vx=1), trail := hv.Trail())
    changes = small.changes(hv.Trail, "points")
    small.step()
    changes.take()
    small.step()
    assert (list(changes.take()), trail.points) == ([entity], ((12, 20), (11, 20)))
    trail.points = ((1, float("nan")),)
    for _ in range(2):
        with pytest.raises(ValueError, match=r"Trail\.points"):
            small.step()
