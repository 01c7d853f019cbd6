"""A spawn or an add that skips its hooks ends as one that calls them."""

import math

import pytest

import ecs_hyperview as hv


@pytest.fixture(params=["skipped", "called"])
def scene(request):
    scene = hv.Scene()
    if request.param == "called":
        for kind in hv.Gob, hv.Animation, hv.Tween:
            scene.on_add(kind, lambda entity, part: None)
    return scene


def test_a_move_before_the_first_step_counts_from_where_it_was_spawned(scene):
    gob, physics = hv.Gob(hv.box(4, 4), 10), hv.Physics(math.inf, motion=False)
    scene.spawn(physics, gob)
    gob.x = 13
    scene.step()
    assert physics.vx == 3


def test_a_refused_gob_leaves_no_entity(scene):
    other, shared = hv.Scene(), hv.Gob()
    other.spawn(shared)
    with pytest.raises(ValueError, match="another scene"):
        scene.spawn(shared, hv.Physics())
    with pytest.raises(FileNotFoundError):
        scene.spawn(hv.Gob("no such picture.png"), hv.Physics())
    assert (len(scene), scene.next_entity) == (0, 1)


def test_each_entity_shows_its_new_clip_at_once_and_hooks_hear_of_the_old_one(scene):
    walk, run = (hv.Animation([hv.box(size, 4), hv.box(size, 5)]) for size in (1, 2))
    gobs, dropped = [hv.Gob() for _ in range(3)], []
    entities = [scene.spawn(gob) for gob in gobs]
    for entity in entities:
        scene.animate(entity, walk)
    assert [gob.image for gob in gobs] == [hv.box(1, 4)] * 3
    scene.on_remove(hv.Animation, lambda entity, _: dropped.append(entity))
    for entity in entities:
        scene.animate(entity, run)
    assert [gob.image for gob in gobs] == [hv.box(2, 4)] * 3
    assert dropped == entities


def test_known_frames_are_still_refused_once_edited_or_with_bad_anchors(scene):
    frames, gob = [hv.box(4, 4)], hv.Gob(hv.box(9, 9))
    scene.spawn(hv.Gob(), hv.Animation(frames))
    entity = scene.spawn(gob)
    with pytest.raises(ValueError, match="anchors"):
        scene.add(entity, hv.Animation(frames, anchors=[(0, 0), (1, 1)]))
    frames.append("no such picture.png")
    with pytest.raises(FileNotFoundError):
        scene.add(entity, hv.Animation(frames))
    assert (gob.image, scene.has(entity, hv.Animation)) == (hv.box(9, 9), False)


def test_a_refused_tween_leaves_no_entity(scene):
    entity = scene.spawn(hv.Gob())
    with pytest.raises(ValueError, match="opacity"):
        scene.tween(entity, 1, opacity=7)
    assert (len(scene), scene.next_entity) == (1, entity + 1)
