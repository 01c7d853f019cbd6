import math

from browser import opened

SIZE = (480, 300)
"""Half of the game's own."""
FIND = """
import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep.parts import Hero
def within(widget):
    return [widget, *(it for child in widget.children for it in within(child))]
def place(label):
    menu = hv.ui.active(stack.top)
    for it in within(menu) if menu else ():
        if str(it.label).startswith(label) and it.enabled:
            return (it.rect[0] + it.rect[2]) / 4, (it.rect[1] + it.rect[3]) / 4
def hero():
    return [(gob.x, gob.y) for _, gob, _ in stack.top.query(hv.Gob, Hero)]
stack = scene.stack
"""


def choose(tab, label, press):
    press(*tab.until(f"place({label!r})"))
    tab.frames(3)


def test_it_is_played_saved_and_continued_after_a_reload(browser, exported):
    with opened(browser, exported("emberdeep"), SIZE, has_touch=True) as tab:
        keys, click, tap = tab.page.keyboard, tab.page.mouse.click, tab.page.touchscreen.tap
        tab.run(FIND)
        tab.until("place('One player')")
        assert tab.value("place('Continue')") is None
        tab.picture("emberdeep-title")
        choose(tab, "One player", click)
        (start,) = tab.until("hv.ui.active(stack.top) and hero()")
        tab.picture("emberdeep-dialogue")
        while tab.value("len(stack.top.query(hv.Sequence))"):
            keys.press("Enter")
            tab.frames(2)
        keys.down("KeyS")
        keys.down("Space")
        tab.until(f"hero()[0][1] > {start[1] + 20}")
        keys.up("KeyS")
        keys.up("Space")
        assert len(tab.picture("emberdeep-cave").getcolors(10**6)) > 1000
        tab.run("cave = stack.top")
        keys.press("Escape")
        choose(tab, "Save", tap)
        choose(tab, "Slot 1", tap)
        tab.until("place('Resume')")
        tab.picture("emberdeep-saved")
        saved = tab.value("[(gob.x, gob.y) for _, gob, _ in cave.query(hv.Gob, Hero)]")

        tab.page.reload()
        tab.wait_to_start()
        tab.run(FIND)
        choose(tab, "Continue", tap)
        choose(tab, "Slot 1", click)
        (back,) = tab.until("hero()")
        assert math.dist(back, saved[0]) < 15  # It may have been sliding.
        assert back[1] > start[1] + 15
        tab.picture("emberdeep-continued")
