"""A menu whose words change, beside one that was made with those words."""

from random import Random

import pytest

import ecs_hyperview as hv
from ecs_hyperview import ui


def build(scene, words):
    made = [(ui.label if n % 2 else ui.button)(text) for n, text in enumerate(words)]
    ui.menu(scene, ui.row(*made[:3]), ui.grid(*made[3:7], columns=2), ui.scroll(*made[7:]))
    return made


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
