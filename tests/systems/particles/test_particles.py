import math

import numpy as np
import pytest
from pictures import box_of, shot, use_renderer

import ecs_hyperview as hv
from ecs_hyperview.components.picture import Region
from ecs_hyperview.errors import MissingFileError
from ecs_hyperview.systems.particles.state import MAX_PARTICLES, Particles
from ecs_hyperview.systems.render.screen import frames_of


def centers(scene):
    quads = frames_of(scene)[0].quads
    return quads.origin + (quads.across + quads.down) / 2


@pytest.mark.parametrize("drag", [0, 1e-9, 0.05, 1])
def test_flight_matches_stepping_one_particle(scene, drag):
    style = {"speed": 4, "direction": -1, "spread": 0, "gravity": (0.02, 0.2), "life_seconds": 9}
    scene.burst(300, 200, 1, drag=drag, **style)
    place, velocity = np.array([300.0, 200.0]), 4 * np.array([math.cos(-1), math.sin(-1)])
    for _ in range(40):
        assert centers(scene)[0] == pytest.approx(place, abs=0.01)
        scene.step()
        velocity = (velocity + np.array(style["gravity"])) * (1 - drag)
        place += velocity


def test_a_burst_covers_its_ranges_evenly(scene):
    scene.burst(400, 300, 4000, speed=(2, 4), direction=1, spread=1)
    scene.step(10)
    dx, dy = (centers(scene) - (400, 300)).T
    for values, span in ((np.hypot(dx, dy), (20, 40)), (np.arctan2(dy, dx), (0.5, 1.5))):
        assert np.histogram(values, 4, span)[0] == pytest.approx([1000] * 4, rel=0.1)
    assert len(scene) == 0


@pytest.mark.parametrize("rate", [0, 1, 7, 60, 1000])
def test_an_emitter_gives_its_rate(scene, rate):
    scene.spawn(hv.Gob(), hv.Emitter(rate, life_seconds=5))
    scene.step(120)
    assert len(scene.resource(Particles)) == 2 * rate


def test_the_nozzle_turns_and_flips_with_the_gob(scene):
    gob = hv.Gob(None, 400, 300, angle=math.pi / 2, flip_x=True)
    scene.spawn(gob, hv.Emitter(offset=(-20, 0), direction=math.pi, spread=0, speed=2))
    scene.step(10)
    x, y = centers(scene).T
    assert x == pytest.approx(400, abs=0.01)
    assert (y.min(), y.max()) == pytest.approx((321, 339), abs=1.01)


def test_particles_outlive_their_emitter_and_then_leave_nothing(scene):
    emitter = hv.Emitter(life_seconds=(0.2, 0.5))
    entity = scene.spawn(hv.Gob(None, 400, 300), emitter)
    scene.step(5)
    emitter.active = False
    scene.step(2)
    scene.despawn(entity)
    assert len(centers(scene)) == 5
    scene.step(32)
    assert scene.resource(Particles).save_state()["groups"] == []


@pytest.mark.parametrize("renderer", ["opengl", "pillow"])
def test_size_colour_and_light_over_a_life(monkeypatch, renderer):
    use_renderer(monkeypatch, renderer)
    scene = hv.Scene(size=(60, 60))
    style = {"image": hv.box(2, 1), "speed": 0, "spread": 0, "size": (40, 0), "life_seconds": 1}
    scene.burst(30, 30, 3, colors=[(200, 0, 0), (0, 80, 0)], opacity=1, additive=True, **style)
    scene.step(30)
    pixels = shot(scene)
    assert (box_of(pixels), tuple(pixels[30, 30])) == ((20, 25, 40, 35), (255, 120, 0))


def build():
    scene = hv.Scene(size=(200, 200))
    spark = Region(hv.disc(4, "red"), 0, 0, 8, 4)
    scene.spawn(hv.Gob(None, 50, 50), hv.Physics(vx=1), hv.Emitter(77, image=spark, spin=0.2))
    scene.spawn(hv.Gob(None, 90, 120), hv.Emitter(radius=9, colors=("gold", (255, 0, 0, 40))))
    return scene


def test_particles_repeat_and_leave_chance_alone():
    first, second = build(), build()
    before = first.random.getstate()
    first.step(20)
    second.step(20)
    assert first.screenshot().tobytes() == second.screenshot().tobytes()
    assert first.random.getstate() == before


def test_particles_continue_after_a_load():
    first, second = build(), hv.Scene(size=(200, 200))
    first.step(20)
    second.restore(first.snapshot())
    for _ in range(2):
        assert first.screenshot().tobytes() == second.screenshot().tobytes()
        first.step(15)
        second.step(15)
    assert first.state_hash() == second.state_hash()


@pytest.mark.parametrize(("column", "value"), [(1, -1), (1, 0.5), (1, 1e9), (6, math.nan)])
def test_damaged_saved_particles_are_refused_whole(scene, column, value):
    scene.burst(0, 0, 3)
    particles = scene.resource(Particles)
    state = particles.save_state()
    state["groups"][0][1][0, column] = value
    with pytest.raises(ValueError, match="saved particles"):
        particles.load_state(state)
    assert len(particles) == 3


def test_the_number_in_the_air_is_bounded(scene):
    scene.spawn(hv.Gob(), hv.Emitter(1e30))
    scene.step(3)
    assert len(scene.resource(Particles)) == MAX_PARTICLES


def test_bad_values_are_named(scene):
    with pytest.raises(ValueError, match="burst: speed"):
        scene.burst(0, 0, speed=(1, math.nan))
    with pytest.raises(ValueError, match="finite point"):
        scene.burst(math.nan, 0)
    with pytest.raises(ValueError, match=r"Emitter\.colors"):
        scene.spawn(hv.Gob(), hv.Emitter(colors=(255, 0, 0)))
    with pytest.raises(MissingFileError):
        scene.spawn(hv.Gob(), hv.Emitter(image="gone.png"))
    assert (len(scene), len(scene.resource(Particles))) == (0, 0)


@pytest.mark.parametrize(
    ("flip_x", "flip_y", "muzzle"),
    [(False, False, (155, 102)), (True, False, (105, 102)), (False, True, (155, 108))],
)
def test_an_offset_stays_on_its_point_of_a_flipped_picture(scene, flip_x, flip_y, muzzle):
    gun = hv.Gob(hv.box(60, 10), 100, 100, anchor=(0, 0), flip_x=flip_x, flip_y=flip_y, opacity=0)
    scene.spawn(gun, hv.Emitter(offset=(55, 2), speed=0))
    scene.step(2)
    quads = frames_of(scene)[0].quads
    assert (quads.origin + (quads.across + quads.down) / 2)[0] == pytest.approx(muzzle, abs=0.01)
