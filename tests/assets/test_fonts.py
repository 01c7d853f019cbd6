import random
import re
import shutil
import struct
import unicodedata

import numpy as np
import pytest
from lettering import BUILT_IN, ITALIC, assert_drawn_as, by_harfbuzz, font_of, lines_of
from mangle import mangled
from pictures import shot
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.errors import BadFileError, HyperViewError
from ecs_hyperview.graphics.text.atlas import spread
from ecs_hyperview.systems.labels import measure
from ecs_hyperview.systems.render import frames_of

TEXT = """info face="A b" size=-10 charset= unicode=1 padding=0,0,0,0
common lineHeight=12 base=9 pages=2 packed=0
page id=0 file="red page.png"
page id=1 file=blue.png
chars count=4
char id=65 x=1 y=0 width=4 height=6 xoffset=1 yoffset=3 xadvance=7 page=0 letter=\"\"\"
char id=233 x=0 y=2 width=3 height=2 xoffset=-1 yoffset=0 xadvance=5 page=1
char id=1488 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=2 page=1
char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=3 page=0
kerning first=65 second=233 amount=-2
"""


def as_xml(text):
    def element(line):
        pairs = re.findall(r'(\w+)=(?:"([^"]*)"|(\S*))', line)
        return f"<{line.split()[0]} " + " ".join(f'{k}="{a or b}"' for k, a, b in pairs) + "/>\n"

    return f"<?xml version='1.0'?>\n<font>\n{''.join(map(element, text.splitlines()))}</font>"


@pytest.fixture
def scene(tmp_path):
    Image.new("RGBA", (8, 8), "red").save(tmp_path / "red page.png")
    Image.new("RGBA", (8, 8), "blue").save(tmp_path / "blue.png")
    (tmp_path / "a.fnt").write_text(TEXT)
    with hv.Scene(size=(200, 100), assets=tmp_path) as scene:
        yield scene


def boxes(*painted):
    """Each is a colour, then left, top, width and height."""
    image = Image.new("RGB", (200, 100))
    for color, left, top, width, height in painted:
        image.paste(color, (left, top, left + width, top + height))
    return np.asarray(image)


TWO_LINES = boxes(("red", 11, 13, 4, 6), ("blue", 14, 10, 3, 2), ("red", 14, 25, 4, 6))
SAVED_AS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CR and tabs": lambda text: ("\n" + text).replace("\n", "\r").replace(" x", "\tx").encode(),
    "moved": lambda text: text.replace("blue.png", "D:\\fonts\\Blue.PNG").encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("form", [str, as_xml])
def test_letters_are_placed_by_offset_advance_and_kerning(scene, tmp_path, form, way):
    (tmp_path / "b.FNT").write_bytes(SAVED_AS[way](form(TEXT)))
    label = scene.label("Ae\N{COMBINING ACUTE ACCENT}\n A", 10, 10, font="b.FNT", size=10)
    assert np.array_equal(shot(scene), TWO_LINES)
    assert measure(scene, scene.get(label, hv.Text)) == (10, 24)


def test_a_bitmap_font_is_scaled_wrapped_aligned_and_tinted(renderer, scene):
    text = hv.Text("AA A", font="a.fnt", size=20, wrap=30, align="right", color=(128, 255, 255))
    scene.spawn(hv.Gob(anchor=(0, 0), smooth=False), text, hv.Hud())
    dark = (128, 0, 0)
    assert np.array_equal(
        shot(scene), boxes(*((dark, x, y, 8, 12) for x, y in [(2, 6), (16, 6), (16, 30)]))
    )


def test_text_is_measured_before_it_is_drawn(scene):
    assert hv.measure_text(scene, "AA\nA", font="a.fnt", size=20) == (28, 48)
    assert hv.measure_text(scene, hv.Text("AA A", font="a.fnt", size=10), wrap=15) == (14, 24)
    with pytest.raises(ValueError, match="size"):
        hv.measure_text(scene, "A", size=0)


def test_the_canvas_takes_a_list_of_fonts(scene):
    scene.resource(hv.Canvas).text("Aé\n A", 10, 10, font=["a.fnt"], size=10)
    assert np.array_equal(shot(scene), TWO_LINES)


