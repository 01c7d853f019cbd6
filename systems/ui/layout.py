"""Gives each widget its rectangle: widths first, and then the heights that those call for."""

import math
from collections.abc import Sequence
from itertools import accumulate
from operator import attrgetter

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.rich import as_text
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.widgets import (
    UiBox,
    UiButton,
    UiChoice,
    UiDialogue,
    UiLabel,
    UiPicture,
    UiRebind,
    UiSlider,
    UiTextField,
    UiToggle,
)
from ecs_hyperview.graphics.text.wrapping import paragraphs
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.tree import Arrangement, LayoutItem, MenuTree, Rect

ALIGNMENTS = {"left": 0.0, "center": 0.5, "right": 1.0}

# In ems of the theme's text.
MENU_WIDTH = 13
TEXT_WIDTH = 26
"""At which a label wraps, unless its container is wider for other reasons."""
DIALOGUE_WIDTH = TEXT_WIDTH * 1.4
VALUE_WIDTH = 11.5
"""Of a slider's track and number, or what stands there in other rows."""
MOST_TRIED = 64
"""Besides one for each widget, the widths for which heights are remembered."""
LONG_LIST = 64
"""A column or a grid of more widgets than this shapes only the words that it has to."""
CONTENDERS = 8
"""Of each kind of widget in a long list, so many that seem widest are measured."""
ESTIMATE_ERROR = 0.25
"""Ems. A label that seems to have less room to spare is wrapped to make sure."""


def mirror(part: Rect, whole: Rect) -> Rect:
    """Left for right, within the whole."""
    axis = whole.left + whole.right
    return part._replace(left=axis - part.right, right=axis - part.left)


def unmirrored(item: LayoutItem, look: MenuLook, point: Point) -> Point:
    """A widget's parts are placed from left to right. This is a point as they would see it."""
    return (item.area.left + item.area.right - point[0], point[1]) if look.mirrored else point


def value_area(item: LayoutItem, look: MenuLook) -> Rect:
    """The right-hand part of a row, which shows its value."""
    inner = item.area.inset(look.inset)
    if not item.node.label:
        return inner
    return inner._replace(
        left=inner.right - min(_value_width(item, look), max(inner.width, 0) * 0.65)
    )


def track_area(item: LayoutItem, look: MenuLook) -> Rect:
    """Where the centre of a slider's knob may be."""
    area = value_area(item, look)
    left = area.left + look.em * 0.45
    return area._replace(left=left, right=max(area.right - look.em * 3, left + 1))


def _value_width(item: LayoutItem, look: MenuLook) -> float:
    if isinstance(item.part, UiToggle):
        return look.em * 2.2
    if isinstance(item.part, UiChoice):
        widest = max(look.width(as_text(option)) for option in item.part.options)
        return max(widest + look.em * 3, look.em * VALUE_WIDTH)
    return look.em * VALUE_WIDTH


