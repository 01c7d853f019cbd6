"""Each small demo shows the idea that it is there for."""

import math

import numpy as np
import pytest
from rocks import escaped

import ecs_hyperview as hv
from ecs_hyperview.demos import billiards, orbits, outlines, paths, picking, plugin, swarm
from ecs_hyperview.testing import step_until


def piloted(demo):
    scene = demo.build()
    scene.use(demo.pilot)
    return scene


def test_a_ship_is_knocked_off_its_path_and_rejoins_it():
    scene = piloted(paths)
    splines = [spline for _, spline in scene.query(hv.Spline)]
    step_until(scene, lambda: any(spline.physics_owned for spline in splines))
    struck = next(spline for spline in splines if spline.physics_owned)
    step_until(scene, lambda: not struck.physics_owned, limit=100)


def test_a_ball_is_pocketed_and_none_leaves_the_table():
    scene = piloted(billiards)
    step_until(scene, lambda: len(scene.query(billiards.Ball)) < 16, limit=2000)
    x, y = scene.query(hv.Gob, billiards.Ball).read(hv.Gob, "x", "y")
    assert billiards.LEFT < x.min() <= x.max() < billiards.RIGHT
    assert billiards.TOP < y.min() <= y.max() < billiards.BOTTOM


def test_a_planet_passes_behind_the_sun_and_shrinks():
    scene = orbits.build()
    planet, gob = next(row for row in scene.query(hv.Gob) if row[1].image == "planet1.png")
    near = scene.outline(planet).area
    step_until(scene, lambda: gob.z < -100)
    assert scene.outline(planet).area < 0.7 * near


def test_the_first_thing_is_selected_and_dragged():
    scene = piloted(picking)
    scene.step(46)
    gob = scene.get(scene.selected, hv.Gob)
    assert math.dist((gob.x, gob.y), (630, 310)) < 15


def test_the_drawn_edges_lie_on_the_outlines_and_turn_red():
    scene = piloted(outlines)
    edges = list(scene.query(hv.Gob, hv.Parent))
    step_until(scene, lambda: any(gob.tint == outlines.TOUCHED for _, gob, _ in edges))
    for edge, _, parent in edges:
        middle = scene.outline(edge).centroid
        assert scene.outline(parent.entity).boundary.distance(middle) < 1e-6


def test_the_net_hangs_from_its_springs_and_stiffer_ones_lift_it():
    scene = plugin.build()
    knots = scene.query(hv.Gob, hv.Pickable)
    scene.step(300)
    slack = knots.read(hv.Gob, "y").mean()
    scene.input.press("space")
    scene.step(200)
    assert 150 < knots.read(hv.Gob, "y").mean() < slack - 20
    assert not escaped(scene, knots.entities.tolist(), 800, 600)


def test_the_swarm_keeps_its_speed_and_clears_the_pointer():
    scene = swarm.build()
    scene.input.move_pointer(600, 310)
    school = scene.query(hv.Gob, swarm.Fish)
    scene.step(40)
    x, y = before = school.read(hv.Gob, "x", "y")
    assert (np.hypot(x - 600, y - 310) < 30).sum() == 0
    scene.step()
    assert np.hypot(*(school.read(hv.Gob, "x", "y") - before)) == pytest.approx(2.5)
