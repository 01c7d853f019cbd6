from dataclasses import replace

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.graphics.pictures import WHITE, Bitmap
from ecs_hyperview.graphics.styles import Style
from ecs_hyperview.graphics.view import project
from ecs_hyperview.systems.render import path_quads, streak_edges

VIEW = hv.Viewpoint((100, 100), 50, 50)


def squares(count, pictures=(WHITE,), **style):
    return hv.Quads.build(pictures, 0, np.full((count, 2), 10), (5, 0), (0, 5), **style)


def keys(chance, count):
    """From all alike to all different, with the floats that are hardest to sort by their bits."""
    return [
        np.zeros(count),
        chance.integers(-2, 3, count),
        chance.normal(0, 500, count),
        chance.choice([-np.inf, -1e300, -1, -0.0, 0.0, 5e-324, 1, np.inf], count),
        2.0 ** -chance.integers(0, 1000, count),
        1 + chance.integers(0, 40, count) * 2.0**-52,
        np.arange(count),
        -np.arange(count),
    ][chance.integers(8)]


@pytest.mark.parametrize("count", [1, 2, 8, 9, 10, 70, 600])
def test_quads_are_ordered_by_hud_z_foot_entity_and_row(count):
    chance = np.random.default_rng(count)
    for _ in range(25):
        entities = chance.choice([0, 3, 4, 2**62, 2**62 + 1, -(2**63), 2**63 - 1], count)
        hud = chance.random(count) < chance.choice([0, 0.2])
        quads = squares(count, z=keys(chance, count), entity=entities, hud=hud)
        quads.foot, quads.style = keys(chance, count), np.arange(count)
        wanted = np.lexsort((quads.entity, quads.foot, quads.z, quads.hud))
        assert project(quads, VIEW).quads.style.tolist() == wanted.tolist()


def test_each_field_is_written_alone_and_a_copy_is_apart():
    quads = squares(2, z=[1, 2], entity=[7, 8], tint=(10, 20, 30), hud=[True, False])
    other = quads.take(np.array([1, 0]))
    other.color[0], other.smooth, other.origin = 255, False, other.origin + 1
    assert other.color.tolist() == [[255] * 4, [10, 20, 30, 255]]
    assert (other.hud.tolist(), other.z.tolist()) == ([False, True], [2, 1])
    moved = replace(quads, origin=other.origin)
    assert (moved.origin.tolist(), moved.entity.tolist()) == ([[11, 11]] * 2, [7, 8])
    assert (quads.origin.tolist(), quads.smooth.tolist()) == ([[10, 10]] * 2, [True, True])


def test_joined_quads_keep_their_own_pictures_styles_and_extras():
    picture, added, unlit = Bitmap(np.zeros((2, 2, 4), np.uint8)), Style("add"), Style(lit=False)
    first, last = squares(1).styled(added), squares(2, [picture]).styled(unlit)
    first.extra, last.extra = np.full((1, 8), 1), np.array([[2] * 8, [3] * 8])
    joined = hv.Quads.join([first, squares(1), last.take(np.array([1, 0]))])
    assert [joined.pictures[at] for at in joined.index] == [WHITE, WHITE, picture, picture]
    assert [[*joined.styles, None][at] for at in joined.style] == [added, None, unlit, unlit]
    assert joined.extra[:, 0].tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("index", [-1, 1])
def test_a_quad_without_its_picture_is_an_error(index):
    quads = squares(1)
    quads.index = index
    with pytest.raises(IndexError, match=f"picture {index}, but there are 1"):
        project(quads, VIEW)


@pytest.mark.parametrize("field", ["index", "style"])
@pytest.mark.parametrize("number", [-2, 1])
def test_a_bad_number_does_not_name_what_another_part_has(field, number):
    first, middle, last = (squares(1, [WHITE]).styled(Style("add")) for _ in range(3))
    setattr(middle, field, number)
    with pytest.raises(IndexError, match=f"{number}, but there are 1"):
        hv.Quads.join([first, first, middle, last])


@pytest.mark.parametrize("rows_of", [np.flatnonzero, np.where, np.argwhere, np.array, list])
@pytest.mark.parametrize("wanted", [[], [2], [0, 2, 3]])
def test_rows_are_taken_however_numpy_names_them(rows_of, wanted):
    quads = squares(4, z=range(4))
    taken = quads.take(rows_of(np.isin(quads.z, wanted)))
    assert project(taken, VIEW).quads.z.tolist() == wanted


def test_one_row_is_taken_by_its_number():
    assert project(squares(4, z=range(4)).take(2), VIEW).quads.z.tolist() == [2]


@pytest.mark.parametrize(
    ("shape", "counts"),
    [((6, 4), [6]), (6, [6]), ((6, 8), [7]), ((6, 8), [6, 0]), ((6, 8), [9, -3]), ((6, 8), [[6]])],
)
def test_paths_that_do_not_fit_their_edges_are_refused(shape, counts):
    with pytest.raises(ValueError, match="path_quads takes"):
        path_quads(np.ones(shape), np.array(counts), [True] * len(counts), [1] * len(counts))


@pytest.mark.parametrize("shape", [(1, 9), (2, 8), 18])
def test_streaks_without_a_whole_look_each_are_refused(shape):
    with pytest.raises(ValueError, match="9 numbers for each trail"):
        streak_edges([((0, 0), (1, 1))] * 2, np.ones(shape), 0.0, 9.0, VIEW.rect)
