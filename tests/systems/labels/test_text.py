import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from pictures import BLUE, RED, WHITE, box_of, shot, use_renderer
from PIL import Image, ImageDraw, ImageFont
from xstatic.pkg import roboto_fontface

import ecs_hyperview as hv
from ecs_hyperview.errors import BadFileError, MissingFileError
from ecs_hyperview.graphics import fonts
from ecs_hyperview.graphics.lettering import MAX_PIXELS
from ecs_hyperview.systems.labels.text import layout_of, measure
from ecs_hyperview.systems.render.screen import frames_of

ROBOTO = Path(roboto_fontface.BASE_DIR) / "fonts/roboto"


def by_pillow(text, font=ROBOTO / "Roboto-Medium.ttf"):
    """What Pillow itself draws at (10, 10)."""
    image = Image.new("RGB", (200, 100))
    ImageDraw.Draw(image).text((10, 10), text, WHITE, ImageFont.truetype(font, 20))
    return np.asarray(image).astype(int)


@pytest.mark.parametrize(
    "text", ["Score 120", "Ærøskøbing Łódź", "Привет Ωμέγα", "<b>{x}</b> %s &lt;"]
)
def test_text_is_drawn_as_it_is_with_no_system_fonts(renderer, small, monkeypatch, text):
    monkeypatch.setattr(fonts, "SYSTEM_FONTS", ())
    small.label(text, 10, 10)
    assert np.abs(shot(small) - by_pillow(text)).max() <= 1


def test_a_system_font_serves_a_script_that_the_built_in_one_lacks(small):
    try:
        path = ImageFont.truetype("DejaVuSans.ttf").path
    except OSError:
        pytest.skip("needs DejaVu Sans")
    small.label("שלום مرحبا", 10, 10)
    assert np.abs(shot(small) - by_pillow("שלום مرحبا", path)).max() <= 1


def test_a_font_file_is_found_among_the_assets(tmp_path):
    shutil.copy(ROBOTO / "Roboto-ThinItalic.ttf", tmp_path / "mön fönt.ttf")
    scene = hv.Scene(size=(200, 100), assets=tmp_path)
    scene.label("jiffy", 10, 10, font="mön fönt.ttf")
    assert np.abs(shot(scene) - by_pillow("jiffy", ROBOTO / "Roboto-ThinItalic.ttf")).max() <= 1


def test_a_bad_font_fails_at_spawn_and_may_be_mended(tmp_path):
    (tmp_path / "bad.ttf").write_text("not a font")
    scene = hv.Scene(assets=tmp_path)
    with pytest.raises(MissingFileError, match=r"gone\.ttf"):
        scene.label("a", 0, 0, font="gone.ttf")
    with pytest.raises(BadFileError, match=r"bad\.ttf"):
        scene.label("a", 0, 0, font="bad.ttf")
    assert len(scene) == 0
    shutil.copy(ROBOTO / "Roboto-Regular.ttf", tmp_path / "bad.ttf")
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
    assert layout_of(small, hv.Text("one two one two", wrap=wrap)).lines == ("one two", "one two")
    layout = layout_of(small, hv.Text("a " + "m" * 30, wrap=wrap))
    assert (layout.lines[0], "".join(layout.lines[1:])) == ("a", "m" * 30)
    assert layout.width <= wrap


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
    assert double.quads.across[0, 0] == pytest.approx(2 * plain.quads.across[0, 0], abs=6)


def test_text_that_is_not_smooth_has_no_greys(small):
    small.spawn(hv.Gob(None, 100, 50, smooth=False, scale=3), hv.Text("Pixel", size=12))
    assert len(small.screenshot().getcolors()) == 2


def test_a_function_is_asked_at_each_frame_and_changes_no_state(small):
    lives = [3]
    label = small.label(lambda: lives[0], 10, 10)
    for lives[0] in (3, 2, ""):
        assert np.abs(shot(small) - by_pillow(str(lives[0]))).max() <= 1
    assert small.get(label, hv.Text).text == ""


@pytest.mark.parametrize(
    ("text", "shown"), [("", ""), (" \n\n", ""), ("a\0b\ud800", "ab"), ("a\tb", "a   b")]
)
def test_what_cannot_be_printed_is_left_out(small, text, shown):
    small.label(text, 10, 10)
    assert np.abs(shot(small) - by_pillow(shown)).max() <= 1


def test_huge_text_is_painted_coarser_at_its_full_size(small):
    label = small.label("W" * 2000, 0, -500, size=1000)
    quads = frames_of(small)[0].quads
    assert quads.pictures[0].pixels[..., 0].size <= MAX_PIXELS
    width, _ = measure(small, small.get(label, hv.Text))
    assert quads.across[0, 0] == pytest.approx(width, rel=0.02)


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
