import math
import random
import warnings

import numpy as np
import pytest
import shapely
from pictures import BLUE, GREEN, RED, WHITE, box_of, shot
from shapely import affinity

import ecs_hyperview as hv
from ecs_hyperview.systems.render import frames_of

STAR = [
    (100 + r * math.sin(n * math.tau / 10), 50 - r * math.cos(n * math.tau / 10))
    for n, r in enumerate([45, 18] * 5)
]
ZIGZAG = [(20, 20), (60, 85), (90, 15), (180, 60)]
DISC = shapely.Point(100, 50).buffer(30, 64)


@pytest.fixture
def canvas(small):
    return small.resource(hv.Canvas)


def wedge(start, end):
    turns = np.linspace(start, end, 20)
    return shapely.Polygon(
        [(100, 50), *zip(100 + 99 * np.cos(turns), 50 + 99 * np.sin(turns), strict=True)]
    )


def coverage(shape):
    """The share of each pixel that the shape covers."""
    ys, xs = np.mgrid[:100, :200]
    shares = shapely.contains_xy(shape, xs + 0.5, ys + 0.5).astype(float)
    edge = shapely.contains_xy(shape.boundary.buffer(1), xs + 0.5, ys + 0.5)
    squares = shapely.box(xs[edge], ys[edge], xs[edge] + 1, ys[edge] + 1)
    shares[edge] = shapely.area(shapely.intersection(squares, shape))
    return shares


SHAPES = {
    "line": (
        lambda c: c.line((20, 20), (170, 77), WHITE, width=5),
        shapely.LineString([(20, 20), (170, 77)]).buffer(2.5, cap_style="flat"),
    ),
    "hairline": (
        lambda c: c.line((20, 20), (170, 41), WHITE, width=0.3),
        shapely.LineString([(20, 20), (170, 41)]).buffer(0.15, cap_style="flat"),
    ),
    "rounded": (
        lambda c: c.rect(150, 80, 20.5, 10, WHITE, radius=12),
        shapely.box(32.5, 22, 138, 68).buffer(12),
    ),
    "rounded rim": (
        lambda c: c.rect(20, 10, 150, 80, WHITE, radius=12, width=4),
        shapely.box(32, 22, 138, 68).buffer(12).boundary.buffer(2),
    ),
    "circle": (lambda c: c.circle(100, 50, 30, WHITE), DISC),
    "ring": (lambda c: c.circle(100, 50, 30, WHITE, width=3), DISC.boundary.buffer(1.5)),
    "slice": (lambda c: c.arc(100, 50, 30, 0.5, 5.5, WHITE), DISC & wedge(0.5, 5.5)),
    "arc": (
        lambda c: c.arc(100, 50, 30, 1, -1, WHITE, width=6),
        DISC.boundary.buffer(3) & wedge(-1, 1),
    ),
    "concave": (lambda c: c.polygon(STAR, WHITE), shapely.Polygon(STAR)),
    "concave rim": (
        lambda c: c.polygon(STAR[::-1], WHITE, width=6),
        shapely.LinearRing(STAR).buffer(3),
    ),
    "polyline": (
        lambda c: c.polyline(ZIGZAG, WHITE, width=7),
        shapely.LineString(ZIGZAG).buffer(3.5),
    ),
}


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(("zoom", "angle"), [(1, 0), (1.7, 0.4)])
def test_each_pixel_is_as_bright_as_it_is_covered(renderer, small, canvas, name, zoom, angle):
    draw, shape = SHAPES[name]
    small.camera.zoom, small.camera.angle = zoom, angle
    # The camera stands on a whole pixel.
    seen = affinity.scale(affinity.rotate(shape, -angle, (0, 0), True), zoom, zoom, origin=(0, 0))
    center = complex(100, 50) * zoom * complex(math.cos(angle), -math.sin(angle))
    seen = affinity.translate(seen, 100 - round(center.real), 50 - round(center.imag))
    draw(canvas)
    drawn, expected = shot(small)[..., 0] / 255, coverage(seen)
    assert drawn.sum() == pytest.approx(expected.sum(), rel=0.02)
    assert np.abs(drawn - expected).max() < 0.45
    assert (np.abs(drawn - expected) > 0.1).sum() <= 40


def test_edges_on_whole_pixels_are_sharp_and_half_pixels_are_half(renderer, small, canvas):
    canvas.rect(10, 10, 30, 20, RED)
    canvas.polygon([(40, 10), (60, 10), (60, 20), (40, 20)], GREEN)
    canvas.rect(71, 11, 89, 29, BLUE, width=2)
    canvas.line((100, 10), (120, 10), (200, 200, 200))
    pixels = shot(small)
    assert box_of(pixels[:, :35]) == box_of(pixels, RED) == (10, 10, 30, 20)
    assert box_of(pixels, GREEN) == (40, 10, 60, 20)
    assert box_of(pixels, BLUE) == (70, 10, 90, 30)
    assert not pixels[12:28, 72:88].any()
    assert pixels[8:12, 110, 0].tolist() == [0, 100, 100, 0]


