import pytest

import ecs_hyperview as hv


@pytest.mark.parametrize(("seconds", "steps"), [(0, 1), (0.02, 2), (0.1, 6), (1, 60), (7, 420)])
def test_it_lasts_just_as_long_as_it_says(scene, seconds, steps):
    entity = scene.spawn(hv.Lifetime(seconds))
    scene.step(steps - 1)
    assert scene.alive(entity)
    scene.step()
    assert not scene.alive(entity)


def test_a_negative_time_is_refused(scene):
    with pytest.raises(ValueError, match=r"entity 1: Lifetime\.seconds"):
        scene.spawn(hv.Lifetime(-1))
