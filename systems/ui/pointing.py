"""What the mouse does to menus. Points are the HUD's."""

from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.widgets import UiBox, UiChoice, UiSlider, UiTextField
from ecs_hyperview.systems.ui import controls, editing, navigation
from ecs_hyperview.systems.ui.layout import track_area, unmirrored, value_area
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.operating import activate, focus
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree, Rect


def scroll_bar(item: LayoutItem, look: MenuLook) -> tuple[Rect, Rect]:
    """The bar of a container that scrolls, and the thumb on it."""
    bar = item.area._replace(left=item.area.right - look.gutter)
    if item.part.panel:
        bar = Rect(bar.left - look.gap, bar.top, bar.right, bar.bottom).inset(0, look.padding)
    share = item.area.height / (item.area.height + item.overflow)
    length = min(max(bar.height * share, look.em * 1.5), bar.height)
    top = bar.top + (bar.height - length) * min(item.part.offset / item.overflow, 1)
    return bar, bar._replace(top=top, bottom=top + length)


def move(menus: Menus, point: Point) -> None:
    for tree in menus.interactive():
        if held := tree.items.get(tree.menu.down or 0):
            _drag(menus, held, point)
            return
    hit = menus.hit_test(point)
    for tree in menus.interactive():
        # Brushing the mouse must not take the caret from someone who is typing.
        if tree.focus and isinstance(tree.focus.part, UiTextField):
            continue
        item = hit[1] if hit and hit[0] is tree and tree.is_stop(hit[1]) else None
        if item and isinstance(item.part, UiTextField):
            item = None
        if item or not tree.menu.modal:
            focus(menus, tree, item)


def press(menus: Menus, point: Point) -> bool:
    """Returns whether the click is a menu's."""
    hit, active, look = menus.hit_test(point), menus.active(), menus.look
    for other in menus.interactive():
        if not other.menu.modal and not (hit and hit[0] is other):
            other.menu.focus = None
    if (
        active
        and active.dialogue
        and active.is_stop(active.dialogue)
        and (hit is None or hit[0] is active)
    ):
        activate(menus, active, active.stops[0])
        return True
    if hit is None:
        return bool(active and (active.menu.overlay or active.dialogue))
    tree, item = hit
    if item.overflow and scroll_bar(item, look)[0].has(unmirrored(item, look, point)):
        tree.menu.down = item.entity
        _drag(menus, item, point)
    elif tree.is_stop(item) and not isinstance(item.part, UiBox):
        focus(menus, tree, item)
        _grab(menus, tree, item, point)
    return True


def _grab(menus: Menus, tree: MenuTree, item: LayoutItem, point: Point) -> None:
    x, _ = unmirrored(item, menus.look, point)
    if isinstance(item.part, UiSlider) and x < value_area(item, menus.look).left:
        return
    tree.menu.down = item.entity
    if isinstance(item.part, UiTextField):
        editing.point_at(item, menus.look, point[0], selecting=False)
    else:
        _drag(menus, item, point)


def _drag(menus: Menus, item: LayoutItem, point: Point) -> None:
    look = menus.look
    if isinstance(item.part, UiSlider) and item.enabled:
        track = track_area(item, look)
        controls.slide_to(
            menus.world, item, (unmirrored(item, look, point)[0] - track.left) / track.width
        )
    elif isinstance(item.part, UiTextField):
        editing.point_at(item, look, point[0], selecting=True)
    elif item.overflow:
        bar, thumb = scroll_bar(item, look)
        navigation.scroll(
            item, (point[1] - thumb.y) * item.overflow / max(bar.height - thumb.height, 1)
        )


def release(menus: Menus, point: Point) -> None:
    hit = menus.hit_test(point)
    clicked = hit is not None and hit[0].menu.down == hit[1].entity and hit[0].is_stop(hit[1])
    for tree in menus.shown():
        tree.menu.down = None
    if hit is None or not clicked or isinstance(hit[1].part, UiBox | UiSlider | UiTextField):
        return
    tree, item = hit
    area, (x, _) = value_area(item, menus.look), unmirrored(item, menus.look, point)
    if isinstance(item.part, UiChoice) and area.left <= x < area.left + area.width / 3:
        controls.adjust(menus.world, item, -1)
    else:
        activate(menus, tree, item)


def wheel(menus: Menus, point: Point, notches: float) -> bool:
    hit = menus.hit_test(point)
    if hit and (box := navigation.scroller(hit[1])):
        navigation.scroll(box, -notches * menus.look.row_height)
    return hit is not None
