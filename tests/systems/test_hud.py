from pictures import GREEN, RED, box_of, shot

import ecs_hyperview as hv
from ecs_hyperview.systems.render import hud_entities


def test_riders_of_riders_are_on_the_hud_until_it_is_taken_away(small):
    panel = small.spawn(hv.Gob(None, 20, 20), hv.Hud())
    icon = small.spawn(hv.Gob(), hv.Parent(panel, x=10))
    badge = small.spawn(hv.Gob(hv.box(4, 4, RED)), hv.Parent(icon, y=10))
    small.spawn(hv.Gob(), hv.Parent(small.spawn(hv.Gob())))
    small.camera.x += 10
    small.step()
    assert hud_entities(small) == {panel, icon, badge}
    assert box_of(shot(small)) == (28, 28, 32, 32)
    small.remove(panel, hv.Hud)
    assert box_of(shot(small)) == (18, 28, 22, 32)


def test_a_riders_particles_are_on_the_hud(small):
    panel = small.spawn(hv.Gob(None, 20, 20), hv.Hud())
    sparks = hv.Emitter(image=hv.box(4, 4, GREEN), speed=0, size=4, opacity=1, spread=0)
    small.spawn(hv.Gob(), hv.Parent(panel, x=10), sparks)
    small.camera.x += 500
    small.step(3)
    assert box_of(shot(small)) == (28, 18, 32, 22)
