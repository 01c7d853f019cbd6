"""Colours that may be translucent, or given by name."""

import functools
from collections.abc import Sequence
from typing import Annotated

from ecs_hyperview.components.picture import box
from ecs_hyperview.components.rules import COLOR, Rule, TupleRule


def rgba(color: Sequence[int] | str) -> tuple[int, ...]:
    """Red, green, blue and alpha of any colour that `box` takes."""
    return _parse(color if isinstance(color, str) else tuple(color))


def rgb(color: Sequence[float] | str) -> Sequence[float]:
    """Three numbers as they are, or those of an opaque colour's name."""
    return _parse(color)[:3] if isinstance(color, str) else color


@functools.lru_cache(maxsize=256)
def _parse(color: tuple[int, ...] | str) -> tuple[int, ...]:
    return box(1, 1, color).color


PAINT = Rule(rgba, "3 or 4 numbers from 0 to 255, or a CSS colour")
OPAQUE = TupleRule(
    lambda color: _parse(color)[3] == 255 if isinstance(color, str) else COLOR.accepts(color),
    f"{COLOR.wanted}, or an opaque CSS colour",
    COLOR.span,
    COLOR.length,
)

Opaque = Annotated[tuple[int, int, int] | str, OPAQUE]
Paint = Annotated[tuple[int, ...] | str, PAINT]
