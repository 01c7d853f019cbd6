import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from lettering import BUILT_IN, ITALIC, assert_drawn_as, by_harfbuzz, font_of, lines_of, width_of
from pictures import BLUE, RED, box_of, shot, use_renderer

import ecs_hyperview as hv
from ecs_hyperview.errors import BadFileError, MissingFileError
from ecs_hyperview.systems.labels import measure
from ecs_hyperview.systems.render.screen import frames_of


def written(text, font=BUILT_IN):
    """At (10, 10). Roboto reaches 1900 of its 2048 units above the baseline."""
    return by_harfbuzz([(text, font)], 10, 10 + math.ceil(20 * 1900 / 2048))


@pytest.mark.parametrize(
    "text", ["Score 120", "Ærøskøbing Łódź", "Привет Ωμέγα", "<b>{x}</b> %s &lt;"]
)
def test_text_is_drawn_as_it_is_where_harfbuzz_puts_it(renderer, small, text):
    small.label(text, 10, 10)
    assert_drawn_as(small, written(text))
    assert hv.measure_text(small, text) == (pytest.approx(width_of(text, BUILT_IN)), 24)


def test_a_font_file_is_found_among_the_assets(tmp_path):
    shutil.copy(ITALIC, tmp_path / "mön fönt.ttf")
    scene = hv.Scene(size=(200, 100), assets=tmp_path)
    scene.label("jiffy AV", 10, 10, font="mön fönt.ttf")
    assert_drawn_as(scene, written("jiffy AV", font_of(ITALIC)))


def test_a_bad_font_fails_at_spawn_and_may_be_mended(tmp_path):
    (tmp_path / "bad.ttf").write_text("not a font")
    scene = hv.Scene(assets=tmp_path)
    with pytest.raises(MissingFileError, match=r"gone\.ttf"):
        scene.label("a", 0, 0, font="gone.ttf")
    with pytest.raises(BadFileError, match=r"bad\.ttf"):
        scene.label("a", 0, 0, font="bad.ttf")
    assert len(scene) == 0
    shutil.copy(ITALIC, tmp_path / "bad.ttf")
    scene.label("a", 0, 0, font=Path("bad.ttf"))
    assert box_of(shot(scene))


def test_both_renderers_draw_the_same_text(small, monkeypatch):
    small.spawn(hv.Gob(hv.box(200, 100, BLUE), 100, 50))
    small.label("Two\nlines", 100.3, 50, anchor=(0.5, 0.5), color="gold", stroke=2)
    use_renderer(monkeypatch, "opengl")
    first = shot(small)
    use_renderer(monkeypatch, "pillow")
    assert np.abs(first - shot(small)).max() <= 1


@pytest.mark.parametrize(("align", "share"), [("left", 0), ("center", 0.5), ("right", 1)])
def test_lines_are_aligned(small, align, share):
    small.label("HHHHHHHH\r\nHH", 10, 10, align=align)
    pixels = shot(small)
    long, short = box_of(pixels[:34]), box_of(pixels[34:])
    spare = (long[2] - long[0]) - (short[2] - short[0])
    assert short[0] - long[0] == pytest.approx(spare * share, abs=1)


def test_wrapping_breaks_at_spaces_or_else_inside_a_word(small):
    wrap = measure(small, hv.Text("one two"))[0] + 1
    assert lines_of(small, "one two one two", wrap=wrap) == ["one two", "one two"]
    first, *rest = lines_of(small, "a " + "m" * 30, wrap=wrap)
    assert (first, "".join(rest)) == ("a", "m" * 30)
    assert hv.measure_text(small, "a " + "m" * 30, wrap=wrap)[0] <= wrap


def test_text_is_centred_on_a_picture_and_drawn_over_it(small):
    small.spawn(hv.Gob(hv.box(100, 40, BLUE), 20, 30, anchor=(0, 0)), hv.Text("HIH", color=RED))
    left, top, right, bottom = box_of(shot(small)[..., :1])
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((70, 50), abs=1.5)


def test_text_in_the_scene_follows_its_gob_and_the_camera(small):
    gob = hv.Gob(None, 100, 50)
    small.spawn(gob, hv.Text("HHH", size=12))
    left, _, right, _ = box_of(shot(small))
    gob.angle, small.camera.zoom, small.camera.x = math.pi / 2, 2, 120
    turned = box_of(shot(small))
    assert turned[3] - turned[1] == pytest.approx(2 * (right - left), abs=4)
    assert (turned[0] + turned[2]) / 2 == pytest.approx(60, abs=2)
    gob.visible = False
    assert box_of(shot(small)) is None