def test_a_translucent_shape_covers_no_pixel_twice(renderer, small, canvas):
    turns = np.linspace(0, math.tau, 200)
    canvas.polygon(
        np.column_stack([50.5 + 40 * np.cos(turns), 50.5 + 40 * np.sin(turns)]), (200, 0, 0, 128)
    )
    canvas.polyline([(110, 10), (190, 90), (190, 10), (110, 90)], (200, 0, 0, 128), width=9)
    red = shot(small)[..., 0]
    assert red.max() == 100
    assert (red[25:75, 25:75] == 100).all()


def test_shapes_are_in_order_with_sprites_and_with_each_other(renderer, small, canvas):
    small.spawn(hv.Gob(hv.box(200, 100, BLUE), 100, 50, z=1))
    canvas.circle(20, 50, 9, RED)
    canvas.polygon([(40, 0), (90, 0), (90, 99), (40, 99)], RED, z=1)
    canvas.circle(60, 50, 9, GREEN, z=1)
    canvas.picture(hv.box(4, 4, WHITE), 60, 50, z=1)
    canvas.rect(100, 0, 120, 99, RED, z=-9, hud=True)
    assert shot(small)[50, (20, 45, 55, 60, 110)].tolist() == [
        *map(list, (BLUE, RED, GREEN, WHITE, RED))
    ]


def test_arrays_draw_what_single_calls_do(small, canvas):
    chance = np.random.default_rng(1)
    starts, ends = chance.uniform(0, 100, (2, 9, 2))
    colors, widths = chance.integers(0, 256, (9, 4)), chance.uniform(1, 5, 9)
    canvas.line(starts, ends, colors, width=widths)
    canvas.circle(ends[:, 0] + 90, 50, widths, ["red", "gold", "lime"] * 3)
    canvas.circle([], [], 3, RED)
    canvas.circle(np.array([9.0]), 9, 3, RED)
    together = shot(small)
    canvas.clear()
    for start, end, color, width in zip(starts, ends, colors, widths, strict=True):
        canvas.line(start, end, color, width=width)
    for end, width, color in zip(ends, widths, ["red", "gold", "lime"] * 3, strict=True):
        canvas.circle(end[0] + 90, 50, width, color)
    canvas.circle(9, 9, 3, RED)
    assert together.any()
    assert np.array_equal(together, shot(small))


def test_pictures_and_text_look_as_gobs_and_labels_do(small, canvas):
    look = {"angle": 0.5, "scale": 2, "anchor": (0, 1), "tint": (255, 90, 0), "opacity": 0.5}
    canvas.picture(hv.disc(9), 40, 60, **look)
    canvas.text(12, 100, 10, size=30, color="gold", hud=True)
    drawn = shot(small)
    canvas.clear()
    small.spawn(hv.Gob(hv.disc(9), 40, 60, **look))
    small.label("12", 100, 10, size=30, color="gold")
    assert np.array_equal(drawn, shot(small))


def count(scene):
    return len(frames_of(scene)[0].quads)


def test_a_drawing_shows_until_the_next_step_begins(small, canvas):
    canvas.circle(9, 9, 3, RED)
    assert [count(small), count(small)] == [1, 1]
    small.step()
    assert count(small) == 0
    small.add_system(lambda _: canvas.circle(9, 9, 3, RED))
    small.step(5)
    saved = small.snapshot()
    assert count(small) == 1
    small.restore(saved)
    assert count(small) == 0


def test_drawing_in_each_frame_or_while_paused_does_not_pile_up(small, canvas):
    def dot(_):
        canvas.circle(9, 9, 3, RED)

    def each_frame(world):
        dot(world)

    def while_paused(world):
        dot(world)

    each_frame.each_frame = while_paused.while_paused = True
    for system in (dot, each_frame, while_paused):
        small.add_system(system)
    small.step()
    assert [count(small), count(small)] == [3, 3]
    small.paused = True
    for _ in range(3):
        small.step_paused()
        small.step_paused()
        assert count(small) == 3
    small.remove_system(while_paused)
    small.step_paused()
    assert count(small) == 2


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda c: c.circle(math.nan, 0, 1, RED), "x is nan"),
        (lambda c: c.circle(0, 0, -1, RED), "radius is -1"),
        (lambda c: c.circle(0, "1", 1, RED), "y is '1'"),
        (lambda c: c.circle([1, 2], [1, 2, 3], 1, RED), r"lengths \[2, 3\]"),
        (lambda c: c.rect(0, 0, 1, 1, "reddish"), "color is 'reddish'"),
        (lambda c: c.rect(0, 0, 1, 1, RED, z=None), "z is None"),
        (lambda c: c.line((0, 0, 0), (1, 1), RED), "start is"),
        (lambda c: c.line((0, 0), (1, 1), RED, blend="mix"), "blend is 'mix'"),
        (lambda c: c.polygon([(0, 0), (1, math.inf)], RED), "points is"),
        (lambda c: c.text("a", 0, 0, size=0), "Text.size is 0"),
    ],
)
def test_a_bad_call_is_refused_by_name_and_draws_nothing(small, canvas, draw, words):
    with pytest.raises(ValueError, match=words):
        draw(canvas)
    assert count(small) == 0