class MenuLayout:
    """Lays a tree out, and keeps what it has measured of each widget."""

    def __init__(self, tree: MenuTree, look: MenuLook, assets: Assets) -> None:
        self.tree, self._look, self._assets = tree, look, assets
        self._widths: dict[LayoutItem, float] = {}
        self._heights: dict[tuple[LayoutItem, float], float] = {}
        self._rows: dict[tuple[LayoutItem, float], list[float]] = {}
        self._tried: set[float] = set()
        """The widths at which any height has been asked."""
        self._least: dict[tuple[LayoutItem, type], float] = {}
        """By long list and kind of widget, the least estimate among the contenders."""
        for box in filter(_is_long, tree.boxes):
            self._estimate(box.children)
        self._lay_out()

    def remeasure(self, items: list[LayoutItem]) -> None:
        """For widgets whose words or values changed. Nothing moves unless it has to."""
        self.tree.rewordings += 1
        for item in items:
            item.version += 1
        moved = [item for item in items if self._measure_again(item)]
        # A row for rebinding shows the labels of those that it clashes with.
        self.tree.version += bool(moved) or any(type(it.part) is UiRebind for it in items)
        if moved:
            boxes = {box for item in moved for box in item.containers()}
            self._widths = {it: w for it, w in self._widths.items() if it not in boxes}
            self._heights = {key: h for key, h in self._heights.items() if key[0] not in boxes}
            self._rows = {key: it for key, it in self._rows.items() if key[0] not in boxes}
            if len(self._tried) > MOST_TRIED + len(self.tree.items):
                self._heights, self._rows, self._tried = {}, {}, set()
            self._lay_out()

    def _measure_again(self, item: LayoutItem) -> bool:
        """Returns whether that may move anything."""
        width, heights, box = self._widths.pop(item, None), self._heights, item.parent
        before, item.estimate = item.estimate, None
        was_estimated = before is not None
        if box and _is_long(box):
            self._estimate([item])
        old = {at: heights.pop((item, at)) for at in self._tried if (item, at) in heights}
        if any(self.height(item, at) != height for at, height in old.items()):
            return True
        if was_estimated != (item.estimate is not None):
            return True
        if not was_estimated and (width is None or self.width(item) == width):
            return False
        if box is None or not (box.part.columns and _stretches(item)):
            return True
        # In a column it fills its cell, which only the widest decides.
        least = self._least.get((box, type(item.part)), 0)
        if before is not None and max(before, item.estimate or 0) < least:
            return False
        return box in self._widths and self._widths[box] != self._width(box)

    def _estimate(self, items: Sequence[LayoutItem]) -> None:
        plain = [it for it in items if it.estimate is None and _is_plain(it)]
        widths = self._look.estimates([it.node.label for it in plain]) if plain else []
        for item, width in zip(plain, widths, strict=True):
            item.estimate = width

    def _contenders(self, box: LayoutItem) -> Sequence[LayoutItem]:
        """Those of its children of which one is the widest."""
        if not _is_long(box):
            return box.children
        items = box.children
        found = [it for it in items if it.estimate is None]
        estimated = [it for it in items if it.estimate is not None] if found else items
        ranked = sorted(estimated, key=attrgetter("estimate"))
        kinds = {type(it.part) for it in ranked}
        for kind in kinds:
            alike = [it for it in ranked if type(it.part) is kind] if len(kinds) > 1 else ranked
            found += alike[-CONTENDERS:]
            self._least[box, kind] = alike[-CONTENDERS:][0].estimate or 0
        return found

    def _lay_out(self) -> None:
        tree, look, root, menu = self.tree, self._look, self.tree.root, self.tree.menu
        root.screen = Rect(0, 0, *look.screen)
        margin = look.inset if menu.margin is None else menu.margin
        room = root.screen.inset(*(min(margin, side / 4) for side in look.screen))
        width = self.width(root)
        if menu.modal and root.node.width is None:
            width = max(width, look.em * MENU_WIDTH + 2 * self.padding(root))
        width = min(width, room.width)
        height = min(self.height(root, width), room.height)
        left = round(room.left + (room.width - width) * menu.anchor[0])
        top = round(room.top + (room.height - height) * menu.anchor[1])
        tree.scrolling = []
        root.unscrolled = area = Rect(left, top, left + width, top + height)
        if isinstance(root.part, UiBox):
            self._arrange(root, area)
        tree.follow_scrolling()
        tree.stops = root.stops()
        if tree.dialogue:
            tree.stops = list(filter(tree.is_stop, tree.stops))

    def width(self, item: LayoutItem) -> float:
        """What a widget would like."""
        if (width := self._widths.get(item)) is None:
            width = self._widths[item] = self._width(item)
        return width

    def height(self, item: LayoutItem, width: float) -> float:
        if (height := self._heights.get((item, width))) is None:
            height = self._heights[item, width] = self._height(item, width)
            self._tried.add(width)
        return height

    def padding(self, item: LayoutItem) -> float:
        box: UiBox = item.part
        return (self._look.padding if box.panel else 0) if box.padding is None else box.padding

    def _gap(self, item: LayoutItem) -> float:
        box: UiBox = item.part
        return self._look.gap if box.gap is None else box.gap

    def _width(self, item: LayoutItem) -> float:
        look, node, part = self._look, item.node, item.part
        if node.width is not None:
            return node.width
        match part:
            case None:
                return 0
            case UiBox():
                widths = list(map(self.width, self._contenders(item)))
                count = part.columns or len(widths)
                cells = max(widths, default=0) * count if part.columns else math.fsum(widths)
                bar = look.gutter if part.shrinks else 0
                gaps = self._gap(item) * max(count - 1, 0)
                return max(cells + gaps + 2 * self.padding(item) + bar, part.min_width)
            case UiLabel():
                size, lines = look.size_of(part), paragraphs(look.shown(node.label)) or [""]
                widest = max(look.width(line, size) for line in lines)
                return math.ceil(min(widest, size * TEXT_WIDTH))
            case UiPicture():
                picture = self._assets.get(part.image)
                return picture.width * (1 if node.height is None else node.height / picture.height)
            case UiDialogue():
                return look.em * DIALOGUE_WIDTH
        words = look.width(node.label)
        if isinstance(part, UiButton):
            if part.detail:
                words = max(words, look.width(part.detail, look.small))
            icon = icon_size(item, look, self._assets, self.height(item, 0))[0] if part.icon else 0
            return math.ceil(words + icon + look.inset * (3 if icon and words else 2))
        value = _value_width(item, look)
        labelled = max(words + look.inset + value, value / 0.65) if words else value
        return math.ceil(labelled + 2 * look.inset)

    def _height(self, item: LayoutItem, width: float) -> float:
        look, node, part = self._look, item.node, item.part
        if node.height is not None:
            return node.height
        match part:
            case None:
                return 0
            case UiBox():
                heights = self._row_heights(item, width - 2 * self.padding(item))
                return self._total(item, heights) + 2 * self.padding(item)
            case UiLabel():
                size = look.size_of(part)
                below = look.gap if part.role == "heading" else 0
                if item.estimate is not None and item.estimate + size * ESTIMATE_ERROR <= width:
                    return look.line_height(size)
                return look.height(look.wrap(node.label, width, size)) + below
            case UiPicture():
                picture = self._assets.get(part.image)
                return picture.height * min(width, self.width(item)) / picture.width
            case UiDialogue():
                return part.lines * look.line_height(look.em)
            case UiButton() if part.detail:
                return round(look.row_height * 1.6)
        if isinstance(node.label, str) or item.estimate is not None:
            return look.row_height
        return max(look.row_height, look.height([look.line(node.label)]) + look.gap)

    def _total(self, item: LayoutItem, lengths: list[float]) -> float:
        return math.fsum(lengths) + self._gap(item) * max(len(lengths) - 1, 0)

    def _cells(self, item: LayoutItem, inner: float) -> list[float]:
        """The width of each column."""
        if count := item.part.columns:
            cell = max(inner - self._gap(item) * (count - 1), 0) / count
            return [cell] * min(count, len(item.children))
        wanted = [self.width(child) for child in item.children]
        spare = inner - self._total(item, wanted)
        if spare >= 0:
            weights = [float(_grows(child)) for child in item.children]
        else:
            weights = [w * _stretches(it) for w, it in zip(wanted, item.children, strict=True)]
        total = math.fsum(weights) or 1
        return [max(w + spare * it / total, 0) for w, it in zip(wanted, weights, strict=True)]

    def _fitted(self, item: LayoutItem, cell: float) -> float:
        return cell if _stretches(item) else min(self.width(item), cell)

    def _row_heights(self, item: LayoutItem, inner: float) -> list[float]:
        if (item, inner) not in self._rows:
            cells = self._cells(item, inner)
            count = len(cells)
            each: list[float] = [self._look.row_height] * len(item.children)
            for child in item.children:
                if child.estimate is None or type(child.part) is UiLabel:
                    cell = cells[child.number % count]
                    each[child.number] = self.height(child, self._fitted(child, cell))
            if count > 1:
                each = [max(each[at : at + count]) for at in range(0, len(each), count)]
            self._rows[item, inner] = each
        return self._rows[item, inner]

    def _share_height(self, item: LayoutItem, inner: Rect) -> list[float]:
        """Spacers take what is left over, and lists give up what is lacking."""
        heights = self._row_heights(item, inner.width)
        spare = inner.height - self._total(item, heights)
        if not (spare and item in self.tree.elastic):
            return heights
        rows = item.rows()
        if spare > 0:
            weights = [float(all(it.part is None and _grows(it) for it in row)) for row in rows]
        else:
            least = self._look.row_height * 2
            weights = [
                max(height - least, 0) * any(map(_shrinks, row))
                for height, row in zip(heights, rows, strict=True)
            ]
            spare = max(spare, -math.fsum(weights))
        total = math.fsum(weights) or 1
        return [h + spare * weight / total for h, weight in zip(heights, weights, strict=True)]

    def _arrange(self, item: LayoutItem, area: Rect) -> None:
        """Works from left to right, and mirrors each child's rectangle as it is asked for."""
        item.overflow, item.lift, item.rim, item.known_stops = 0.0, 0.0, None, None
        padding, gap = self.padding(item), self._gap(item)
        inner = area.inset(padding, padding)
        heights = self._share_height(item, inner)
        if self._total(item, heights) > inner.height + 0.5:
            inner = inner._replace(right=area.right - max(padding, self._look.gutter))
            heights = self._share_height(item, inner)
            item.overflow = max(round(self._total(item, heights) - inner.height), 0)
            item.rim = padding / 2
            self.tree.scrolling.append(item)
        cells, share = self._cells(item, inner.width), ALIGNMENTS[item.align]
        spare = 0 if item.part.columns else inner.width - self._total(item, cells)
        tops = _starts(inner.top, heights, gap)
        lefts = _starts(inner.left + max(spare, 0) * share, cells, gap)

        def place(number: int) -> Rect:
            child, (row, column) = item.children[number], divmod(number, item.columns)
            width = self._fitted(child, cells[column])
            own = min(self.height(child, width), heights[row])
            x = lefts[column] + (cells[column] - width) * share
            y = tops[row] + (heights[row] - own) / 2
            return Rect(round(x), round(y), round(x + width), round(y + own))

        whole = self.tree.root.unscrolled
        mirrored = self._look.mirrored
        item.arrangement = Arrangement(
            tops, (lambda at: mirror(place(at), whole)) if mirrored else place
        )
        for child in item.children if item in self.tree.elastic else ():
            if isinstance(child.part, UiBox):
                self._arrange(child, place(child.number))


