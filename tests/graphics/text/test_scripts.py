"""Other scripts than Latin: their shaping, their direction, and the fonts that they come from."""

import math

import numpy as np
import pytest
from lettering import BUILT_IN, assert_drawn_as, by_harfbuzz, font_of, installed, lines_of, width_of
from pictures import box_of, shot

import ecs_hyperview as hv
from ecs_hyperview.graphics.text import fallback, shaping

SAMPLES = {
    "NotoSansArabic-Regular.ttf": "لا سلامٌ عليكم",
    "NotoSansHebrew-Regular.ttf": "שָׁלוֹם עולם",
    "NotoSansDevanagari-Regular.ttf": "क्षत्रिय की रक्षा",
    "NotoSansThai-Regular.ttf": "น้ำที่นี่ ผู้เล่น",
    "NotoSansCJK-Regular.ttc": "勇者は「村」へ",
}
ALEF, BET = "\u05d0\u05d1"


def baseline_of(font):
    return 10 + math.ceil(font.get_font_extents("ltr").ascender * 20 / font.face.upem)


@pytest.fixture
def lose_system_fonts(monkeypatch):
    def lose():
        monkeypatch.setattr(fallback, "system_faces", list)
        forget()

    def forget():
        fallback.system_face.cache_clear()
        shaping.SHAPED_LINES.clear()

    yield lose
    forget()


@pytest.mark.parametrize(("name", "text"), SAMPLES.items())
def test_a_script_is_shaped_as_harfbuzz_shapes_it(renderer, small, name, text):
    font = font_of(path := installed(name))
    small.label(text, 10, 10, font=path)
    assert_drawn_as(small, by_harfbuzz([(text, font)], 10, baseline_of(font)))
    assert hv.measure_text(small, text, font=path)[0] == pytest.approx(width_of(text, font))


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("Go שלום עולם!", ["Go ", "שלום עולם", "!"]),
        ("مرحبا (Bob) שלום", ["שלום", "\u200f) ", "Bob", "\u200f (", "مرحبا"]),
        ("Go مرحبا (12) x", ["Go ", "\u200f)", "12", "\u200f (", "مرحبا", " x"]),
        (f"{ALEF} \u2066a {BET} b!\u2069", ["a ", BET, " b! ", ALEF]),
        (f"\u2068{ALEF}\u2069: 5", [ALEF, ": 5"]),
    ],
)
def test_scripts_mix_in_one_line_and_keep_their_directions(small, text, runs):
    font = font_of(path := installed("DejaVuSans.ttf"))
    small.label(text, 2, 10, font=path)
    assert_drawn_as(small, by_harfbuzz([(run, font) for run in runs], 2, baseline_of(font)))


def test_a_later_line_keeps_its_paragraphs_direction(small):
    label = small.label(f"{ALEF * 4} go!", 10, 10, font=installed("DejaVuSans.ttf"), wrap=60)
    second_line = shot(small)[34:]
    small.get(label, hv.Text).text = "\n!go"
    assert second_line.any()
    assert np.array_equal(second_line, shot(small)[34:])


def test_letters_join_across_a_change_of_colour(small):
    font = font_of(path := installed("NotoSansArabic-Regular.ttf"))
    small.label(hv.rich("س[color=white]سس[/color]س"), 10, 10, font=path)
    assert_drawn_as(small, by_harfbuzz([("سسسس", font)], 10, baseline_of(font)))


@pytest.mark.parametrize("text", ["a\u200db", "a\u200cb", "a\xadb", "ab\ufe0e"])
def test_what_only_steers_takes_no_room(small, text):
    assert hv.measure_text(small, text)[0] == pytest.approx(width_of("ab", BUILT_IN), abs=0.5)


@pytest.mark.parametrize("name", list(SAMPLES)[:4])
def test_a_system_font_serves_a_script_that_the_built_in_one_lacks(small, name):
    word = SAMPLES[name].split()[1]
    small.label(f"Go {word}\n" + " " * 40, 10, 10)
    runs = [("Go ", BUILT_IN), (word, font_of(installed(name)))]
    assert_drawn_as(small, by_harfbuzz(runs, 10, baseline_of(BUILT_IN)))


@pytest.mark.parametrize("text", [*SAMPLES.values(), "ششششش", "👍🏽🇯🇵"])
def test_text_in_a_system_font_stays_within_its_measure(small, text):
    small.label(text, 10, 10)
    assert box_of(shot(small))[2] <= 10 + hv.measure_text(small, text)[0] + 2


def test_no_state_depends_on_the_systems_fonts(lose_system_fonts):
    installed("NotoSansCJK-Regular.ttc")
    text = " ".join([*SAMPLES.values(), "😀"] * 9)

    def play():
        scene = hv.Scene()
        hv.ui.dialogue(scene, text, speed=None, lines=2)
        hashes = []
        for _ in range(3):
            scene.step(2)
            hashes.append(scene.state_hash())
            scene.input.tap("enter")
        return shot(scene), (hashes, lines_of(scene, text, wrap=99), hv.measure_text(scene, text))

    picture, state = play()
    lose_system_fonts()
    boxes, same_state = play()
    assert not np.array_equal(picture, boxes)
    assert same_state == state


def test_a_character_that_no_font_has_leaves_a_mark(small, lose_system_fonts):
    lose_system_fonts()
    small.label("語", 10, 10)
    assert box_of(shot(small))


@pytest.mark.parametrize("named", [True, False])
def test_an_emoji_keeps_its_colours_and_leaves_letters_to_other_fonts(renderer, small, named):
    path = installed("NotoColorEmoji.ttf")
    font = path if named else None
    small.label("🍎", 10, 10, font=font, size=40, color="blue")
    red, green, blue = shot(small)[38, 35]
    assert red > 2 * max(green, blue)
    assert hv.measure_text(small, "Hi 12", font=font)[0] == width_of("Hi 12", BUILT_IN)
    family = hv.measure_text(small, "👨\u200d👩\u200d👧", font=font)
    assert family == hv.measure_text(small, "🍎", font=font)
