"""What the mouse does to menus. Points are the HUD's."""

from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.widgets import UiBox, UiChoice, UiSlider, UiTextField
from ecs_hyperview.systems.ui import controls, editing, navigation
from ecs_hyperview.systems.ui.layout import track_area, value_area
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.operating import activate, focus
from ecs_hyperview.systems.ui.tree import Area, MenuTree, Place


def scroll_bar(place: Place, look: MenuLook) -> tuple[Area, Area]:
    """The bar of a container that scrolls, and the thumb on it."""
    bar = place.area._replace(left=place.area.right - look.gutter)
    if place.part.panel:
        bar = Area(bar.left - look.gap, bar.top, bar.right, bar.bottom).inset(0, look.padding)
    share = place.area.height / (place.area.height + place.overflow)
    length = min(max(bar.height * share, look.em * 1.5), bar.height)
    top = bar.top + (bar.height - length) * min(place.part.offset / place.overflow, 1)
    return bar, bar._replace(top=top, bottom=top + length)


def move(menus: Menus, point: Point) -> None:
    for tree in menus.live():
        if held := tree.places.get(tree.menu.down or 0):
            _drag(menus, held, point)
            return
    hit = menus.under(point)
    for tree in menus.live():
        # Brushing the mouse must not take the caret from someone who is typing.
        if tree.focus and isinstance(tree.focus.part, UiTextField):
            continue
        place = hit[1] if hit and hit[0] is tree and hit[1] in tree.stops else None
        if place and isinstance(place.part, UiTextField):
            place = None
        if place or not tree.menu.modal:
            focus(menus, tree, place)


def press(menus: Menus, point: Point) -> bool:
    """Returns whether the click is a menu's."""
    hit, active, look = menus.under(point), menus.active(), menus.look
    for other in menus.live():
        if not other.menu.modal and not (hit and hit[0] is other):
            other.menu.focus = None
    if active and active.dialogue in active.stops and (hit is None or hit[0] is active):
        activate(menus, active, active.stops[0])
        return True
    if hit is None:
        return bool(active and (active.menu.overlay or active.dialogue))
    tree, place = hit
    if place.overflow and scroll_bar(place, look)[0].has(point):
        tree.menu.down = place.entity
        _drag(menus, place, point)
    elif place in tree.stops and not isinstance(place.part, UiBox):
        focus(menus, tree, place)
        _grab(menus, tree, place, point)
    return True


def _grab(menus: Menus, tree: MenuTree, place: Place, point: Point) -> None:
    if isinstance(place.part, UiSlider) and point[0] < value_area(place, menus.look).left:
        return
    tree.menu.down = place.entity
    if isinstance(place.part, UiTextField):
        editing.point_at(place, menus.look, point[0], selecting=False)
    else:
        _drag(menus, place, point)


def _drag(menus: Menus, place: Place, point: Point) -> None:
    look = menus.look
    if isinstance(place.part, UiSlider) and place.enabled:
        track = track_area(place, look)
        controls.slide_to(menus.world, place, (point[0] - track.left) / track.width)
    elif isinstance(place.part, UiTextField):
        editing.point_at(place, look, point[0], selecting=True)
    elif place.overflow:
        bar, thumb = scroll_bar(place, look)
        navigation.scroll(
            place, (point[1] - thumb.y) * place.overflow / max(bar.height - thumb.height, 1)
        )


def release(menus: Menus, point: Point) -> None:
    hit = menus.under(point)
    clicked = hit is not None and hit[0].menu.down == hit[1].entity and hit[1] in hit[0].stops
    for tree in menus.shown():
        tree.menu.down = None
    if hit is None or not clicked or isinstance(hit[1].part, UiBox | UiSlider | UiTextField):
        return
    tree, place = hit
    area = value_area(place, menus.look)
    if isinstance(place.part, UiChoice) and area.left <= point[0] < area.left + area.width / 3:
        controls.adjust(menus.world, place, -1)
    else:
        activate(menus, tree, place)


def wheel(menus: Menus, point: Point, notches: float) -> bool:
    hit = menus.under(point)
    if hit and (box := navigation.scroller(hit[1])):
        navigation.scroll(box, -notches * menus.look.row_height)
    return hit is not None