@pytest.mark.parametrize("seed", range(4))
def test_extreme_values_draw_without_error_or_warning(renderer, seed):
    chance, scene = random.Random(seed), hv.Scene(size=(48, 32))
    canvas = scene.resource(hv.Canvas)

    def size():
        return chance.choice((0, 1e-300, 0.4, 7, 90, 1e9, 1e30))

    def number():
        return chance.choice((size(), -size(), 20))

    def point():
        return number(), number()

    scene.add_resource(hv.Lighting())
    for _ in range(12):
        canvas.line(point(), point(), RED, width=size())
        canvas.rect(*point(), *point(), RED, radius=size(), width=chance.choice((None, size())))
        canvas.arc(*point(), size(), *point(), RED, width=chance.choice((None, size())))
        canvas.polygon(
            [point() for _ in range(chance.randrange(9))], RED, width=chance.choice((None, size()))
        )
        canvas.picture(hv.disc(3), *point(), scale=size())
        gob = hv.Gob(chance.choice((None, hv.disc(5))), *point(), scale=size(), angle=number())
        extras = [
            hv.Light(size(), cone=size(), softness=size()),
            hv.Occluder(depth=chance.choice((None, size()))),
            hv.Material(rim=chance.choice((0.01, 2)), flash=0.5),
            hv.Trail(width=size(), points=(point(), point(), point())),
            hv.YSort(),
        ]
        scene.spawn(gob, *chance.sample(extras, 3))
    scene.spawn(
        hv.Gob(None, 9, 9), hv.Hud(), hv.View((9, 1), x=number(), zoom=chance.choice((1e-6, 1e6)))
    )
    scene.camera.zoom, scene.camera.angle = (1e-6, 1, 1, 1e6)[seed], number()
    with warnings.catch_warnings(action="error"):
        assert scene.screenshot().size == (48, 32)


def test_lines_from_empty_lists_draw_nothing(small, canvas):
    canvas.line([], [], WHITE)
    canvas.line((5, 5), [], WHITE)
    assert not shot(small).any()


def test_a_colour_is_read_afresh_after_an_edit_an_array_or_an_error(small):
    canvas, color = small.resource(hv.Canvas), [255, 0, 0]
    canvas.circle(10, 10, 5, color)
    color.reverse()
    canvas.circle(20, 10, 5, color)
    canvas.circle(30, 10, 5, "lime")
    canvas.circle([40], 10, 5, ["white"])
    canvas.circle(50, 10, 5, "lime")
    for _ in range(2):
        with pytest.raises(ValueError, match="color is 'limey'"):
            canvas.circle(60, 10, 5, "limey")
    colors = frames_of(small)[0].quads.color[:, :3].tolist()
    assert colors == [[255, 0, 0], [0, 0, 255], [0, 255, 0], [255, 255, 255], [0, 255, 0]]


def test_what_is_drawn_after_a_clear_in_the_same_step_shows(small):
    canvas = small.resource(hv.Canvas)

    @small.add_system
    def draw(_):
        canvas.circle(10, 10, 5, "red")
        canvas.clear()
        canvas.circle(20, 10, 5, "blue")

    small.step(2)
    assert frames_of(small)[0].quads.color.tolist() == [[0, 0, 255, 255]]


def test_a_path_of_any_sequence_of_points_is_the_same(small):
    canvas, points, seen = small.resource(hv.Canvas), [(10, 10), (90, 20), (40, 80)], set()
    for given in (points, np.array(points), np.array(points, np.uint8), [*np.array(points, float)]):
        canvas.clear()
        canvas.polygon(given, "red")
        canvas.polyline(given, "blue", width=3)
        seen.add(small.screenshot().tobytes())
    assert len(seen) == 1
    assert small.screenshot().getpixel((40, 40)) == (255, 0, 0)


def test_a_refused_call_leaves_the_next_its_own_colour(small, canvas):
    canvas.circle(10, 10, 5, BLUE)
    with pytest.raises(ValueError, match="truth value"):
        canvas.circle(20, 10, 5, RED, hud=np.array([True, False]))
    canvas.circle(30, 10, 5, RED)
    assert frames_of(small)[0].quads.color.tolist() == [[*BLUE, 255], [*RED, 255]]
