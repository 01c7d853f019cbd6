import math

import numpy as np
import pytest
from rocks import block, record

import ecs_hyperview as hv
from ecs_hyperview.components.picture import Cut
from ecs_hyperview.systems.effects import MAX_SPARKS


def mortal(scene, x=100, points=100, factor=1, **physics):
    entity = block(scene, x, 100, **physics)
    scene.add(entity, hv.HitPoints(points, damage_factor=factor))
    return entity


def points(scene, entity):
    return scene.get(entity, hv.HitPoints).points


@pytest.mark.parametrize("restitution", [0, 1])
def test_each_side_pays_the_energy_of_the_impact_once(scene, restitution):
    events = record(scene, hv.Damaged)
    a = mortal(scene, mass=2, vx=3, restitution=restitution)
    b = mortal(scene, 130)
    scene.step(30)
    assert [points(scene, a), points(scene, b)] == pytest.approx([97, 97])
    assert events == [hv.Damaged(a, pytest.approx(3), b), hv.Damaged(b, pytest.approx(3), a)]


def test_against_a_wall_only_its_own_mass_and_the_normal_speed_count(scene):
    scene.damage_scale = 0.5
    ball = mortal(scene, mass=4, vx=3, vy=1, factor=3)
    wall = block(scene, 130, 100, 10, 200, mass=math.inf)
    scene.add(wall, hv.HitPoints(100))
    scene.step(20)
    assert [points(scene, ball), points(scene, wall)] == pytest.approx([73, 91])


def test_resting_and_sensing_cost_nothing(scene):
    scene.gravity = (0, 0.5)
    box = mortal(scene, restitution=0)
    block(scene, 100, 110, 100, 10, mass=math.inf)
    block(scene, 50, 100, vx=9, response=hv.Response.NONE, gravity_scale=0)
    scene.step(100)
    assert points(scene, box) == 100


def test_a_bullet_that_its_handler_despawns_still_does_damage(scene):
    rock, bullet = mortal(scene), block(scene, 50, 100, vx=10)
    scene.on(hv.Collided, lambda _: scene.despawn(bullet))
    scene.step(9)
    assert points(scene, rock) == pytest.approx(75)


def test_damage_by_hand_is_not_scaled(scene):
    events = record(scene, hv.Damaged)
    scene.damage_scale = 9
    entity = mortal(scene, factor=0)
    scene.damage(entity, 30, source=77)
    assert (points(scene, entity), events) == (70, [hv.Damaged(entity, 30, 77)])
    for amount in (math.nan, -1, None):
        with pytest.raises(ValueError, match="entity 1"):
            scene.damage(entity, amount)
    with pytest.raises(KeyError, match="HitPoints"):
        scene.damage(scene.spawn(), 1)
    scene.damage(entity, math.inf)
    scene.step(2)
    scene.damage(entity, 1)
    assert len(events) == 2


def test_it_explodes_once_while_it_exists_and_then_goes(scene):
    entity, first, second = mortal(scene), scene.spawn(), scene.spawn()
    gob, seen = scene.get(entity, hv.Gob), []
    scene.on(hv.Exploded, lambda e: seen.append((e.entity, e.gob, e.source, scene.alive(entity))))
    scene.damage(entity, 100, first)
    scene.damage(entity, 100, second)
    scene.step(8)
    assert seen == [(entity, gob, first, True)]
    assert not scene.alive(entity)
    assert np.asarray(scene.screenshot())[90:110, 90:110, 0].max() > 200
    assert scene.within(100, 100, 50) == []
    scene.step(30)
    assert len(scene) == 2


def test_a_handled_explosion_waits_until_the_points_have_been_above_zero(scene):
    events = record(scene, hv.Exploded)
    scene.on(hv.Exploded, lambda event: setattr(event, "handled", True))
    entity = mortal(scene, points=0)
    scene.add(entity, hv.Breakable())
    scene.step(2)
    scene.damage(entity, 5)
    scene.step(2)
    assert (len(events), len(scene)) == (1, 1)
    scene.get(entity, hv.HitPoints).points = 1
    scene.damage(entity, 5)
    scene.step(2)
    assert len(events) == 2


def test_a_handler_may_despawn_it_and_it_needs_no_gob(scene):
    entity = mortal(scene, points=0)
    scene.spawn(hv.HitPoints(0), hv.Breakable())
    scene.on(hv.Exploded, lambda _: scene.despawn(entity))
    scene.step()
    assert len(scene) == 0


def test_a_chain_of_explosions_advances_one_link_a_step(scene):
    events = record(scene, hv.Exploded)
    barrels = [mortal(scene, 100 + 20 * index, points=1) for index in range(6)]

    @scene.on(hv.Exploded)
    def blast(event):
        for other in scene.within(event.gob.x, event.gob.y, 20):
            scene.damage(other, 1, event.entity)

    scene.damage(barrels[0], 1)
    for count in range(1, 7):
        scene.step()
        assert [event.entity for event in events] == barrels[:count]


@pytest.mark.parametrize("contact_effect", [False, True])
def test_a_new_contact_plays_a_spark_if_asked(scene, contact_effect):
    scene.contact_effect = contact_effect
    block(scene, 100, 100, vx=5, restitution=0)
    block(scene, 112, 100)
    scene.step(3)
    sparks = [gob for _, gob in scene.query(hv.Gob, without=hv.Physics)]
    assert [gob.x for gob in sparks] == pytest.approx([107] * contact_effect, abs=2)
    scene.step(15)
    assert len(scene) == 2


def test_a_crowd_plays_only_so_many_sparks(scene):
    scene.contact_effect = True
    for _ in range(30):
        scene.spawn(hv.Gob(hv.box(5, 5)), hv.Outline())
    scene.step()
    assert len(scene) == 30 + MAX_SPARKS


def test_points_written_long_after_the_spawn_are_noticed(scene):
    entity = mortal(scene)
    scene.step(5)
    scene.get(entity, hv.HitPoints).points = 0
    scene.step()
    assert not scene.alive(entity)


def test_all_still_explode_once_one_bad_breakable_is_mended(scene):
    first, second = mortal(scene), mortal(scene, 300)
    scene.add(first, breakable := hv.Breakable())
    scene.step()
    breakable.max_pieces = 1
    for entity in (first, second):
        scene.damage(entity, math.inf)
    with pytest.raises(ValueError, match="max_pieces"):
        scene.step()
    breakable.max_pieces = 5
    scene.step()
    assert not scene.alive(first)
    assert not scene.alive(second)


def test_equal_cuts_keep_sharing_one_picture_as_restores_make_them_anew(scene):
    cuts = [Cut(hv.disc(9), [(0, 0), (9, 0), (0, 9)]) for _ in range(4)]
    assert len({scene.assets.get(cut) for cut in cuts}) == 1
