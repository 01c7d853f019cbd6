from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from menus import focused, tap, within

import ecs_hyperview as hv
from ecs_hyperview import ui


def size(widget):
    left, top, right, bottom = widget.rect
    return right - left, bottom - top


def block(width, height):
    return ui.picture(hv.box(width, height))


def test_a_menu_is_a_centred_column_of_equally_wide_widgets(scene):
    menu = ui.menu(scene, ui.button("A"), ui.button("A much longer label than that one is"))
    (a, b), (left, top, right, bottom) = (it.rect for it in menu.children), menu.rect
    assert (left + right, top + bottom) == pytest.approx((800, 600), abs=1)
    assert a[::2] == b[::2]
    assert a[3] < b[1]


@pytest.mark.parametrize(
    ("anchor", "rect"),
    [((0, 0), (10, 10, 50, 40)), ((1, 1), (750, 560, 790, 590)), ((0.5, 1), (380, 560, 420, 590))],
)
def test_an_anchor_puts_it_at_an_edge_whatever_the_camera_does(scene, anchor, rect):
    scene.camera.x, scene.camera.zoom = 5000, 3
    assert ui.hud(scene, block(40, 30), anchor=anchor, margin=10).rect == rect


def test_containers_size_themselves(scene):
    row = ui.row(block(10, 20), block(30, 40), gap=5)
    grid = ui.grid(block(10, 20), block(30, 5), block(4, 7), columns=2, gap=3)
    panel = ui.panel(block(10, 20), block(30, 5), gap=2, padding=6)
    assert [size(ui.hud(scene, it)) for it in (row, grid, panel)] == [(45, 40), (63, 30), (42, 39)]


def test_a_spacer_takes_what_a_row_or_column_has_to_spare(scene):
    a, b, c = block(10, 10), block(20, 10), block(5, 5)
    ui.hud(scene, ui.row(a, ui.spacer(), b), ui.spacer(), c, width=300, height=200, margin=0)
    assert (a.rect, b.rect, c.rect) == ((0, 0, 10, 10), (280, 0, 300, 10), (0, 195, 5, 200))


def test_a_picture_keeps_its_shape(scene):
    wide = ui.picture(hv.box(40, 20), width=100)
    tall = ui.picture(hv.box(40, 20), height=60)
    ui.hud(scene, wide, tall)
    assert (size(wide), size(tall)) == ((100, 50), (120, 60))


def test_a_label_wraps_to_its_menu_and_the_menu_grows(scene):
    words = ui.label("word")
    menu = ui.menu(scene, words, width=300)
    line = size(words)[1]
    words.label = "word " * 30
    assert size(menu)[0] == 300
    assert size(words)[1] >= 5 * line
    assert size(words)[1] % line == 0


def test_hidden_and_closed_widgets_leave_no_gap_and_added_ones_follow(scene):
    a, b, c = (block(10, 10) for _ in range(3))
    column = ui.column(a, b, c, gap=0)
    ui.hud(scene, column, margin=0)
    a.visible = False
    assert (a.rect, c.rect[1]) == (None, 10)
    b.close()
    column.add(last := block(10, 10))
    assert (c.rect[1], last.rect[1], column.children) == (0, 10, [a, c, last])


def test_a_list_gives_up_height_so_that_the_rest_of_the_menu_shows(scene):
    rows, back = ui.scroll(*(ui.button(str(n)) for n in range(100))), ui.back()
    menu = ui.menu(scene, ui.heading("Many"), rows, back)
    assert 0 <= menu.rect[1] < rows.rect[3] < back.rect[1] < menu.rect[3] <= 600


LEAVES = st.sampled_from(["button", "slider", "toggle", "choice", "text_field", "label", "spacer"])
TREES = st.recursive(
    LEAVES,
    lambda inner: st.tuples(
        st.sampled_from(["row", "column", "grid", "scroll", "panel"]), st.lists(inner, max_size=4)
    ),
    max_leaves=9,
)
VALUES = {"slider": (0.5,), "toggle": (True,), "choice": (["x", "y"],)}


def build(tree, controls):
    if tree == "spacer":
        return ui.spacer()
    if isinstance(tree, str):
        widget = getattr(ui, tree)(f"{tree} {len(controls)}", *VALUES.get(tree, ()))
        if tree != "label":
            controls.append(widget)
        return widget
    more = {"columns": 2} if tree[0] == "grid" else {}
    return getattr(ui, tree[0])(*(build(child, controls) for child in tree[1]), **more)


@settings(max_examples=60)
@given(st.lists(TREES, min_size=1, max_size=3), st.sampled_from([(800, 600), (320, 180)]))
def test_any_menu_fits_the_screen_without_overlaps_and_a_pad_reaches_all_of_it(trees, screen):
    with hv.Scene(screen) as scene:
        controls = []
        menu = ui.menu(scene, *(build(tree, controls) for tree in trees))
        left, top, right, bottom = menu.rect
        assert 0 <= left <= right <= screen[0]
        assert 0 <= top <= bottom <= screen[1]
        for box in within(menu):
            for a, b in combinations([child.rect for child in box.children], 2):
                assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1])
        reached, waiting = set(), controls[:1]
        for widget in waiting:
            for way in ("pad_up", "pad_down", "pad_left", "pad_right"):
                widget.focus()
                for _ in range(40):  # A list may first scroll.
                    tap(scene, way)
                    found = next((it for it in controls if it.focused), widget)
                    if found is not widget or way in ("pad_left", "pad_right"):
                        break
                if found.label not in reached:
                    reached.add(found.label)
                    waiting.append(found)
        assert reached | {it.label for it in controls[:1]} == {it.label for it in controls}


def test_tab_goes_in_reading_order(scene):
    menu = ui.menu(scene, ui.row(ui.button("a"), ui.slider("b", 0)), ui.label("-"), ui.button("c"))
    order = []
    for key in ("tab", "pad_right_shoulder", "tab", "lshift+tab", "pad_left_shoulder"):
        tap(scene, key)
        order.append(focused(menu))
    assert order == ["b", "c", "a", "c", "b"]
    assert all(a != b for a, b in pairwise(order))


@pytest.mark.parametrize("change", ["add", "hide"])
@pytest.mark.parametrize("wheeled_away", [False, True])
def test_rows_that_come_or_go_above_the_focus_leave_it_in_view(scene, change, wheeled_away):
    above = ui.column(*(ui.button("Above") for _ in range(20)))
    rows = [ui.button(str(number)) for number in range(40)]
    ui.menu(scene, listing := ui.scroll(above, *rows, height=200))
    rows[10].focus()
    if wheeled_away:
        scene.input.move_pointer(listing.rect[2] - 2, 300, screen=True)
        scene.input.devices.send(("wheel", 15))
    scene.step()
    if change == "add":
        above.add(*(ui.button("More") for _ in range(9)))
    else:
        for row in above.children[:9]:
            row.visible = False
    scene.step()
    shows = listing.rect[1] <= rows[10].rect[1] and rows[10].rect[3] <= listing.rect[3]
    assert (rows[10].focused, shows) == (True, not wheeled_away)
