import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from rocks import block, momentum, record

import ecs_hyperview as hv
from ecs_hyperview import demos

ART = Path(demos.__path__[0]) / "assets"


@dataclass
class Loot:
    items: list = field(default_factory=list)


def smash(scene, entity, at=None):
    """Breaks an entity with nothing moving meanwhile, and returns its pieces."""
    events = record(scene, hv.Broken)
    if any(isinstance(system, hv.PhysicsSystem) for system in scene.systems):
        scene.remove_system(hv.PhysicsSystem)
    scene.damage(entity, math.inf, at=at)
    scene.step()
    for effect, _ in scene.query(hv.Animation):
        scene.despawn(effect)
    (event,) = events
    assert event.entity == entity
    return event.pieces


def breakable(scene, gob, *others, **fields):
    return scene.spawn(gob, hv.HitPoints(10), hv.Breakable(**fields), *others)


@settings(max_examples=40)
@given(
    seed=st.integers(0, 999),
    image=st.sampled_from([ART / "rock1.png", ART / "slingshot.png", hv.box(60, 9), hv.disc(20)]),
    radius=st.none() | st.floats(3, 50),
    gob=st.fixed_dictionaries(
        {
            "angle": st.floats(-4, 4),
            "scale": st.floats(0.5, 2),
            "width": st.none() | st.floats(20, 150),
            "anchor": st.tuples(st.floats(-1, 2), st.floats(0, 1)),
            "flip_x": st.booleans(),
            "flip_y": st.booleans(),
            "z": st.floats(-200, 200),
        }
    ),
)
def test_pieces_cover_the_parent_and_carry_its_mass_and_momentum(seed, image, radius, gob):
    scene = hv.Scene(seed=seed)
    body = hv.Physics(8, vx=3, vy=-1, spin=0.1)
    others = (hv.Outline(radius=radius), hv.Perspective(), body)
    parent = breakable(scene, hv.Gob(image, 400, 300, **gob), *others)
    whole = scene.outline(parent)
    pieces = smash(scene, parent, at=(410, 290))
    outlines = [scene.outline(piece) for piece in pieces]
    masses = [scene.get(piece, hv.Physics).mass for piece in pieces]
    assert 5 <= len(pieces) <= 12
    assert shapely.area(outlines).sum() == pytest.approx(whole.area)
    covered = shapely.union_all(outlines, grid_size=1e-6)
    assert covered.symmetric_difference(whole, grid_size=1e-6).area < 1e-4 * whole.area
    assert masses == pytest.approx(8 * shapely.area(outlines) / whole.area)
    assert momentum(scene) == pytest.approx((24, -8))
    for piece, outline in zip(pieces, outlines, strict=True):
        place = scene.get(piece, hv.Gob)
        assert (place.x, place.y) == pytest.approx(outline.centroid.coords[0])


@pytest.mark.parametrize("name", ["rock2", "ship", "crate", "planet3"])
@pytest.mark.parametrize("flip", [False, True])
def test_the_pieces_put_together_are_the_picture(scene, name, flip):
    gob = hv.Gob(ART / f"{name}.png", 400, 300, flip_x=flip, tint=(255, 200, 90))
    parent = breakable(scene, gob, min_size=2)
    before = np.asarray(scene.screenshot(), dtype=int)
    smash(scene, smash(scene, parent)[-1])
    differs = (np.abs(np.asarray(scene.screenshot()) - before) > 24).any(axis=2)
    assert differs.sum() <= 0.005 * before.any(axis=2).sum()


@pytest.mark.parametrize("count", [1, 2, 3, 40])
def test_the_count_can_be_exact(scene, count):
    parent = breakable(scene, hv.Gob(ART / "slingshot.png"), min_pieces=count, max_pieces=count)
    assert len(smash(scene, parent)) == count


def test_counts_out_of_order_are_refused(scene):
    with pytest.raises(ValueError, match=r"entity 1: Breakable\.max_pieces is 12"):
        breakable(scene, hv.Gob(), min_pieces=13)


def test_it_breaks_finest_where_it_was_hit():
    near, far = [], []
    for seed in range(8):
        scene = hv.Scene(seed=seed)
        gob = hv.Gob(hv.box(100, 100), 200, 0, flip_x=True)
        breakable(scene, gob, hv.Physics(1e6), min_pieces=12)
        bullet = block(scene, 140, 0, vx=10)
        scene.step()
        scene.despawn(bullet)
        for piece, gob, _ in scene.query(hv.Gob, hv.Outline):
            (near if gob.x < 190 else far).append(scene.outline(piece).area)
    assert np.mean(near) < 0.7 * np.mean(far)


def test_pieces_fly_apart_without_harming_each_other(scene):
    hurt = record(scene, hv.Damaged)
    gob = hv.Gob(ART / "rock1.png", 400, 300)
    scene.damage(breakable(scene, gob, hv.Physics(8, vx=1), speed=2), 10)
    scene.step(40)
    assert len(hurt) == 1
    assert momentum(scene) == pytest.approx((8, 0), abs=1e-9)
    outlines = [scene.outline(piece) for piece, _ in scene.query(hv.Outline)]
    assert all(shapely.intersects(outline, outlines).sum() == 1 for outline in outlines)


