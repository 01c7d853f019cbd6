"""A menu whose words change, beside one that was made with those words."""

from random import Random

import pytest

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.systems.ui import layout


def build(scene, words):
    made = [(ui.label if n % 2 else ui.button)(text) for n, text in enumerate(words)]
    ui.menu(scene, ui.row(*made[:3]), ui.grid(*made[3:7], columns=2), ui.scroll(*made[7:]))
    return made


def long_list(scene, words):
    kinds = [ui.button, ui.label, lambda text: ui.toggle(text, True)]
    made = [kinds[n % 3](text) for n, text in enumerate(words)]
    ui.menu(scene, ui.grid(*made[:70], columns=2), ui.scroll(*made[70:]))
    return made


@pytest.mark.parametrize("seed", range(3))
def test_a_long_list_is_laid_out_as_if_every_row_were_shaped(seed, monkeypatch):
    random, size = Random(seed), (2400, 600)
    pieces = ["W", "i", "AV", "To", "ffi ", "é", "Ж", "1", " ", "mm"]

    def text():
        return "".join(random.choices(pieces, k=random.choice([0, 3, 20, 22, 24])))

    words = [text() for _ in range(240)]
    widgets = long_list(hv.Scene(size), words)
    for new in [
        "",
        "W" * 40,
        "a\nb",
        "שלום",
        hv.rich("[size=60]A[/size]"),
        hv.tr("Back"),
        "ab " * 50,
    ]:
        for at in random.sample(range(len(words)), 2):
            words[at] = widgets[at].label = new
        widest = max(range(len(words)), key=lambda at: len(str(words[at])) * (words[at] != new))
        words[widest] = widgets[widest].label = text()
        found = [it.rect for it in widgets]
        with monkeypatch.context() as patch:
            patch.setattr(layout, "LONG_LIST", len(words))
            assert found == [it.rect for it in long_list(hv.Scene(size), words)]


@pytest.mark.parametrize("seed", range(3))
def test_new_words_give_the_layout_and_picture_of_a_new_menu(scene, seed):
    random, words = Random(seed), ["Item"] * 18
    widgets = build(scene, words)
    for turn in range(25):
        for at in random.sample(range(len(words)), random.choice([1, 1, 3])):
            words[at] = widgets[at].label = "ab " * random.choice([0, 1, 2, 3, 9, 60])
        other = hv.Scene()
        assert [it.rect for it in widgets] == [it.rect for it in build(other, words)]
        if turn % 8 == 0:
            assert scene.screenshot().tobytes() == other.screenshot().tobytes()