def _starts(first: float, lengths: list[float], gap: float) -> list[float]:
    return list(accumulate([length + gap for length in lengths], initial=first))[:-1]


def _is_long(box: LayoutItem) -> bool:
    return len(box.children) > LONG_LIST and box.part.columns > 0


def _is_plain(item: LayoutItem) -> bool:
    """Whether it is as large as any of its kind whose words are as wide."""
    part, node = item.part, item.node
    if node.width is not None or node.height is not None:
        return False
    if (kind := type(part)) is UiButton:
        return part.icon is None and not part.detail
    if kind is UiLabel:
        return part.size is None and part.role != "heading"
    return kind in (UiSlider, UiToggle, UiTextField, UiRebind)


def icon_size(
    item: LayoutItem, look: MenuLook, assets: Assets, height: float
) -> tuple[float, float]:
    """A button's icon is made smaller to fit it, but never larger."""
    if item.part.icon is None:
        return 0, 0
    picture = assets.get(item.part.icon)
    scale = min(max(height - look.gap * 2, 0) / picture.height, 1)
    return picture.width * scale, picture.height * scale


def _stretches(item: LayoutItem) -> bool:
    return item.node.width is None and not isinstance(item.part, UiPicture)


def _grows(item: LayoutItem) -> bool:
    if item.node.grow is not None:
        return item.node.grow
    return _stretches(item) and not isinstance(item.part, UiLabel)


def _shrinks(item: LayoutItem) -> bool:
    return any(isinstance(it.part, UiBox) and it.part.shrinks for it in item.walk())
