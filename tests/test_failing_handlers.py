"""A handler that raises costs the step none of its events or damage."""

import pytest

import ecs_hyperview as hv


@pytest.mark.parametrize("failing", [hv.Collided, hv.Damaged, hv.Exploded])
def test_the_rest_is_delivered_and_then_it_raises(scene, failing):
    heard = []
    scene.on(failing, lambda event: 1 / 0)
    for kind in (hv.Collided, hv.Damaged, hv.Exploded):
        scene.on(kind, lambda event: heard.append(type(event)))
    for y in (0, 100):
        for x, vx in ((0, 4), (12, 0)):
            scene.spawn(hv.Gob(hv.box(10, 10), x, y), hv.Physics(vx=vx), hv.HitPoints(1))
    with pytest.raises(ZeroDivisionError):
        scene.step()
    assert heard == [hv.Collided] * 2 + [hv.Damaged] * 4 + [hv.Exploded] * 4
    assert (len(scene.query(hv.HitPoints)), scene.steps) == (0, 1)
