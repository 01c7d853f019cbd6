"""Who hears a placed sound in a split screen."""

import pytest

import ecs_hyperview as hv


@pytest.mark.parametrize("targets", [False, True])
@pytest.mark.parametrize(
    ("at", "level"), [((400, 300), 0), ((-3000, 0), 0), ((5000, 0), 0.5), ((5300, 0), 0.5)]
)
def test_the_halves_listen_and_not_the_camera_or_the_minimap(scene, audio, targets, at, level):
    for middle, x in ((200, 5000), (600, 5300)):
        aim = {"target": scene.spawn(hv.Gob(None, x, 0))} if targets else {"x": x}
        scene.spawn(hv.Gob(None, middle, 300), hv.Hud(), hv.View((400, 600), **aim))
    scene.spawn(hv.Gob(None, 400, 60), hv.Hud(), hv.View((90, 90), x=-3000, zoom=0.01))
    audio.play("level.wav", at=at)
    assert audio.mix(0.01)[-1].tolist() == pytest.approx([level, level], abs=1e-3)


def test_the_camera_listens_while_it_shows(scene, audio):
    scene.spawn(hv.Gob(None, 200, 300), hv.Hud(), hv.View((400, 600), x=9000))
    audio.play("level.wav", at=(400, 300))
    assert audio.mix(0.01)[-1].tolist() == pytest.approx([0.5, 0.5], abs=1e-3)
