"""The keywords that style a label, a bar and a burst, so that a type checker knows them."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from ecs_hyperview.components.emitter import Span
from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.text import FontRef


class TextStyle(TypedDict, total=False):
    size: float
    color: Paint
    font: FontRef | list[FontRef] | tuple[FontRef, ...] | None
    align: Literal["left", "center", "right"]
    wrap: float | None
    stroke: float
    stroke_color: Paint
    offset: Point


class BarStyle(TypedDict, total=False):
    maximum: float | None
    width: float | None
    height: float
    color: Paint
    back: Paint
    offset: Point
    hide_full: bool


class EmitterStyle(TypedDict, total=False):
    rate: float
    image: ImageRef | None
    life_seconds: Span
    speed: Span
    direction: float
    spread: float
    offset: Point
    radius: float
    size: Span
    colors: Sequence[tuple[int, ...] | str]
    opacity: Span
    spin: float
    gravity: Point
    drag: float
    additive: bool
    z: float
    active: bool
    owed: float
