"""A menu of 200 widgets, all on the screen: a step, and the gathering of its frame.

Its peers are a scene with no menu, and one that shows as many `Button` entities.
"""

from collections.abc import Callable

from catalogue import Benchmark, Figure, Step, Target, Trial, against
from engines import hv

SIZE = (1920, 1080)
COLUMNS = 8


def _frame(scene: "hv.Scene", before: Callable[[], object] = int) -> Step:
    def frame() -> None:
        before()
        scene.step()
        scene.draw()

    return frame


def _with_menu(count: int) -> "hv.Scene":
    scene = hv.Scene(SIZE)
    scene.add_resource(hv.ui.Theme(size=12))
    kinds: list[Callable[[str], hv.ui.Widget]] = [
        hv.ui.button,
        lambda label: hv.ui.slider(label, 0.5),
        lambda label: hv.ui.toggle(label, True),
        lambda label: hv.ui.choice(label, ["Low", "High"]),
    ]
    widgets = (kinds[number % len(kinds)](f"Item {number}") for number in range(count))
    hv.ui.menu(scene, hv.ui.grid(*widgets, columns=COLUMNS))
    return scene


def still(count: int) -> Step:
    return _frame(_with_menu(count))


def changing(count: int) -> Step:
    scene = _with_menu(count)
    return _frame(scene, lambda: scene.input.tap("tab"))


def scrolling(count: int) -> Step:
    scene = hv.Scene()
    hv.ui.menu(scene, hv.ui.scroll(*(hv.ui.button(f"Item {number}") for number in range(count))))
    return _frame(scene, lambda: scene.input.tap("down"))


def _list(scene: "hv.Scene", count: int, word: str = "Item") -> list["hv.ui.Widget"]:
    rows = [hv.ui.button(f"{word} {number}") for number in range(count)]
    hv.ui.menu(scene, hv.ui.scroll(*rows))
    return rows


def opening(count: int) -> Trial:
    """With other words each time, so that none has been shaped before."""
    scene = hv.Scene()

    def close() -> None:
        if menu := hv.ui.active(scene):
            menu.close()
        _frame(scene)()

    return Trial(_frame(scene, lambda: _list(scene, count, f"Item {scene.steps}")), close)


def relabelling(count: int) -> Step:
    scene = hv.Scene()
    rows = _list(scene, count)
    return _frame(scene, lambda: setattr(rows[3], "label", f"{scene.steps} gold"))


def as_buttons(count: int) -> Step:
    scene = hv.Scene(SIZE)
    for number in range(count):
        row, column = divmod(number, COLUMNS)
        scene.add_button(f"Item {number}", 120 + 240 * column, 30 + 42 * row)
    return _frame(scene)


SCENES = {
    "menu": Benchmark("A still menu of 200 widgets", 200, {"hyperview": still}),
    "menu-moving": Benchmark(
        "The same menu, whose focus moves in every step", 200, {"hyperview": changing}, warm_up=10
    ),
    "menu-scrolling": Benchmark(
        "A list of 2,000 rows that scrolls in every step", 2000, {"hyperview": scrolling}
    ),
    "menu-opening": Benchmark("Making and opening that list", 2000, {"hyperview": opening}, 1, 2),
    "menu-relabelling": Benchmark("One of its labels changes", 2000, {"hyperview": relabelling}),
    "menu-as-buttons": Benchmark("200 Button entities", 200, {"hyperview": as_buttons}),
    "menu-absent": Benchmark("An empty scene", 0, {"hyperview": lambda _: _frame(hv.Scene(SIZE))}),
}
TARGETS = [
    Target("milliseconds", 134 / 8, Figure("menu-opening")),
    Target("milliseconds", 24 / 20, Figure("menu-relabelling")),
    against("as many Button entities", "menu", Figure("menu-as-buttons"), 0.25),
    against("an empty scene", "menu", Figure("menu-absent"), 3),
]
