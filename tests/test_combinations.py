"""Features that must agree with each other."""

import gc
import math
from collections import Counter

import numpy as np
import pytest
import shapely
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.geometry.shapes import Shape
from ecs_hyperview.kernel.curves.path import Path


def test_a_turned_flipped_scaled_child_in_perspective_is_drawn_hit_and_picked_alike(scene):
    image = Image.new("RGBA", (40, 20), "white")
    image.paste((0, 0, 0, 0), (10, 0, 40, 10))
    parent = scene.spawn(hv.Gob(None, 290, 200), hv.Physics(mass=0, vx=10, spin=math.pi / 6))
    child = scene.spawn(
        hv.Gob(scene.assets.add("ell", image), z=250, scale=1.5, flip_x=True, anchor=(0.25, 0.5)),
        hv.Parent(parent, x=100, angle=0.4),
        hv.Perspective(),
        hv.Outline(),
        hv.Pickable(),
    )
    scene.step()

    corners = np.array([0, 10, 10 + 10j, 40 + 10j, 40 + 20j, 20j])
    from_anchor = 3 * (40 - corners.conj() - (10 + 10j))
    corners = 300 + 200j + np.exp(1j * math.pi / 6) * (100 + from_anchor * np.exp(0.4j))
    expected = shapely.Polygon(np.c_[corners.real, corners.imag])
    assert scene.outline(child).symmetric_difference(expected).area < 1e-6

    drawn = np.asarray(scene.screenshot())[..., 0] > 127
    scene.remove(parent, hv.Physics)
    probes = {
        scene.spawn(hv.Gob(None, x, y, width=1, height=1), hv.Outline()): (x, y)
        for x in range(320, 500, 7)
        for y in range(190, 380, 7)
        if expected.boundary.distance(shapely.Point(x, y)) > 2
    }
    scene.step()
    inside = {probe for probe, at in probes.items() if expected.contains(shapely.Point(at))}
    assert len(inside) > 50
    assert {probe for probe, (x, y) in probes.items() if drawn[y, x]} == inside
    assert {probe for probe in probes if scene.collision(probe).collided} == inside
    assert {probe for probe, at in probes.items() if scene.pick(*at) == child} == inside


def busy(scene, index):
    """A breakable follower with a rider and an orbiter."""
    x, y = 40 + index % 10 * 75, 40 + index // 10 % 8 * 70
    body = scene.spawn(
        hv.Gob(hv.disc(12 + index / 1000)),
        hv.Outline(),
        hv.Physics(),
        hv.Spline([(x, y), (x + 9, y + 5), (x, y + index / 50)], end=hv.End.REVERSE, orient=True),
        hv.HitPoints(1),
        hv.Breakable(min_size=8),
        hv.Boundary(hv.Edge.BOUNCE),
    )
    scene.spawn(hv.Gob(), hv.Parent(body, x=3), hv.Animation([hv.box(2, 2), hv.box(3, 3)]))
    scene.spawn(hv.Gob(), hv.Orbit(body, radius=9, speed=0.2, tilt=1), hv.Lifetime(1))
    return body


def census():
    gc.collect()
    kinds = (Picture, Shape, Path, hv.Gob, hv.Spline, hv.HitPoints)
    things = gc.get_objects()
    return [sum(type(thing) is kind for thing in things) for kind in kinds], Counter(
        map(type, things)
    )


@pytest.mark.desktop
def test_ten_thousand_entities_broken_and_despawned_leave_nothing_behind(scene):
    def churn():
        bodies = [busy(scene, scene.steps * 20 + index) for index in range(30)]
        for body in bodies * 30:
            scene.spawn(hv.Gob(), hv.Parent(body))
        scene.step()
        for body in bodies:
            scene.damage(body, 1)
        scene.step(2)
        for (entity,) in scene.query():
            scene.despawn(entity)
        scene.step()

    def after(entities):
        while scene.next_entity < entities:
            churn()
        return census()

    (kept, objects), growth = after(5000), []
    for entities in (10_000, 20_000, 30_000):  # A cache fills once, and a leak never stops.
        kept_after, objects_after = after(entities)
        assert kept_after == kept
        growth.append(objects_after.total() - objects.total())
        objects = objects_after
    assert min(growth) < 300, growth


@pytest.mark.parametrize("moment", [0, 3, 12])
def test_a_restored_scene_goes_on_bit_for_bit(moment):
    first, second = (hv.Scene(contact_effect=True, gravity=(0, 0.1)) for _ in range(2))
    bodies = [busy(first, index) for index in range(6)]
    first.tween(bodies[5], 0.4, scale=2, ease=hv.Ease.BACK)
    for body in bodies[:3]:
        first.damage(body, 1, at=(0, 0))
    first.set_velocity(bodies[3], -9, 0)
    first.step(moment)
    second.restore(first.snapshot())
    for scene in (first, second):
        scene.damage(bodies[4], 1)
        scene.step(20)
    assert second.state_hash() == first.state_hash()
