"""Lines by Unicode's rules. Every character is one unit wide here."""

import re
import textwrap

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pictures import shot
from uniseg.graphemecluster import grapheme_cluster_boundaries
from uniseg.linebreak import line_break_boundaries

import ecs_hyperview as hv
from ecs_hyperview.graphics.text.segments import cluster_edges, line_breaks
from ecs_hyperview.graphics.text.wrapping import wrapped


def length(line):
    return len(line.replace("\N{SOFT HYPHEN}", ""))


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
        ("to hy\N{SOFT HYPHEN}phen", 9, ["to hy\N{SOFT HYPHEN}phen"]),
        ("e\u0301" * 3, 3, ["e\u0301"] * 3),
        ("ไปเกมนะ", 3, ["ไป", "เกม", "นะ"]),
        ("abc", 0.5, ["a", "b", "c"]),
        ("", 3, [""]),
    ],
)
def test_lines_break_only_where_they_may(text, width, lines):
    assert list(wrapped(text, width, length)) == lines


@given(st.text("ab -。(た)1,", max_size=60), st.integers(1, 12))
def test_wrapping_loses_only_spaces_and_every_line_fits(text, width):
    lines = list(wrapped(text, width, len))
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(len(line.rstrip(" ")) <= width for line in lines)


@given(st.lists(st.text("ab", min_size=1, max_size=9), min_size=1, max_size=80), st.integers(9, 99))
def test_each_line_takes_as_many_words_as_fit(words, width):
    assert list(wrapped(" ".join(words), width, len)) == textwrap.wrap(" ".join(words), width)


@pytest.mark.parametrize("text", ["m" * 5000, "\u200b" * 99 + "語" * 5000, "ab " * 2000], ids=len)
def test_wrapping_measures_each_character_a_bounded_number_of_times(text):
    measured = []
    list(wrapped(text, 20, lambda it: measured.append(len(it)) or len(it.strip("\u200b"))))
    assert sum(measured) < 40 * len(text)


def test_a_paragraph_separator_starts_a_line(small):
    label = small.label("a\u2029b\x85c", 10, 10)
    separated = shot(small)
    small.get(label, hv.Text).text = "a\nb\nc"
    assert np.array_equal(separated, shot(small))


PROSE = [
    "\"Well,\" she said (twice!), 'it's a well-known fact: 3.5% of $1,000 is 35... or -2.'",
    "Voulez-vous\xa0? «\xa0Oui\xa0»! ¿Qué tal? and/or [a] {b} yes\N{EM DASH}no, hy\xadphen",
    "勇者は「ショートカット」を見た。えっ、HP10%…『本当』ですか\uff1f\uff08はい\uff09",
    "안녕하세요, 용사님! 你好\uff0c世界。",
    "مرحبا بالعالم، كيف حالك؟ שלום (עולם) 12",
    "नमस्ते दुनिया। क्षत्रिय योद्धा",
    "go😀😀 👨\u200d👩\u200d👧🇯🇵🇫🇷👍🏽! e\u0301 a\u200bb a\u2060b",
]


@pytest.mark.parametrize("text", PROSE)
def test_prose_breaks_where_another_library_says(text):
    assert line_breaks(text) == list(line_break_boundaries(text))


@pytest.mark.parametrize("text", [*PROSE, "น้ำที่นี่", "\u1112\u1161\u11ab1\ufe0f\u20e3", "\u0301a"])
def test_clusters_are_where_another_library_says(text):
    assert cluster_edges(text) == list(grapheme_cluster_boundaries(text))


@given(st.text("aaZ17'.,!?:;   ()語。", min_size=1, max_size=10))
def test_no_line_breaks_where_another_library_forbids_it(text):
    assume(not re.search(r"[.,:;] *[0-9]", text))  # The annex's versions differ here.
    assert set(line_breaks(text)) <= set(line_break_boundaries(text))
