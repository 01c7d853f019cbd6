"""Lines by Unicode's rules. Every character is one unit wide here."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import shot
from PIL import ImageFont, features
from uniseg.linebreak import line_break_boundaries

import ecs_hyperview as hv
from ecs_hyperview.graphics.paragraphs import _breaks, wrapped
from ecs_hyperview.graphics.runs import _ordered

ALEF, BET, GIMEL = "\u05d0\u05d1\u05d2"


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("勇者は村を出た。次へ", 7, ["勇者は村を出", "た。次へ"]),
        ("彼は「行く」", 3, ["彼は", "「行", "く」"]),
        ("well-known", 7, ["well-", "known"]),
        ("a 10\N{NO-BREAK SPACE}kg", 5, ["a", "10\N{NO-BREAK SPACE}kg"]),
        ("a Oui !", 6, ["a", "Oui !"]),
        ("pay 1,000.50", 9, ["pay", "1,000.50"]),
        ("ab   cd", 2, ["ab", "cd"]),
        ("to hy\N{SOFT HYPHEN}phen", 7, ["to hy-", "phen"]),
        ("to hy\N{SOFT HYPHEN}phen", 9, ["to hyphen"]),
        ("e\u0301" * 3, 3, ["e\u0301"] * 3),
        ("abc", 0.5, ["a", "b", "c"]),
        ("", 3, [""]),
    ],
)
def test_lines_break_only_where_they_may(text, width, lines):
    assert list(wrapped(text, width, len)) == lines


@given(st.text("ab -。(た)1,", max_size=60), st.integers(1, 12))
def test_wrapping_loses_only_spaces_and_every_line_fits(text, width):
    lines = list(wrapped(text, width, len))
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(len(line.rstrip(" ")) <= width for line in lines)


def test_without_raqm_each_line_is_ordered_in_its_paragraphs_direction():
    lines = [f"{ALEF}{BET} ({GIMEL}) 12", f"go {ALEF}!"]
    assert [_ordered(it, 1, False) for it in lines] == [f"12 ({GIMEL}) {BET}{ALEF}", f"!{ALEF} go"]


def test_without_raqm_isolates_and_unassigned_characters_are_left_out():
    text = f"a \u2067{ALEF}{BET}\u2069\u0378"
    assert _ordered(text, 0, False) == f"a {BET}{ALEF}"


@pytest.mark.skipif(not features.check("raqm"), reason="needs Raqm")
def test_with_raqm_a_later_line_keeps_its_paragraphs_direction(small):
    try:
        font = ImageFont.truetype("DejaVuSans.ttf").path
    except OSError:
        pytest.skip("needs DejaVu")
    label = small.label(f"{ALEF * 4} go!", 10, 10, font=font, wrap=60)
    second_line = shot(small)[34:]
    small.get(label, hv.Text).text = "\n!go"
    assert second_line.any()
    assert np.array_equal(second_line, shot(small)[34:])


def test_a_paragraph_separator_starts_a_line(small):
    label = small.label("a\u2029b\x85c", 10, 10)
    separated = shot(small)
    small.get(label, hv.Text).text = "a\nb\nc"
    assert np.array_equal(separated, shot(small))


@given(st.text("aaZ17'.,!?:;   ", max_size=10))
def test_plain_words_break_where_the_library_says(text):
    assert _breaks(text) == tuple(line_break_boundaries(text))
