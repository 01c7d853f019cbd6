"""Things made of parts."""

import pytest
from pytest import approx
from shapely import affinity

import ecs_hyperview as hv


def looks(gob):
    return gob.z, gob.scale, gob.opacity, gob.visible, gob.flip_x


def test_a_part_takes_only_what_it_opts_in_to(scene):
    card, face, rank, other = hv.Gob(), hv.Gob(), hv.Gob(), hv.Gob(z=3, scale=2)
    top = scene.spawn(card, hv.Hud())
    middle = scene.spawn(face, hv.Parent(top, z=1, scale=0.5, opacity=1, visible=True, flips=True))
    scene.spawn(rank, hv.Parent(middle, z=0.5, scale=3, opacity=0.5, visible=True))
    scene.spawn(other, hv.Parent(top))
    assert looks(rank) == (1.5, 1.5, 0.5, True, False)
    card.z, card.scale, card.opacity, card.visible, card.flip_x = 10, 4, 0.5, False, True
    scene.step()
    assert looks(face) == (11, 2, 0.5, False, True)
    assert looks(rank) == (11.5, 6, 0.25, False, False)
    assert looks(other) == (3, 2, 1, True, False)


def test_a_part_can_be_hidden_by_itself_and_that_is_saved(scene):
    part = scene.spawn(hv.Gob(), hv.Parent(scene.spawn(hv.Gob()), visible=False))
    scene.restore(scene.snapshot())
    scene.step()
    assert not scene.get(part, hv.Gob).visible
    scene.get(part, hv.Parent).visible = True
    scene.step()
    assert scene.get(part, hv.Gob).visible


@pytest.mark.parametrize(("across", "down"), [(-1, 1), (1, -1), (-1, -1)])
@pytest.mark.parametrize("anchor", [(0.5, 0.5), (0, 1)])
def test_a_part_that_flips_is_the_mirror_image_about_its_parents_middle(
    scene, across, down, anchor
):
    body = hv.Gob(hv.box(40, 60), 100, 200, anchor=anchor, scale=2)
    parent = scene.spawn(body)
    link = hv.Parent(parent, x=9, y=-4, angle=0.3, scale=1, flips=True)
    gun = hv.Gob(hv.box(30, 8), anchor=(0.1, 0.2))
    part = scene.spawn(gun, hv.Outline([(0, 0), (30, 2), (3, 8)]), link)
    mirrored = affinity.scale(
        scene.outline(part), across, down, origin=scene.outline(parent).centroid
    )
    body.flip_x, body.flip_y = across < 0, down < 0
    scene.step()
    assert scene.outline(part).symmetric_difference(mirrored).area == approx(0, abs=1e-6)


@pytest.mark.parametrize("field", [{"scale": -1}, {"opacity": 2}, {"z": "top"}])
def test_a_bad_value_is_refused(scene, field):
    with pytest.raises(ValueError, match=rf"Parent\.{next(iter(field))}"):
        scene.spawn(hv.Gob(), hv.Parent(scene.spawn(hv.Gob()), **field))
