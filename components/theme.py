"""How menus look."""

from dataclasses import KW_ONLY, dataclass, fields
from os import PathLike
from typing import Annotated, Any

from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.components.made_sound import MadeSound
from ecs_hyperview.components.paint import PAINT, Paint, rgba
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.records import check_record
from ecs_hyperview.components.rules import Rule, is_finite, is_whole, optional, rule_of
from ecs_hyperview.components.text import FONT, SIZE

MAX_TRIM = 200
"""Pixels of a radius, a rim or a shadow."""

_TRIM = Rule(lambda it: is_finite(it) and 0 <= it <= MAX_TRIM, f"from 0 to {MAX_TRIM}")
_SCALE = Rule(lambda it: is_finite(it) and 0 < it <= 64, "above 0, and at most 64")
_BORDERS = Rule(
    lambda sides: len(sides) == 4 and all(is_whole(side) and side >= 0 for side in sides),
    "whole numbers of pixels: (left, top, right, bottom)",
)
_SOUND = optional(
    Rule(lambda it: isinstance(it, str | PathLike | MadeSound), "the name of a sound, or an sfx")
)


def _settle(instance: Any) -> None:
    """Checks each field, and makes it hashable."""
    check_record(instance)
    for field in fields(instance):
        rule, value = rule_of(type(instance), field.type), getattr(instance, field.name)
        if rule and rule.accepts is PAINT.accepts:
            object.__setattr__(instance, field.name, rgba(value))
        elif isinstance(value, list):
            object.__setattr__(instance, field.name, tuple(value))


@dataclass(frozen=True, slots=True)
class Skin:
    """A background of any size: a rounded rectangle, or else a nine-slice picture."""

    color: Paint = (255, 255, 255)
    """The fill, or the tint of `image`."""
    _: KW_ONLY
    radius: Annotated[float, _TRIM] = 0.0
    rim: Paint = (0, 0, 0, 0)
    rim_width: Annotated[float, _TRIM] = 1.0
    shadow: Annotated[float, _TRIM] = 0.0
    """How far a soft shadow reaches, in pixels."""
    image: Annotated[ImageRef | None, optional(IMAGE)] = None
    borders: Annotated[tuple[int, int, int, int] | None, optional(_BORDERS)] = None
    """The pixels at the left, top, right and bottom of `image` that do not stretch."""
    scale: Annotated[float, _SCALE] = 1.0
    """Magnifies those borders."""

    def __post_init__(self) -> None:
        _settle(self)


_Skin = Annotated[Skin | None, optional(Rule(lambda it: isinstance(it, Skin), "a Skin"))]


@dataclass(frozen=True, slots=True, kw_only=True)
class Theme:
    """The look of every menu in a scene, as a resource. A skin left out is made of the colours."""

    __transient__ = True

    font: Annotated[Any, optional(FONT)] = None
    size: Annotated[float | None, optional(SIZE)] = None
    """Of text, in pixels; all spacing follows it. None is a thirtieth of the scene's height."""
    smooth: bool = True
    """False keeps text and pictures blocky, for pixel art."""
    text: Paint = (236, 240, 250)
    accent: Paint = (72, 118, 255)
    surface: Paint = (24, 28, 42, 246)
    warning: Paint = (255, 184, 76)
    focused_text: Annotated[tuple[int, ...] | str | None, optional(PAINT)] = None
    """On the button that has the focus."""
    radius: Annotated[float | None, optional(_TRIM)] = None
    panel: _Skin = None
    button: _Skin = None
    button_focused: _Skin = None
    button_pressed: _Skin = None
    row: _Skin = None
    """Behind a widget that holds a value. If only `button` is given, that serves."""
    row_focused: _Skin = None
    well: _Skin = None
    """Behind typed text and the names of keys."""
    track: _Skin = None
    fill: _Skin = None
    knob: _Skin = None
    move_sound: Annotated[str | PathLike[str] | MadeSound | None, _SOUND] = None
    press_sound: Annotated[str | PathLike[str] | MadeSound | None, _SOUND] = None

    def __post_init__(self) -> None:
        _settle(self)
