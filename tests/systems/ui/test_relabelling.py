"""A menu whose words change, beside one that was made with those words."""

from random import Random

import pytest

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.components.widgets import UiBox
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


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_changes_and_rewinds_leaves_what_a_load_of_the_menu_shows(scene, seed, tmp_path):
    random, past = Random(seed), []

    def text():
        return "".join(random.choices(["W", "i", "To ", "1"], k=random.choice([1, 5, 9, 30])))

    def widget():
        kinds = [
            ui.button,
            ui.button,
            ui.label,
            ui.back,
            lambda it: ui.row(ui.label(it), ui.spacer()),
        ]
        return random.choice(kinds)(text())

    ui.menu(scene, box := ui.scroll(*[widget() for _ in range(layout.LONG_LIST + seed * 2)]))
    for turn in range(40):
        for _ in range(random.choice([1, 1, 3])):
            row, action = random.choice(box.children), random.randrange(8)
            if action == 0:
                box.add(widget())
            elif action == 1:
                row.close()
            elif action == 2:
                row.visible = not row.visible
            elif action == 3:
                (row := random.choice([row, box])).enabled = not row.enabled
            elif action == 4:
                past.append(scene.snapshot())
            elif action == 5 and past:
                scene.restore(random.choice(past))
            else:
                row.label = text()
        scene.step()
        found = [it.rect for it in box.children]
        if turn % 4 == 3:
            scene.save(tmp_path / "menu.json")
            (other := hv.Scene()).load(tmp_path / "menu.json")
            assert found == [it.rect for it in ui.find(other, box.entity).children]
            assert scene.screenshot().tobytes() == other.screenshot().tobytes()


def test_find_follows_names_that_change_close_and_come_back(scene):
    first, second = ui.button("A", name="it"), ui.button("B", name="it")
    ui.menu(scene, first, second)
    assert ui.find(scene, "it") == second
    before = scene.snapshot()
    second.name = "other"
    assert (ui.find(scene, "it"), ui.find(scene, "other")) == (first, second)
    first.close()
    assert ui.find(scene, "it") is ui.find(scene, "") is None
    scene.restore(before)
    assert (ui.find(scene, "it"), ui.find(scene, "other")) == (second, None)


def test_a_log_that_drops_a_row_for_each_that_it_gains_does_not_grow(scene):
    ui.menu(scene, log := ui.scroll(*[ui.label("Old") for _ in range(100)]))
    for number in range(300):
        log.add(ui.label(str(number)))
        log.children[0].close()
    assert [it.label for it in log.children] == list(map(str, range(200, 300)))
    assert len(scene.get(log.entity, UiBox).children) < 200


def test_a_rewind_brings_back_a_row_that_was_closed(scene):
    ui.menu(scene, ui.button("A"), row := ui.button("B"))
    where, before = row.rect, scene.snapshot()
    row.close()
    scene.step()
    scene.restore(before)
    assert row.rect == where is not None