def test_text_is_painted_at_the_density_of_the_display(small):
    small.label("Sharp", 10, 10)
    [plain], [double] = frames_of(small), frames_of(small, scale=2)
    assert double.exact.all()
    assert double.quads.down[0, 1] == pytest.approx(2 * plain.quads.down[0, 1], abs=4)


@pytest.mark.parametrize("zoom", [0.37, 1.1, 2, 7.3, 30])
def test_zoomed_text_is_never_stretched_nor_much_shrunk(small, zoom):
    small.spawn(hv.Gob(None, 100, 50), hv.Text("H", stroke=1))
    small.camera.zoom = zoom
    quads = frames_of(small)[0].quads
    texels = [quads.pictures[index].pixels.shape[1] for index in quads.index]
    assert len(quads) == 2
    assert (quads.across[:, 0] / texels >= 0.84).all() & (quads.across[:, 0] <= texels).all()


def test_a_label_follows_every_write_and_comes_and_goes(small):
    first, second = small.label("one", 10, 10), small.label("other", 10, 50, color=RED)
    shot(small)
    small.despawn(second)
    small.get(first, hv.Text).text = "two"
    assert_drawn_as(small, written("two"))
    small.get(first, hv.Text).font = fonts = []
    shot(small)
    fonts.append(ITALIC)
    assert_drawn_as(small, written("two", font_of(ITALIC)))
    small.remove(first, hv.Text)
    assert box_of(shot(small)) is None


def test_a_stroke_is_as_wide_as_asked_and_does_not_show_through_fading_letters(small):
    label = small.label("I", 50, 10, size=60, color=RED)
    plain = box_of(shot(small))
    text = small.get(label, hv.Text)
    text.stroke, text.stroke_color = 5, BLUE
    assert np.subtract(box_of(shot(small)), plain) == pytest.approx([-5, -5, 5, 5], abs=1)
    small.get(label, hv.Gob).opacity = 0.5
    assert shot(small)[45, (plain[0] + plain[2]) // 2] == pytest.approx([128, 0, 0], abs=1)


def test_a_rim_goes_round_the_whole_text(renderer, small):
    label = small.label("HI", 50, 30, size=30)
    plain = shot(small)
    small.add(label, hv.Material(rim=3, rim_color=RED))
    rimmed = shot(small)
    assert np.subtract(box_of(rimmed), box_of(plain)) == pytest.approx([-3, -3, 3, 3], abs=1)
    assert np.abs(rimmed - plain)[..., 1].max() <= 1


def test_text_that_is_not_smooth_has_no_greys(small):
    small.spawn(hv.Gob(None, 100, 50, smooth=False, scale=3), hv.Text("Pixel", size=12))
    assert len(small.screenshot().getcolors()) == 2


def test_a_function_is_asked_at_each_frame_and_changes_no_state(small):
    lives = [3]
    label = small.label(lambda: lives[0], 10, 10)
    for lives[0] in (3, 2, ""):
        assert_drawn_as(small, written(str(lives[0])))
    assert small.get(label, hv.Text).text == ""


@pytest.mark.parametrize(
    ("text", "shown"), [("", ""), (" \n\n", ""), ("a\0b\ud800", "ab"), ("a\tb", "a   b")]
)
def test_what_cannot_be_printed_is_left_out(small, text, shown):
    small.label(text, 10, 10)
    assert_drawn_as(small, written(shown))


def test_of_a_huge_text_only_what_is_near_the_view_is_drawn(small):
    small.label("W" * 2000, 0, -500, size=1000)
    assert 0 < len(frames_of(small)[0].quads) < 8
    assert box_of(shot(small))


@pytest.mark.parametrize(
    "fields", [{"text": 5}, {"size": 0}, {"align": "up"}, {"color": "nope"}, {"text": "a" * 10_001}]
)
def test_a_bad_field_is_named_at_spawn_and_at_drawing(small, fields):
    [(name, value)] = fields.items()
    with pytest.raises(ValueError, match=f"Text.{name}"):
        small.spawn(hv.Gob(), hv.Text(**fields))
    label = small.label("fine", 0, 0)
    setattr(small.get(label, hv.Text), name, value)
    with pytest.raises(ValueError, match=f"entity {label}: Text.{name}"):
        small.screenshot()
