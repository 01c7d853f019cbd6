"""Moving the focus, and scrolling to keep it in view."""

from collections.abc import Iterator, Sequence

from ecs_hyperview.components.widgets import UiBox, UiChoice, UiSlider, UiTextField, UiToggle
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

ADJUSTABLE = (UiSlider, UiToggle, UiChoice, UiTextField)
"""The widgets that use left and right themselves."""


def scroll(item: LayoutItem, pixels: float) -> bool:
    """Returns whether the container moved."""
    if not item.overflow:
        return False
    before = min(item.part.offset, item.overflow)
    item.part.offset = float(min(max(round(before + pixels), 0), item.overflow))
    return bool(item.part.offset != before)


def scroller(item: LayoutItem) -> LayoutItem | None:
    """The nearest container that scrolls, or the place itself."""
    return next((it for it in (item, *item.containers()) if it.overflow), None)


def scroll_into_view(item: LayoutItem, look: MenuLook) -> None:
    """Scrolls until it shows, with a glimpse of its neighbour, or up to the end of its list."""
    top, bottom = item.area.top, item.area.bottom
    for box in item.containers():
        if not box.overflow:
            continue
        view, stops = box.area, box.stops()
        before = min(box.part.offset, box.overflow)
        margin = max(min(look.row_height * 0.7, (view.height - (bottom - top)) / 2), 0)
        least, most = bottom + margin - view.bottom, top - margin - view.top
        wish = 0.0
        if item.area.top <= stops[0].area.top:
            wish = -before
        elif item.area.bottom >= stops[-1].area.bottom:
            wish = box.overflow
        if scroll(box, min(max(wish, least), most)):
            top, bottom = (edge + before - box.part.offset for edge in (top, bottom))


def keep_focus_in_view(menus: Menus) -> None:
    """Scrolls after a focused widget that showed at the last call, and that a new layout moved."""
    before, menus.focus_layouts = menus.focus_layouts, {}
    for tree in menus.shown():
        if item := tree.focus:
            layout = [it.unscrolled for it in (item, *item.containers())]
            if (
                before.get(item.entity, layout) != layout
                and item.area.within(item.clip) != item.area
            ):
                scroll_into_view(item, menus.look)
                tree.follow_scrolling()
            if item.area.within(item.clip).height > 0:
                menus.focus_layouts[item.entity] = layout


def following(tree: MenuTree, item: LayoutItem, by: int) -> LayoutItem:
    """The next or previous in reading order, round and round."""
    return tree.stops[(tree.stops.index(item) + by) % len(tree.stops)]


def neighbour(
    tree: MenuTree, item: LayoutItem, across: int, down: int, look: MenuLook
) -> LayoutItem:
    """Where an arrow leads. It scrolls instead if a list has more to read that way."""
    if isinstance(item.part, UiBox) and scroll(item, down * look.row_height):
        return item
    child = item
    for box in item.containers():
        for cells in _beyond(box, child, -across if look.mirrored else across, down):
            if stops := [it for cell in cells for it in cell.stops() if tree.is_stop(it)]:
                return _nearest(stops, item, across, down)
        if scroll(box, down * look.row_height):
            return item
        child = box
    return _nearest(tree.stops, item, 0, down) if down else item


def _beyond(
    box: LayoutItem, child: LayoutItem, across: int, down: int
) -> Iterator[Sequence[LayoutItem]]:
    """The container's children that way from one of them, in groups from near to far."""
    children, size = box.children, box.columns
    first, end = 0, len(children)
    if across:
        first = child.number - child.number % size
        end, size = min(first + size, end), 1
    elif min(size, end) > 1 and any(isinstance(it.part, ADJUSTABLE) for it in box.stops()):
        # Left and right may never get past a slider, so up and down visit every cell.
        size = 1
    at = child.number - child.number % size
    starts = (
        range(at + size, end, size) if across + down > 0 else range(at - size, first - 1, -size)
    )
    return (children[start : start + size] for start in starts)


def _nearest(stops: list[LayoutItem], start: LayoutItem, across: int, down: int) -> LayoutItem:
    """The first to be met that way, and of those the best in line."""
    if across:
        return min(stops, key=lambda it: (abs(it.area.y - start.area.y), across * it.area.x))
    # Not by height on the screen, where a list's hidden rows lie over what follows the list.
    first = stops[0 if down > 0 else -1]
    columns = first.parent.columns if first.parent else 1
    line = [
        it
        for it in stops
        if it.parent is first.parent
        and it.number // columns == first.number // columns
        and it.area.y == first.area.y
    ]
    if any(isinstance(it.part, ADJUSTABLE) for it in line):
        return first
    return min(line, key=lambda it: abs(it.area.x - start.area.x))
