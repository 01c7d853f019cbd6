"""A menu's entities as a tree, with the rectangle of each."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.widgets import (
    KINDS,
    UiBox,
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
_ROW_TOP = attrgetter("row_top")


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


@dataclass(slots=True, eq=False)
class LayoutItem:
    """One visible widget."""

    entity: int
    node: UiNode
    part: Any
    """Its component of one of the KINDS. A spacer has none."""
    parent: "LayoutItem | None"
    enabled: bool
    align: str
    children: list["LayoutItem"] = field(default_factory=list)
    unscrolled: Rect = NOWHERE
    """Where it would be if no list had scrolled."""
    row_top: float = 0.0
    """That of its row in its container, likewise."""
    screen: Rect = NOWHERE
    """All that the outermost may cover."""
    overflow: float = 0.0
    """How far a container can scroll."""
    lift: float = 0.0
    """How far it had when its tree last followed the scrolling."""
    rim: float | None = None
    """If a container cuts off what it holds, how far inside its top and bottom edges."""
    known_stops: "list[LayoutItem] | None" = None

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
        if not self.children:
            return
        window, children = self.window, self.children
        top, bottom = max(top, window.top), min(bottom, window.bottom)
        lift = children[0].unscrolled.top - children[0].area.top
        first = bisect_left(children, top + lift - _ROUNDING, key=_ROW_TOP)
        first = bisect_left(children, children[max(first - 1, 0)].row_top, key=_ROW_TOP)
        end = bisect_left(children, bottom + lift + _ROUNDING, key=_ROW_TOP)
        for child in children[first:end]:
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

    def rows(self) -> list[list["LayoutItem"]]:
        count = self.part.columns or len(self.children) or 1
        return [self.children[at : at + count] for at in range(0, len(self.children), count)]

    def stops(self) -> list["LayoutItem"]:
        """What can take the focus here. A list with nothing else does, so that it can scroll."""
        if not self.enabled or self.part is None or isinstance(self.part, UiLabel | UiPicture):
            return []
        if not isinstance(self.part, UiBox):
            return [self]
        if self.known_stops is None:
            inner = [stop for child in self.children for stop in child.stops()]
            self.known_stops = inner or ([self] if self.overflow else [])
        return self.known_stops


class MenuTree:
    """One menu, until a widget comes or goes, or changes in more than its words or value."""

    def __init__(self, world: World, entity: int) -> None:
        self.menu = world.get(entity, UiMenu)
        self.members: set[int] = set()
        """Its entities, hidden ones too."""
        self.items: dict[int, LayoutItem] = {}
        root = self._grow(world, entity, None, 0)
        assert root is not None
        self.root = root
        self.stops: list[LayoutItem] = []
        self.scrolling: list[LayoutItem] = []
        """The containers that can."""
        self.version = 0
        """Rises whenever it is to be painted again."""
        self.sourced = [
            it for it in self.items.values() if isinstance(it.part, UiLabel) and it.part.source
        ]
        """The labels that ask a function for their words."""
        self.dialogue = next(
            (it for it in self.items.values() if isinstance(it.part, UiDialogue)), None
        )

    @property
    def focus(self) -> LayoutItem | None:
        """If the widget that had it is gone or disabled, its neighbour takes it."""
        item = self.items.get(self.menu.focus or 0)
        if item is not None and item in self.stops:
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
        self, world: World, entity: int, parent: LayoutItem | None, depth: int
    ) -> LayoutItem | None:
        parts = world.components(entity)
        if entity in self.members or UiNode not in parts:
            return None
        if depth > MAX_DEPTH:
            raise ValueError(f"entity {entity}: containers are nested over {MAX_DEPTH} deep")
        self.members.add(entity)
        node: UiNode = parts[UiNode]
        if parent is not None and not node.visible:
            return None
        for kind in KINDS:
            if (part := parts.get(kind)) is not None:
                break
        item = self.items[entity] = LayoutItem(
            entity,
            node,
            part,
            parent,
            bool(node.enabled) and (parent is None or parent.enabled),
            node.align or (parent.align if parent else "center"),
        )
        if isinstance(item.part, UiBox):
            grown = (self._grow(world, child, item, depth + 1) for child in item.part.children)
            item.children = [child for child in grown if child is not None]
        return item


def _is_solid(item: LayoutItem) -> bool:
    if isinstance(item.part, UiBox):
        return bool(item.part.panel or item.overflow)
    return not (item.part is None or isinstance(item.part, UiLabel | UiPicture))
