import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.demos import survivors
from ecs_hyperview.testing import step_until


@pytest.mark.slow
def test_a_hero_who_stands_still_is_overrun_by_a_crowd_that_keeps_its_room():
    scene = survivors.build()
    game = scene.resource(survivors.Game)
    step_until(scene, lambda: game.ending, limit=1500)
    scene.step(120)
    assert (game.ending, len(scene.query(survivors.Creep))) == ("Overrun", survivors.CROWD)
    x, y = scene.query(hv.Gob, survivors.Creep).read(hv.Gob, "x", "y")
    nearest = (x + 1j * y)[np.hypot(x, y).argsort()[:150]]
    gaps = np.sort(abs(nearest[:, None] - nearest), axis=1)[:, 1]
    assert np.median(gaps) > 15  # The smallest of them is 15 pixels across.


@pytest.mark.slow
def test_the_pilot_gathers_coins_for_more_blades():
    scene = survivors.build()
    scene.use(survivors.pilot)
    step_until(scene, lambda: len(scene.query(survivors.Blade)) == 5, limit=900)
    assert scene.resource(survivors.Game).health > 50