def test_a_stroke_surrounds_bitmap_letters(scene):
    scene.label("A", 10, 10, font="a.fnt", size=10, stroke=1, stroke_color="lime")
    assert np.array_equal(shot(scene), boxes(("lime", 10, 12, 6, 8), ("red", 11, 13, 4, 6)))


def test_a_stroke_is_round():
    dot = Image.new("L", (21, 21))
    dot.putpixel((10, 10), 200)
    within = np.hypot(*np.mgrid[-10:11, -10:11]) <= 7.5
    assert np.array_equal(spread(np.array(dot), 7), 200 * within)


def test_packed_channels_grey_pages_and_code_pages(scene, tmp_path):
    Image.new("RGBA", (1, 1), (40, 80, 120, 160)).save(tmp_path / "packed.png")
    Image.new("L", (1, 1), 99).save(tmp_path / "grey.png")
    for name, flag in (("packed", "packed=1"), ("grey", "alphaChnl=0")):
        head = f"info size=4 unicode=0 charset=RUSSIAN\ncommon lineHeight=4 {flag}\n"
        head += f"page file={name}.png\n"
        chars = (
            f"char id={192 + n} x=0 y=0 width=1 height=1 xadvance=1 chnl={2**n}\n" for n in range(4)
        )
        (tmp_path / f"{name}.fnt").write_text(head + "".join(chars))
    scene.label("АБВГ", 0, 0, font="packed.fnt", size=4)
    scene.label("Б", 4, 0, font="grey.fnt", size=4)
    assert shot(scene)[0, :5].tolist() == [[value] * 3 for value in (120, 80, 40, 160, 99)]


def test_the_three_forms_of_the_sample_draw_its_pictures(shared_data):
    with Image.open(shared_data / "bmfont/pixi/font.png") as page:
        wanted = Image.new("RGBA", (200, 100), "black")
        wanted.alpha_composite(page, (10, 10), (2, 2, 21, 22))
        wanted.alpha_composite(page, (10 + 16 + 1, 10), (23, 2, 41, 22))
    for name in ("font.fnt", "font-text.fnt", "split_font.fnt"):
        with hv.Scene(size=(200, 100), assets=shared_data / "bmfont/pixi") as scene:
            scene.label("AC", 10, 10, font=name, size=24)
            assert np.abs(shot(scene) - np.asarray(wanted)[..., :3]).max() <= 1, name


@pytest.fixture
def grid(scene):
    """Cells of 6 by 8 after a margin of 1, 2 apart, on magenta: "i", "m", and below them "x"."""
    image = Image.new("RGB", (16, 20), "magenta")
    for color, box in (("red", (3, 1, 4, 7)), ("blue", (9, 3, 14, 7)), ("lime", (1, 11, 3, 19))):
        image.paste(color, box)
    scene.assets.add("grid", image)
    return lambda text, **more: hv.GridFont(
        "grid", (6, 8), text, margin=1, spacing=2, color_key="magenta", **more
    )


def test_a_grid_font_is_fixed_or_proportional(scene, grid):
    scene.label("im x", 0, 0, font=grid("imx"), size=8)
    scene.label("im x", 0, 20, font=grid("im\nx", gap=1), size=8)
    fixed = ("red", 2, 0, 1, 6), ("blue", 6, 2, 5, 4), ("lime", 18, 0, 2, 8)
    close = ("red", 0, 20, 1, 6), ("blue", 2, 22, 5, 4), ("lime", 11, 20, 2, 8)
    assert np.array_equal(shot(scene), boxes(*fixed, *close))
    assert scene.assets.bitmap_font(grid("imx")).base == 6


def test_a_grid_that_cannot_be_is_refused(scene, grid):
    with pytest.raises(BadFileError, match="2 by 2 cells of 6x8, too few for its 95"):
        scene.label("a", 0, 0, font=grid(None))
    with pytest.raises(ValueError, match="GridFont size"):
        hv.GridFont("grid", (8, 0))
    with pytest.raises(ValueError, match="font"):
        scene.label("a", 0, 0, font=["a.fnt", 3])


