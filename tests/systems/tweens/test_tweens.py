import math
from dataclasses import dataclass

import pytest
from pytest import approx

import ecs_hyperview as hv


@dataclass
class Gauge:
    level: float = 0.0


@pytest.fixture
def gob(scene):
    return scene.get(scene.spawn(hv.Gob(), Gauge()), hv.Gob)


def track(scene, gob, steps):
    return [scene.step() or gob.x for _ in range(steps)]


@pytest.mark.parametrize(
    ("ease", "quarter"),
    [(hv.Ease.LINEAR, 16), (hv.Ease.IN, 4), (hv.Ease.OUT, 28), (hv.Ease.IN_OUT, 10)],
)
def test_a_quarter_of_the_way_through(scene, gob, ease, quarter):
    scene.tween(1, seconds=1, x=64, ease=ease)
    scene.step(15)
    assert gob.x == pytest.approx(quarter)


@pytest.mark.parametrize("ease", hv.Ease)
def test_every_ease_is_unbroken_and_ends_exactly(scene, gob, ease):
    done = []
    scene.tween(1, 4, x=0.3, opacity=0, ease=ease, then=lambda: done.append(scene.steps + 1))
    values = [0, *track(scene, gob, 245)]
    assert max(abs(values[i + 1] - values[i]) for i in range(245)) < 0.02
    assert (max(values) > 0.31) == (ease in (hv.Ease.BACK, hv.Ease.ELASTIC))
    assert (gob.x, gob.opacity, done, len(scene)) == (0.3, 0, [240], 1)


def test_an_overshoot_stays_in_the_fields_range(scene, gob):
    scene.tween(1, 0.5, opacity=0, scale=0, tint=(0, 0, 0), ease=hv.Ease.ELASTIC)
    for _ in range(30):
        scene.step()
        assert min(gob.opacity, gob.scale, *gob.tint) >= 0


def test_colours_points_degrees_and_a_games_own_fields(scene, gob):
    gob.anchor = (0, 0)
    scene.tween(1, 1, tint=(55, 155, 255), anchor=(1, 1), degrees=180)
    scene.tween(1, 1, of=Gauge, level=10)
    scene.step(30)
    assert gob.tint == (155, 205, 255)
    assert (*gob.anchor, gob.angle) == pytest.approx((0.5, 0.5, math.pi / 2))
    assert scene.get(1, Gauge).level == pytest.approx(5)


def test_delay_yoyo_and_times(scene, gob):
    scene.tween(1, 2 / 60, x=10, delay_seconds=2 / 60, yoyo=True, times=2)
    assert track(scene, gob, 12) == pytest.approx([0, 0, 5, 10, 5, 0, 5, 10, 5, 0, 0, 0])
    assert len(scene) == 1


def test_a_later_tween_takes_over_only_its_own_fields(scene, gob):
    scene.tween(1, 1, x=60, y=60)
    scene.tween(1, 0.1, x=0, delay_seconds=0.5)
    scene.step(33)
    assert gob.x == pytest.approx(15)
    scene.step(27)
    assert (gob.x, gob.y) == (0, 60)


def test_it_is_cancelled_by_despawning_it_or_its_target(scene, gob):
    tween = scene.tween(1, 1, x=60, times=None)
    scene.step(70)
    scene.despawn(tween)
    assert track(scene, gob, 2) == pytest.approx([10, 10])
    scene.tween(1, 0, x=5, then=pytest.fail)
    scene.despawn(1)
    scene.step()
    assert len(scene) == 0


@pytest.mark.parametrize(
    "end", [{"xx": 1}, {"width": 5}, {"opacity": 2}, {"x": (1, 2)}, {"tint": 3}, {"x": math.nan}]
)
def test_a_bad_field_is_refused_at_once(scene, gob, end):
    with pytest.raises(ValueError, match=next(iter(end))):
        scene.tween(1, 1, **end)
    assert len(scene) == 1


def test_a_saved_tween_goes_on(scene, gob):
    scene.tween(1, 1, x=60, tint=(255, 0, 0))
    scene.step(20)
    other = hv.Scene()
    for each in (scene, other):
        each.register(Gauge)
    other.restore(scene.snapshot())
    other.step(20)
    assert other.get(1, hv.Gob) == hv.Gob(None, pytest.approx(40), tint=(255, 85, 85))


@pytest.mark.parametrize("first_is_degrees", [True, False])
def test_angle_and_degrees_are_one_field_to_take_over(scene, first_is_degrees):
    entity = scene.spawn(gob := hv.Gob())
    scene.tween(entity, 2, **{"degrees" if first_is_degrees else "angle": 90})
    scene.step(30)
    scene.tween(entity, 0.5, **{"angle" if first_is_degrees else "degrees": 0})
    scene.step(60)
    assert gob.angle == 0


