import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lettering import (
    BUILT_IN,
    ITALIC,
    UPRIGHT,
    assert_drawn_as,
    by_harfbuzz,
    font_of,
    lines_of,
    width_of,
)
from pictures import BLUE, RED, box_of, shot
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.systems.labels import shown

NAME = "[b]{x}[/color] {0.__class__}]"


def test_bold_and_italic_are_the_fonts_own(renderer, small):
    small.label(hv.rich("one [b]two[/b] [i]six[/i]"), 10, 10)
    bold, italic = font_of(UPRIGHT, wght=800), font_of(ITALIC, wght=500)
    runs = [("one ", BUILT_IN), ("two", bold), (" ", BUILT_IN), ("six", italic)]
    assert_drawn_as(small, by_harfbuzz(runs, 10, 29))


def test_a_colour_changes_its_letters_and_moves_none(small):
    small.label(hv.rich("AV[color=red]A[color=#0000ff]V[/color][/color]"), 10, 10)
    pixels = shot(small)
    assert np.abs(pixels.max(axis=2) - by_harfbuzz([("AVAV", BUILT_IN)], 10, 29)[..., 0]).max() < 96
    assert 30 < box_of(pixels, RED)[0] < box_of(pixels, BLUE)[0]


def test_a_size_is_measured_and_makes_its_own_line_higher(small):
    width, height = hv.measure_text(small, hv.rich("a[size=40]b[/size]\nc"))
    assert width == pytest.approx(width_of("a", BUILT_IN) + width_of("b", BUILT_IN, 40))
    assert height == 48 + 24


def test_an_icon_is_one_em_high_keeps_its_colours_and_wraps(renderer, small):
    small.assets.add("gem", Image.new("RGBA", (8, 4), RED))
    text = hv.rich("ab[img=gem]")
    small.label(text, 10, 10, color=BLUE)
    left, top, right, bottom = box_of(shot(small), RED)
    assert (right - left, bottom - top) == (40, 20)
    assert left == pytest.approx(10 + width_of("ab", BUILT_IN), abs=1)
    assert hv.measure_text(small, text, wrap=50) == (40, 48)
    with pytest.raises(hv.MissingFileError, match="gone"):
        small.label(hv.rich("[img=gone.png]"), 0, 0)


def test_styles_outlast_wrapping_newlines_and_tabs(small):
    text = hv.rich("[color=red]II II\r\n\tII[/color]")
    small.label(text, 10, 10, wrap=33, size=22)
    assert lines_of(small, text, wrap=20)[:2] == ["II", "II"]
    assert not shot(small)[..., 1:].any()


@pytest.mark.parametrize("tag", ["wave", "shake"])
def test_an_effect_moves_letters_a_little_and_changes_no_state(small, tag):
    small.label(hv.rich(f"[{tag}]HHHHH[/{tag}]"), 10, 10, size=40)
    state, first = small.state_hash(), shot(small)
    assert np.array_equal(first, shot(small))
    assert small.state_hash() == state
    small.step(10)
    assert not np.array_equal(first, shot(small))
    assert box_of(first) == pytest.approx(box_of(shot(small)), abs=12)


@given(st.text("[]{}/=bx!:.0", max_size=12))
def test_a_value_is_never_markup(name):
    assert shown(hv.World(), hv.rich("<{name}>", name=name)) == f"<{name}>"


def test_places_take_formats_and_doubled_brackets_show():
    text = hv.rich("[[{n:03d}]] {{{share:.0%}}} {ok}", n=np.int32(7), share=0.5, ok=True)
    assert str(text) == "[007] {50%} True"


@pytest.mark.parametrize(
    ("template", "named"),
    [
        ("[bold]a", "[bold]"),
        ("a[/b]", "[/b]"),
        ("[b][i]a[/b][/i]", "[/b]"),
        ("[color=nope]a", "[color=nope]"),
        ("[color]a", "[color]"),
        ("[color={n}]a", "[color={n}]"),
        ("[size=0]a", "[size=0]"),
        ("[size=nan]a", "[size=nan]"),
        ("[b=1]a", "[b=1]"),
        ("[img=]", "[img=]"),
        ("a [ b", "the tag ["),
        ("{who}", "{who}"),
        ("{n.real}", "{n.real}"),
        ("{n!r}", "{n!r}"),
        ("{n:99999999}", "{n:99999999}"),
        ("{n:q}", "{n:q}"),
        ("a } b", "'}'"),
    ],
)
def test_a_bad_tag_or_place_is_named(template, named):
    with pytest.raises(ValueError, match=re.escape(named)):
        hv.rich(template, n=1)


SHOWINGS = {
    "label": lambda scene, text: scene.label(text, 10, 10),
    "function": lambda scene, text: scene.label(lambda: text, 10, 10),
    "canvas": lambda scene, text: scene.add_system(
        lambda world: world.resource(hv.Canvas).text(text, 10, 10)
    ),
    "lone button": lambda scene, text: scene.add_button(text, 400, 300, size=(700, 60)),
    "menu label": lambda scene, text: hv.ui.menu(scene, hv.ui.label(text)),
    "menu function": lambda scene, text: hv.ui.menu(scene, hv.ui.label(lambda: text)),
    "button": lambda scene, text: hv.ui.menu(scene, hv.ui.button(text)),
    "detail": lambda scene, text: hv.ui.menu(scene, hv.ui.button("a", detail=text)),
    "toggle": lambda scene, text: hv.ui.menu(scene, hv.ui.toggle(text, True)),
    "option": lambda scene, text: hv.ui.menu(scene, hv.ui.choice("a", [text])),
    "placeholder": lambda scene, text: hv.ui.menu(scene, hv.ui.text_field("a", placeholder=text)),
    "dialogue": lambda scene, text: hv.ui.dialogue(scene, text, speed=None),
    "speaker": lambda scene, text: hv.ui.dialogue(scene, "a", speaker=text),
    "answer": lambda scene, text: hv.ui.dialogue(scene, "a", choices=[text], speed=None),
}


def showing(where, text):
    scene = hv.Scene()
    SHOWINGS[where](scene, text)
    scene.step(3)
    return scene


@pytest.mark.parametrize("where", SHOWINGS)
def test_rich_text_goes_wherever_a_text_does(where):
    plain = showing(where, NAME)
    assert np.array_equal(shot(showing(where, hv.rich("{name}", name=NAME))), shot(plain))
    assert box_of(shot(plain), RED) is None
    assert box_of(shot(showing(where, hv.rich("[color=red][b]Hi"))), RED)


@pytest.mark.parametrize("where", ["label", "button", "option", "dialogue", "answer"])
def test_rich_text_is_saved(where, tmp_path):
    inner = hv.rich("[i]{name}", name=NAME)
    scene = showing(where, hv.rich("[color=red]{n:.1f} {who}", n=1.25, who=inner))
    scene.save(tmp_path / "game.save")
    other = hv.Scene()
    other.load(tmp_path / "game.save")
    assert other.state_hash() == scene.state_hash()
    assert np.array_equal(shot(other), shot(scene))


def test_a_dialogue_types_letters_and_not_tags_and_turns_pages():
    scene = hv.Scene()
    hv.ui.dialogue(scene, hv.rich("[color=red]HHHHHH\f[color=blue]H"), speed=6)
    scene.step(35)  # Three and a half letters.
    left, _, right, _ = box_of(shot(scene), RED)
    assert right - left == pytest.approx(width_of("HHH", BUILT_IN), abs=5)
    for _ in range(2):
        scene.input.tap("enter")
        scene.step(15)
    assert box_of(shot(scene), RED) is None
    assert box_of(shot(scene), BLUE)