def test_pieces_inherit_copies(scene):
    parts = (hv.Filter(4, mask=2), hv.Boundary(hv.Edge.WRAP), hv.UnderForce(), Loot(["gem"]))
    gob = hv.Gob(hv.box(50, 50), 99, 99)
    parent = breakable(scene, gob, *parts, hv.Pickable(selected=True), "note", inherit=(Loot,))
    pieces = smash(scene, parent)
    for piece in pieces:
        assert tuple(scene.get(piece, type(part)) for part in parts) == parts
        assert scene.get(piece, Loot).items is not parts[-1].items
        assert scene.get(piece, hv.Pickable) == hv.Pickable()
        assert not scene.has(piece, str)
        share = scene.outline(piece).area / 2500
        assert scene.get(piece, hv.HitPoints).points == pytest.approx(10 * math.sqrt(share))


@pytest.mark.parametrize(
    "gob", [hv.Gob(hv.disc(20)), hv.Gob(None), hv.Gob(None, width=9, height=70)]
)
def test_a_circle_leaves_polygons_that_keep_its_friction_and_top_speed(scene, gob):
    parent = breakable(scene, gob, hv.Outline(radius=20), hv.Physics(friction=0.4, max_speed=7))
    pieces = smash(scene, parent)
    whole = shapely.union_all([scene.outline(piece) for piece in pieces], grid_size=1e-6)
    assert whole.area == pytest.approx(math.pi * 20**2, rel=2e-3)
    assert whole.bounds == pytest.approx((-20, -20, 20, 20))
    for piece in pieces:
        physics = scene.get(piece, hv.Physics)
        assert (physics.friction, physics.max_speed) == (0.4, 7)
        assert scene.get(piece, hv.Outline).radius is None


def test_breaking_again_ends_at_the_least_size(scene):
    breakable(scene, hv.Gob(hv.box(100, 100), 400, 300), min_size=15, debris_seconds=1)
    while whole := list(scene.query(hv.Breakable)):
        assert scene.steps < 60
        assert scene.outline(whole[0][0]).area >= 15**2
        smash(scene, whole[0][0])
    areas = [scene.outline(piece).area for piece, _ in scene.query(hv.Lifetime)]
    assert len(areas) == len(scene)
    assert max(areas) < 15**2
    assert sum(areas) == pytest.approx(100 * 100)


def test_a_wall_leaves_pieces_that_can_fall(scene):
    wall = breakable(scene, hv.Gob(hv.box(1, 1), width=40, height=100), hv.Physics(math.inf))
    assert sum(scene.get(p, hv.Physics).mass for p in smash(scene, wall)) == pytest.approx(10)


@pytest.mark.parametrize(
    ("gob", "outline", "area"),
    [
        (hv.Gob(None, width=30, height=20, scale=2), hv.Outline(), 2400),
        (hv.Gob(None, flip_x=True), hv.Outline([(0, 0), (40, 0), (0, 30)]), 600),
        (hv.Gob(hv.box(9, 9, (0, 0, 0, 0))), hv.Outline(), 81),
        (hv.Gob(hv.box(9, 9), scale=0), hv.Outline(), 0),
        (hv.Gob(), hv.Outline(), 0),
    ],
)
def test_odd_parents(scene, gob, outline, area):
    parent = breakable(scene, gob, outline)
    whole = scene.outline(parent).buffer(1e-6)
    outlines = [scene.outline(piece) for piece in smash(scene, parent)]
    assert shapely.area(outlines).sum() == pytest.approx(area)
    assert all(map(whole.covers, outlines))


def test_real_sprites_break(scene, shared_data):
    for path in sorted((shared_data / "kenney").rglob("*.png"))[::3]:
        parent = breakable(scene, hv.Gob(path), hv.Outline())
        area = scene.outline(parent).area
        pieces = smash(scene, parent)
        assert 5 <= len(pieces) <= 12
        assert sum(scene.outline(piece).area for piece in pieces) == pytest.approx(area)
        for piece in pieces:
            scene.despawn(piece)


def test_pieces_of_a_rigid_body_are_rigid_and_turn_as_it_did(scene):
    body = hv.Physics(6, vx=2, spin=0.05)
    gob = hv.Gob(ART / "rock3.png", 400, 300)
    parent = breakable(scene, gob, body, hv.RigidBody(friction=0.9), speed=0)
    scene.step()
    middle = scene.outline(parent).centroid
    scene.remove_system(hv.BodySystem)
    for piece in smash(scene, parent):
        place, physics = scene.get(piece, hv.Gob), scene.get(piece, hv.Physics)
        turning = complex(place.x - middle.x, place.y - middle.y) * 0.05j
        assert complex(physics.vx, physics.vy) == pytest.approx(2 + turning, abs=1e-3)
        assert physics.spin == pytest.approx(0.05, abs=1e-4)
        assert scene.get(piece, hv.RigidBody).friction == 0.9


def test_the_least_mass_still_breaks(scene):
    parent = breakable(scene, hv.Gob(hv.box(40, 40)), hv.Physics(2e-30))
    assert all(scene.get(piece, hv.Physics).mass > 0 for piece in smash(scene, parent))