def test_two_overlapping_flashes_end_in_the_plain_colour(scene):
    entity = scene.spawn(gob := hv.Gob())
    for _ in range(2):
        scene.tween(entity, 0.5, tint="white", start={"tint": "red"})
        scene.step(15)
        assert gob.tint == approx((255, 127.5, 127.5), abs=0.5)
    scene.step(15)
    assert gob.tint == (255, 255, 255)


def test_a_field_that_holds_a_colours_name_fades(scene):
    entity = scene.spawn(hv.Gob(), text := hv.Text("hi", color="black"))
    scene.tween(entity, 1, of=hv.Text, color=(200, 100, 0, 55))
    scene.step(30)
    assert text.color == (100, 50, 0, 155)


@dataclass
class Tide:
    start: float = 0.0


def test_the_camera_and_a_resource_are_tweened_and_saved(scene):
    fresh = hv.Scene()
    for each in (scene, fresh):
        each.register(Tide)
    scene.tween(scene.camera, 1, zoom=3)
    with pytest.raises(TypeError, match=r"start is 8.*hv\.Tween"):
        scene.tween(scene.add_resource(Tide()), 1, start=8)
    scene.spawn(hv.Tween(None, of="Tide", end={"start": 8}, seconds=1))
    scene.step(15)
    fresh.restore(scene.snapshot())
    fresh.step(15)
    assert (fresh.camera.zoom, fresh.resource(Tide).start) == approx((2, 4))


def test_cancelling_stops_some_fields_or_all(scene):
    entity, other = scene.spawn(gob := hv.Gob()), scene.spawn(rest := hv.Gob())
    for each in (entity, other):
        scene.tween(each, 1, x=60, y=60, degrees=60, start={"x": 0})
    scene.tween(entity, 1, z=9, delay_seconds=0.5)
    scene.tween(scene.camera, 1, zoom=61)
    scene.step(10)
    hv.cancel_tweens(scene, entity, "x", "angle")
    scene.step(10)
    hv.cancel_tweens(scene, entity)
    hv.cancel_tweens(scene, scene.camera)
    scene.step(60)
    assert (gob.x, gob.y, gob.z, gob.degrees) == approx((10, 20, 0, 10))
    assert (rest.x, scene.camera.zoom) == approx((60, 21))


def test_a_wrong_target_or_start_is_named(scene):
    entity = scene.spawn(gob := hv.Gob())
    with pytest.raises(TypeError, match="give its entity"):
        scene.tween(gob, 1, x=1)
    with pytest.raises(ValueError, match=r"Tween\.begin"):
        scene.tween(entity, 1, x=1, start={"y": 0})
    with pytest.raises(ValueError, match="cannot be tweened from 'red'"):
        scene.tween(entity, 1, x=1, start={"x": "red"})


def test_each_of_the_cameras_effects_is_tweened_and_saved(scene):
    first, second = hv.Bloom(1), hv.Bloom(1)
    scene.camera.effects = [hv.Vignette(), first, second]
    scene.tween(first, 1, strength=0)
    scene.tween(second, 1, strength=3)
    scene.step(15)
    assert (first.strength, second.strength) == approx((0.75, 1.5))
    hv.cancel_tweens(scene, first)
    with hv.Scene() as other:
        other.restore(scene.snapshot())
        other.step(45)
        assert [it.strength for it in other.camera.effects] == approx([0.6, 0.75, 3])
    scene.camera.effects = []
    scene.step()
    assert len(scene) == 0
    with pytest.raises(TypeError, match=r"camera\.effects"):
        scene.tween(first, 1, strength=0)


def test_an_overshoot_stays_in_the_range_of_what_is_no_component(scene):
    lighting, shade = scene.add_resource(hv.Lighting()), hv.Vignette(0)
    scene.camera.effects = [shade]
    with pytest.raises(ValueError, match=r"Vignette\.strength cannot be tweened to 2"):
        scene.tween(shade, 1, strength=2)
    scene.tween(shade, 0.2, strength=1, ease=hv.Ease.BACK)
    scene.tween(lighting, 0.2, ambient=(0, 0, 0), ease=hv.Ease.BACK)
    scene.tween(scene.camera, 0.2, zoom=0.05, ease=hv.Ease.BACK)
    for _ in range(12):
        scene.step()
        assert shade.strength <= 1
        assert min(lighting.ambient) >= 0
    assert scene.camera.zoom == 0.05
