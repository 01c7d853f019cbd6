import pytest
from pictures import BLUE, GREEN, RED, box_of, shot

import ecs_hyperview as hv

COLORS = {"color": GREEN, "back": RED}


@pytest.mark.parametrize(("value", "full"), [(0.25, 25), (-1, 0), (7, 100)])
def test_a_hud_bar_is_filled_by_its_function(renderer, small, value, full):
    small.bar(lambda: value, 10, 20, **COLORS)
    small.camera.x = 5000
    pixels = shot(small)
    assert box_of(pixels) == (10, 20, 110, 32)
    assert [tuple(p) for p in pixels[25, 10:110]] == [GREEN] * full + [RED] * (100 - full)


def test_a_health_bar_lies_upright_above_its_entity_and_over_others(renderer, small):
    health = hv.HitPoints(20)
    small.spawn(hv.Gob(hv.box(40, 20, BLUE), 100, 50, angle=1), health, hv.Bar(**COLORS))
    small.spawn(hv.Gob(hv.box(80, 80), 100, 50, z=50))
    health.points = 5
    pixels = shot(small)
    assert (box_of(pixels, GREEN), box_of(pixels, RED)) == ((80, 31, 90, 36), (90, 31, 120, 36))


def test_hit_points_added_later_give_the_maximum(small):
    entity = small.spawn(hv.Gob(None, 100, 50), hv.Bar(hide_full=True, **COLORS))
    small.add(entity, hv.HitPoints(8))
    assert box_of(shot(small)) is None
    small.get(entity, hv.HitPoints).points = 6
    assert box_of(shot(small), GREEN) == (50, 48, 125, 53)


def test_a_bad_value_from_a_function_is_named(small):
    entity = small.bar(lambda: float("nan"), 0, 0)
    with pytest.raises(ValueError, match=f"entity {entity}: Bar.value"):
        small.screenshot()


def test_a_bar_follows_every_kind_of_change_between_frames(small):
    other = small.spawn(hv.Gob(None, 900, 900), hv.Bar(0.1))
    entity = small.spawn(hv.Gob(None, 100, 50), hv.Bar(**COLORS), hv.HitPoints(100))
    before = small.snapshot()
    changes = [
        (lambda: None, 100),
        (lambda: small.damage(entity, 30), 70),
        (lambda: small.despawn(other), 70),
        (lambda: setattr(small.get(entity, hv.HitPoints), "maximum", 140), 50),
        (lambda: setattr(small.get(entity, hv.Bar), "width", 40), 20),
        (lambda: small.remove(entity, hv.HitPoints), 0),
        (lambda: small.add(entity, hv.Bar(0.25, **COLORS)), 25),
        (lambda: small.restore(before), 100),
    ]
    for change, length in changes:
        change()
        left, _, right, _ = box_of(shot(small), GREEN) or (0, 0, 0, 0)
        assert right - left == length
