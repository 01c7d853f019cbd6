"""A menu's entities as a tree, with the rectangle of each."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.widgets import (
    KINDS,
    UiBox,
    UiButton,
    UiDialogue,
    UiLabel,
    UiMenu,
    UiNode,
    UiPicture,
)
from ecs_hyperview.core.world import World

MAX_DEPTH = 50
"""Containers within containers."""
_ROUNDING = 2
"""Pixels by which a widget may stand out of its row."""
_KINDS = frozenset(KINDS)
_INERT = (type(None), UiLabel, UiPicture)


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        """Of the centre."""
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def has(self, point: Point) -> bool:
        return self.left <= point[0] < self.right and self.top <= point[1] < self.bottom

    def inset(self, across: float, down: float = 0.0) -> "Rect":
        return Rect(self.left + across, self.top + down, self.right - across, self.bottom - down)

    def band(self, height: float) -> "Rect":
        """As wide, about the same centre."""
        return self.inset(0, (self.height - height) / 2)

    def within(self, other: "Rect") -> "Rect":
        """The part of both, whose width or height is not above 0 if there is none."""
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


NOWHERE = Rect(0, 0, 0, 0)


class Arrangement(NamedTuple):
    """Where a container has put its children."""

    tops: list[float]
    """Of each row."""
    place: Callable[[int], Rect]
    """Works out the rectangle of a child, from its number."""


class LayoutItem:
    """One visible widget. Most keep these defaults, which so cost nothing to make."""

    children: Sequence["LayoutItem"] = ()
    estimate: float | None = None
    """Nearly the width of its words, if it is in a long list and they alone decide its size."""
    version: int = 0
    """Rises when its words or its value change."""
    arrangement: Arrangement | None = None
    placed: tuple[Arrangement | None, Rect] = (None, NOWHERE)
    """Its container's arrangement when it was last asked for, and its rectangle in that."""
    screen: Rect = NOWHERE
    """All that the outermost may cover."""
    overflow: float = 0.0
    """How far a container can scroll."""
    lift: float = 0.0
    """How far it had when its tree last followed the scrolling."""
    rim: float | None = None
    """If a container cuts off what it holds, how far inside its top and bottom edges."""
    known_stops: "list[LayoutItem] | None" = None

    def __init__(
        self,
        entity: int,
        node: UiNode,
        part: Any,
        parent: "LayoutItem | None",
        enabled: bool,
        align: str,
        number: int = 0,
    ) -> None:
        self.entity, self.node, self.parent = entity, node, parent
        self.part = part
        """Its component of one of the KINDS. A spacer has none."""
        self.enabled, self.align = enabled, align
        self.number = number
        """Among its container's children."""

    @property
    def unscrolled(self) -> Rect:
        """Where it would be if no list had scrolled. A row that never shows is never placed."""
        if self.parent and (now := self.parent.arrangement) and now is not self.placed[0]:
            self.placed = now, now.place(self.number)
        return self.placed[1]

    @unscrolled.setter
    def unscrolled(self, area: Rect) -> None:
        self.placed = None, area

    @property
    def columns(self) -> int:
        """Of a container."""
        count: int = self.part.columns or len(self.children) or 1
        return count

    @property
    def scrolled(self) -> float:
        return round(min(self.part.offset, self.overflow)) if self.overflow else 0

    @property
    def area(self) -> Rect:
        lift, box = 0.0, self.parent
        while box is not None:
            lift, box = lift + box.lift, box.parent
        left, top, right, bottom = self.unscrolled
        return Rect(left, top - lift, right, bottom - lift) if lift else self.unscrolled

    @property
    def clip(self) -> Rect:
        """What its containers let show."""
        return self.screen if self.parent is None else self.parent.window

    @property
    def window(self) -> Rect:
        """The clip of its children."""
        return self.clip if self.rim is None else self.clip.within(self.area.inset(0, self.rim))

    def between(self, top: float, bottom: float) -> Iterator["LayoutItem"]:
        """As `walk`, without the rows that are cut off, or are not between these heights."""
        yield self
        if not (self.children and self.arrangement):
            return
        window, tops = self.window, self.arrangement.tops
        top, bottom = max(top, window.top), min(bottom, window.bottom)
        lift = self.lift + self.unscrolled.top - self.area.top
        first = bisect_left(tops, top + lift - _ROUNDING)
        first = bisect_left(tops, tops[max(first - 1, 0)])
        end = bisect_left(tops, bottom + lift + _ROUNDING)
        for child in self.children[first * self.columns : end * self.columns]:
            yield from child.between(top, bottom)

    def walk(self) -> Iterator["LayoutItem"]:
        """Itself and all within it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def containers(self) -> Iterator["LayoutItem"]:
        """From the nearest outwards."""
        item = self.parent
        while item is not None:
            yield item
            item = item.parent

    def rows(self) -> list[Sequence["LayoutItem"]]:
        count = self.columns
        return [self.children[at : at + count] for at in range(0, len(self.children), count)]

    def stops(self) -> list["LayoutItem"]:
        """What can take the focus here. A list with nothing else does, so that it can scroll."""
        if not self.enabled or type(self.part) in _INERT:
            return []
        if not isinstance(self.part, UiBox):
            return [self]
        if self.known_stops is None:
            inner = []
            for child in self.children:
                if type(child.part) is UiBox:
                    inner += child.stops()
                elif child.enabled and type(child.part) not in _INERT:
                    inner.append(child)
            self.known_stops = inner or ([self] if self.overflow else [])
        return self.known_stops


class MenuTree:
    """One menu, until a widget comes or goes, or changes in more than its words or value."""

    def __init__(self, world: World, entity: int, spare: Mapping[int, LayoutItem]) -> None:
        """`spare` has an earlier tree's items whose widgets are unchanged, to be used again."""
        self.menu = world.get(entity, UiMenu)
        self.members: set[int] = set()
        """Its entities: hidden ones too, and closed ones, which a rewind may bring back."""
        self.items: dict[int, LayoutItem] = {}
        self.sourced: list[LayoutItem] = []
        """The labels that ask a function for their words."""
        self.boxes: list[LayoutItem] = []
        self.elastic: set[LayoutItem | None] = set()
        """Those that hold another, or a spacer."""
        self.dialogue: LayoutItem | None = None
        self.backs: list[LayoutItem] = []
        """The buttons that Escape presses."""
        (self.root,) = self._grow(world, (entity,), None, 0, spare)
        self.stops: list[LayoutItem] = []
        self.scrolling: list[LayoutItem] = []
        """The containers that can."""
        self.version = 0
        """Rises whenever all of it is to be painted again."""
        self.rewordings = 0
        """Rises with the `version` of any item."""

    def is_stop(self, item: LayoutItem) -> bool:
        """Whether it is among the `stops`. A dialogue is none once its answers show."""
        if item is self.dialogue and item.part.choices in self.items:
            return False
        return item.stops()[:1] == [item]

    @property
    def focus(self) -> LayoutItem | None:
        """If the widget that had it is gone or disabled, its neighbour takes it."""
        item = self.items.get(self.menu.focus or 0)
        if item is not None and self.is_stop(item):
            return item
        if not (self.stops and self.menu.modal):
            return None
        if (lost := self.menu.focus) is None or self.dialogue:
            return self.stops[0]
        # Widgets are spawned in reading order, so an id still tells where its widget stood.
        return min(self.stops, key=lambda it: (abs(it.entity - lost), -it.entity))

    def follow_scrolling(self) -> None:
        """Moves what has scrolled, which is far cheaper than laying the menu out again."""
        for box in self.scrolling:
            if box.lift != box.scrolled:
                box.lift, self.version = box.scrolled, self.version + 1

    def items_at(self, point: Point) -> list[LayoutItem]:
        """From the outermost inwards."""
        near = self.root.between(point[1], point[1])
        return [it for it in near if it.area.has(point) and it.clip.has(point)]

    def hit_test(self, point: Point) -> LayoutItem | None:
        """The innermost widget at a point. The gaps of a container with no panel are not solid."""
        hits = self.items_at(point)
        return hits[-1] if any(map(_is_solid, hits)) else None

    def _grow(
        self,
        world: World,
        entities: tuple[int, ...],
        parent: LayoutItem | None,
        depth: int,
        spare: Mapping[int, LayoutItem],
    ) -> list[LayoutItem]:
        """The items of those that are visible."""
        if depth > MAX_DEPTH and entities:
            raise ValueError(f"entity {entities[0]}: containers are nested over {MAX_DEPTH} deep")
        enabled, align = (parent.enabled, parent.align) if parent else (True, "center")
        members, items, grown = self.members, self.items, list[LayoutItem]()
        find: Any = world.find
        kind: Any = None
        for entity in entities:
            if entity in members:
                continue
            members.add(entity)
            item = spare.get(entity)
            if (node := item.node if item else find(entity, UiNode)) is None:
                continue
            live, side = enabled if node.enabled else False, node.align or align
            if item:
                kind = (part := item.part) and type(part)
                item.parent, item.enabled, item.align, item.number = parent, live, side, len(grown)
            elif parent and not node.visible:
                continue
            else:
                if (part := find(entity, kind)) is None:  # Most are of the kind of the one before.
                    kind = next(filter(_KINDS.__contains__, world.components(entity)), None)
                    part = find(entity, kind)
                item = LayoutItem(entity, node, part, parent, live, side, len(grown))
            items[entity] = item
            grown.append(item)
            if kind is UiButton and part.is_back:
                self.backs.append(item)
            elif kind is None:
                self.elastic.add(parent)
            elif kind is UiBox:
                self.elastic.add(parent)
                self.boxes.append(item)
                item.children = self._grow(world, part.children, item, depth + 1, spare)
            elif kind is UiLabel and part.source:
                self.sourced.append(item)
            elif kind is UiDialogue:
                self.dialogue = self.dialogue or item
        return grown


def _is_solid(item: LayoutItem) -> bool:
    if isinstance(item.part, UiBox):
        return bool(item.part.panel or item.overflow)
    return type(item.part) not in _INERT