def test_fonts_are_saved_and_rewound(scene, grid, tmp_path):
    label = scene.label("Aim", 10, 10, font=["a.fnt", grid("imx", gap=1)], size=10)
    before, snapshot = shot(scene), scene.snapshot()
    scene.save(tmp_path / "game.save")
    scene.get(label, hv.Text).font.pop()
    assert not np.array_equal(shot(scene), before)
    scene.restore(snapshot)
    assert np.array_equal(shot(scene), before)
    with hv.Scene(size=(200, 100), assets=tmp_path) as later:
        later.load(tmp_path / "game.save")
        assert np.array_equal(shot(later), before)


def test_a_font_follows_its_files_and_outlives_bad_ones(scene, tmp_path):
    scene.label("A", 10, 10, font="a.fnt", size=10)
    shot(scene)

    def reloaded(color, left):
        scene.assets.reload_changed()
        return np.array_equal(shot(scene), boxes((color, left, 13, 4, 6)))

    Image.new("RGB", (30, 30), "lime").save(tmp_path / "red page.png")
    assert reloaded("lime", 11)
    (tmp_path / "a.fnt").write_text(TEXT.replace("xoffset=1", "xoffset=10"))
    assert reloaded("lime", 20)
    (tmp_path / "a.fnt").write_text(TEXT[:150])
    Image.new("1", (1, 1)).save(tmp_path / "red page.png")
    assert reloaded("lime", 20)


def test_a_missing_character_comes_from_the_next_font_on_the_same_baseline(scene, tmp_path):
    shutil.copy(ITALIC, tmp_path / "italic.ttf")
    scene.label("AЖ", 10, 10, font="a.fnt")
    scene.label("AЖ", 10, 50, font=["a.fnt", "italic.ttf"])
    letters = by_harfbuzz([("Ж", BUILT_IN)], 24, 28) + by_harfbuzz([("Ж", font_of(ITALIC))], 24, 68)
    assert_drawn_as(scene, letters + boxes(("red", 12, 16, 8, 12), ("red", 12, 56, 8, 12)))


def test_a_bitmap_font_runs_from_right_to_left_too(scene):
    scene.label("\N{HEBREW LETTER ALEF} A", 10, 10, font="a.fnt", size=10)
    assert np.array_equal(shot(scene), boxes(("red", 11, 13, 4, 6), ("blue", 20, 10, 1, 1)))


def test_a_bitmap_font_has_a_bold_and_an_italic(scene):
    scene.label(hv.rich("[b]A[/b]"), 10, 10, font="a.fnt", size=10)
    scene.label(hv.rich("[i]A[/i]"), 10, 30, font="a.fnt", size=10)
    leaning = ("red", 12, 33, 4, 4), ("red", 11, 37, 4, 2)
    assert np.array_equal(shot(scene), boxes(("red", 11, 13, 5, 6), *leaning))


