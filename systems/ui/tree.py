"""A menu's entities as a tree, with the rectangle of each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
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


class Area(NamedTuple):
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

    def inset(self, across: float, down: float = 0.0) -> "Area":
        return Area(self.left + across, self.top + down, self.right - across, self.bottom - down)

    def band(self, height: float) -> "Area":
        """As wide, about the same centre."""
        return self.inset(0, (self.height - height) / 2)

    def within(self, other: "Area") -> "Area":
        """The part of both, whose width or height is not above 0 if there is none."""
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))


NOWHERE = Area(0, 0, 0, 0)


@dataclass(slots=True, eq=False)
class Place:
    """One visible widget."""

    entity: int
    node: UiNode
    part: Any
    """Its component of one of the KINDS. A spacer has none."""
    parent: "Place | None"
    enabled: bool
    align: str
    children: list["Place"] = field(default_factory=list)
    unscrolled: Area = NOWHERE
    """Where it would be if no list had scrolled."""
    area: Area = NOWHERE
    clip: Area = NOWHERE
    """What its containers let show."""
    overflow: float = 0.0
    """How far a container can scroll."""
    rim: float | None = None
    """If a container cuts off what it holds, how far inside its top and bottom edges."""

    @property
    def scrolled(self) -> float:
        return round(min(self.part.offset, self.overflow)) if self.overflow else 0

    def settle(self, lift: float, clip: Area) -> None:
        """Sets `area` and `clip`, here and within. The lists around it have scrolled by `lift`."""
        left, top, right, bottom = self.unscrolled
        self.area, self.clip = Area(left, top - lift, right, bottom - lift), clip
        if self.children:
            lift += self.scrolled
            clip = clip if self.rim is None else clip.within(self.area.inset(0, self.rim))
            for child in self.children:
                child.settle(lift, clip)

    def walk(self) -> Iterator["Place"]:
        """Itself and all within it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def containers(self) -> Iterator["Place"]:
        """From the nearest outwards."""
        place = self.parent
        while place is not None:
            yield place
            place = place.parent

    def rows(self) -> list[list["Place"]]:
        count = self.part.columns or len(self.children) or 1
        return [self.children[at : at + count] for at in range(0, len(self.children), count)]

    def stops(self) -> list["Place"]:
        """What can take the focus here. A list with nothing else does, so that it can scroll."""
        if not self.enabled or self.part is None or isinstance(self.part, UiLabel | UiPicture):
            return []
        if not isinstance(self.part, UiBox):
            return [self]
        inner = [stop for child in self.children for stop in child.stops()]
        return inner or ([self] if self.overflow else [])


class MenuTree:
    """One menu, until one of its components changes in more than focus and scrolling."""

    def __init__(self, world: World, entity: int) -> None:
        self.menu = world.get(entity, UiMenu)
        self.members: set[int] = set()
        """Its entities, hidden ones too."""
        self.places: dict[int, Place] = {}
        root = self._grow(world, entity, None, 0)
        assert root is not None
        self.root = root
        self.stops: list[Place] = []
        self.scrolls: dict[Place, float] = {}
        """The containers that can scroll, and how far each had when its children were placed."""
        self.dialogue = next(
            (it for it in self.places.values() if isinstance(it.part, UiDialogue)), None
        )

    @property
    def focus(self) -> Place | None:
        """If the widget that had it is gone or disabled, its neighbour takes it."""
        place = self.places.get(self.menu.focus or 0)
        if place is not None and place in self.stops:
            return place
        if not (self.stops and self.menu.modal):
            return None
        if (lost := self.menu.focus) is None or self.dialogue:
            return self.stops[0]
        # Widgets are spawned in reading order, so an id still tells where its widget stood.
        return min(self.stops, key=lambda it: (abs(it.entity - lost), -it.entity))

    def follow_scrolling(self) -> None:
        """Moves what has scrolled, which is far cheaper than laying the menu out again."""
        if any(box.scrolled != before for box, before in self.scrolls.items()):
            self.scrolls = {box: box.scrolled for box in self.scrolls}
            self.root.settle(0, self.root.clip)

    def under(self, point: Point) -> Place | None:
        """The innermost widget at a point. The gaps of a container with no panel are not solid."""
        hits = [it for it in self.places.values() if it.area.has(point) and it.clip.has(point)]
        return hits[-1] if any(map(_is_solid, hits)) else None

    def _grow(self, world: World, entity: int, parent: Place | None, depth: int) -> Place | None:
        parts = world.components(entity)
        if entity in self.members or UiNode not in parts:
            return None
        if depth > MAX_DEPTH:
            raise ValueError(f"entity {entity}: containers are nested over {MAX_DEPTH} deep")
        self.members.add(entity)
        node: UiNode = parts[UiNode]
        if parent is not None and not node.visible:
            return None
        place = self.places[entity] = Place(
            entity,
            node,
            next((parts[kind] for kind in KINDS if kind in parts), None),
            parent,
            bool(node.enabled) and (parent is None or parent.enabled),
            node.align or (parent.align if parent else "center"),
        )
        if isinstance(place.part, UiBox):
            grown = (self._grow(world, child, place, depth + 1) for child in place.part.children)
            place.children = [child for child in grown if child is not None]
        return place


def _is_solid(place: Place) -> bool:
    if isinstance(place.part, UiBox):
        return bool(place.part.panel or place.overflow)
    return not (place.part is None or isinstance(place.part, UiLabel | UiPicture))
