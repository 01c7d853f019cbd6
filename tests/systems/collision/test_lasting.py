"""Contact that goes on."""

import math
from dataclasses import dataclass

import pytest
import shapely
from rocks import ball, block

import ecs_hyperview as hv


@dataclass
class Slime:
    pass


def leaning(scene, every, how="sensor"):
    """A slime that touches a hero from the first step on, and the steps in which that is told."""
    scene.register(Slime)
    hero = block(scene, 0, 0, mass=math.inf)
    scene.add(hero, hv.HitPoints(99))
    if how == "sensor":
        slime = ball(scene, 5, 0, 5, mass=0)
    else:
        scene.gravity = (0, 0.5)
        slime = block(scene, 0, -10, restitution=0)
        scene.add(slime, *[hv.RigidBody()] * (how == "rigid"))
    scene.add(slime, Slime())
    told = []

    @scene.on_collision(Slime, hv.HitPoints, every=every)
    def hurt(event):
        assert (event.a, event.b) == (slime, hero)
        told.append(scene.steps)

    return slime, told, hurt


@pytest.mark.parametrize("how", ["sensor", "plain", "rigid"])
def test_a_handler_is_called_again_while_the_contact_lasts(scene, how):
    slime, told, _ = leaning(scene, 0.5, how)
    scene.step(100)
    assert hv.touching(scene, slime) == [1]
    scene.get(slime, hv.Gob).x = 99
    scene.step(40)
    assert (told, hv.touching(scene, slime)) == ([0, 30, 60, 90], [])


@pytest.mark.parametrize(
    ("every", "steps"), [(None, [0]), (0, range(11)), (2.5 / 60, [0, 3, 5, 8, 10])]
)
def test_a_period_need_not_be_whole_steps(scene, every, steps):
    _, told, _ = leaning(scene, every)
    scene.step(11)
    assert told == list(steps)


def test_the_time_in_contact_is_saved_and_rewound(scene, tmp_path):
    _, told, _ = leaning(scene, 0.5)
    scene.step(20)
    scene.save(tmp_path / "save.json")
    saved = scene.snapshot()
    for go_back in (lambda: scene.restore(saved), lambda: scene.load(tmp_path / "save.json")):
        scene.step(17)
        go_back()
    scene.step(17)
    assert told == [0, 30, 30, 30]


def test_off_undoes_it(scene):
    slime, told, hurt = leaning(scene, 0.1)
    scene.step(7)
    scene.off(hv.Collided, hurt)
    scene.step(20)
    scene.add(ball(scene, 0, 0, 3, mass=0), Slime())
    scene.step(20)
    assert told == [0, 6]
    assert hv.touching(scene, slime) == [1, 3]


def test_a_handler_that_despawns_one_side_is_not_called_for_its_other_contacts(scene):
    for x in (-5, 5):
        scene.add(ball(scene, x, 0, 1, mass=0), Slime())
    scene.add(hero := ball(scene, 0, 0, 9, mass=0), hv.HitPoints(9))
    scene.step()
    calls = []
    scene.on_collision(hv.HitPoints, Slime, lambda e: calls.append(scene.despawn(e.a)), every=0)
    scene.step()
    assert (len(calls), hv.touching(scene, 1), hv.touching(scene, hero)) == (1, [], [])


@pytest.mark.parametrize("every", [-1, math.nan, "1"])
def test_a_bad_period_is_refused(scene, every):
    with pytest.raises(ValueError, match="every"):
        scene.on_collision(Slime, Slime, print, every=every)


def test_a_sword_swung_by_its_parent_angle_hits_every_target_on_its_arc(scene):
    arc = [-1.4 + n / 10 for n in range(29)]
    targets = [ball(scene, 50 * math.cos(a), 50 * math.sin(a), 1, mass=0) for a in arc]
    grip = hv.Parent(scene.spawn(hv.Gob()), angle=-1.5)
    sword = scene.spawn(hv.Gob(hv.box(60, 2), anchor=(0, 0.5)), hv.Outline(), grip)
    scene.tween(sword, 0.1, of=hv.Parent, angle=1.5)
    scene.step(8)
    assert [scene.collision(target).count for target in targets] == [1] * 29


def test_overlapping_finds_the_outlines_that_meet_a_shape(scene):
    box, disc, _ = block(scene, 0, 0), ball(scene, 30, 0, 10), block(scene, 90, 0)
    cup = [(0, 0), (2, 0), (2, 28), (28, 28), (28, 0), (30, 0), (30, 30), (0, 30)]
    cup = scene.spawn(hv.Gob(None, 0, 50), hv.Outline(cup), hv.Filter(2))
    assert hv.overlapping(scene, shapely.box(4, -1, 21, 99)) == [box, disc, cup]
    assert hv.overlapping(scene, shapely.box(4, -1, 21, 99), mask=2) == [cup]
    assert hv.overlapping(scene, shapely.box(4, 40, 21, 70)) == []
    assert hv.overlapping(scene, shapely.Point(36, 7.9999)) == [disc]
    assert hv.overlapping(scene, shapely.Point(36, 8.0001)) == []
    assert hv.overlapping(scene, shapely.Polygon()) == []
    with pytest.raises(TypeError, match="shapely"):
        hv.overlapping(scene, (0, 0, 9, 9))


def test_each_entity_keeps_its_own_count_and_partner_as_others_go(scene):
    pairs = [
        [scene.spawn(hv.Gob(hv.box(9, 9), 20 * place), hv.Outline()) for _ in "ab"]
        for place in range(20)
    ]
    scene.step()
    for first, _ in pairs[::2]:
        scene.despawn(first)
    for _ in range(2):
        scene.step()
        for first, second in pairs:
            assert (scene.collision(second).count, scene.collision(second).other) == (1, first)
        scene.restore(scene.snapshot())