def test_any_mixture_of_characters_is_painted(scene, fuzz_rounds):
    chance = random.Random(0)
    letters = "Aé אב م1(\n\u200c\u200f\u202e\u202c\u2067\u2069\u0301\ufe0f\xad♞語\U000e0fff"
    for _ in range(fuzz_rounds // 4):
        words = "".join(chance.choices(letters, k=chance.randint(0, 9))) + "A"
        style = {"font": chance.choice([None, "a.fnt"]), "wrap": chance.choice([None, 30])}
        lines = lines_of(scene, words, **style)
        assert unicodedata.normalize("NFD", "".join(lines)).count("A") == words.count("A")
        label = scene.label(words, 100, 50, anchor=(0.5, 1), **style)
        assert len(frames_of(scene)[0].quads), ascii(words)
        scene.despawn(label)


REFUSED = {
    "not version 3": "BMF\2",
    "cut short": "BMF\3\1\x20\0\0\0",
    'no "common"': "<html/>",
    "distance fields": TEXT + "distanceField fieldType=msdf",
    "'A' lies outside": TEXT.replace("width=4", "width=8"),
    "on page 7": TEXT.replace("page=1", "page=7"),
    "<= 8192.*xadvance": TEXT.replace("xadvance=7", "xadvance=9000"),
    "char '65'.*missing.*xadvance": TEXT.replace("xadvance=7", ""),
    "262,144 lines": TEXT + "\n" * 2**18,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_font_fails_at_spawn_by_cause(scene, tmp_path, cause):
    (tmp_path / "a.fnt").write_text(REFUSED[cause])
    with pytest.raises(BadFileError, match=rf"a\.fnt.*{cause}"):
        scene.label("A", 0, 0, font="a.fnt")
    assert len(scene) == 0


@pytest.mark.parametrize("form", [str, as_xml])
def test_a_damaged_font_gives_letters_or_our_error(scene, tmp_path, form, fuzz_rounds):
    clean, chance, refused = form(TEXT), random.Random(0), 0
    words = list(re.finditer(r"-?\w+", clean))
    odd = ["", "0", "1", "-1", "0.01", "-800", "800", "55296", "999999999", "1e9", "²", '"']
    for attempt in range(fuzz_rounds):
        word = chance.choice(words)
        data = (clean[: word.start()] + chance.choice(odd) + clean[word.end() :]).encode()
        (tmp_path / "a.fnt").write_bytes(data if attempt % 3 else mangled(data, chance))
        world = hv.Scene(assets=tmp_path)
        try:
            world.label("Aé x", 0, 0, font="a.fnt", size=10, stroke=1)
        except HyperViewError:
            refused += 1
        else:
            assert len(frames_of(world)[0].quads) <= 8
    assert 0 < refused < fuzz_rounds


def as_binary(flags=0x40, charset=0, accented=233):
    """TEXT, in the layout of AngelCode's version 3."""
    chars = [
        (65, 1, 0, 4, 6, 1, 3, 7, 0, 15),
        (accented, 0, 2, 3, 2, -1, 0, 5, 1, 15),
        (32, 0, 0, 0, 0, 0, 0, 3, 0, 15),
    ]
    blocks = [
        struct.pack("<hBB10x", -10, flags, charset) + b"A b\0",
        struct.pack("<5H5x", 12, 9, 8, 8, 2),
        b"red page.png\0blue.png\0",
        b"".join(struct.pack("<I4H3h2B", *char) for char in chars),
        struct.pack("<2Ih", 65, accented, -2),
    ]
    return b"BMF\3" + b"".join(struct.pack("<BI", n + 1, len(b)) + b for n, b in enumerate(blocks))


@pytest.mark.parametrize(("flags", "letter"), [(0x40, "é"), (0x02, "é"), (0x80, "й")])
def test_the_binary_form_draws_as_the_text_does(scene, tmp_path, flags, letter):
    (tmp_path / "b.fnt").write_bytes(as_binary(flags, charset=204))
    scene.label(f"A{letter}\n A", 10, 10, font="b.fnt", size=10)
    assert np.array_equal(shot(scene), TWO_LINES)


def test_a_damaged_binary_font_gives_letters_or_our_error(scene, tmp_path, fuzz_rounds):
    chance, refused = random.Random(0), 0
    for number in range(fuzz_rounds):
        (tmp_path / f"{number}.fnt").write_bytes(b"BMF" + mangled(as_binary()[3:], chance))
        try:
            assert scene.assets.bitmap_font(f"{number}.fnt").glyphs
        except HyperViewError:
            refused += 1
    assert refused


@pytest.mark.parametrize("regions", [("red page", "fonts/blue"), ("a\nindex:0", "a\nindex:1")])
def test_pages_may_be_trimmed_regions_of_a_skin(scene, tmp_path, regions):
    skin = Image.new("RGBA", (16, 8), "red")
    skin.paste("blue", (8, 0, 16, 8))
    for page in ("red page.png", "blue.png"):
        (tmp_path / page).unlink()
    skin.save(tmp_path / "skin.png")
    atlas = "skin.png\n{}\nbounds:0,0,8,8\n{}\nbounds:8,0,8,6\noffsets:0,0,8,8\n"
    (tmp_path / "skin.atlas").write_text(atlas.format(*regions))
    scene.label("Aé\n A", 10, 10, font="a.fnt", size=10)
    assert np.array_equal(shot(scene), TWO_LINES)


def test_a_missing_page_of_several_is_not_guessed(scene, tmp_path):
    (tmp_path / "blue.png").rename(tmp_path / "a.png")
    with pytest.raises(FileNotFoundError, match=r"blue\.png"):
        scene.assets.bitmap_font("a.fnt")
