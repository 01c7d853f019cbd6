"""What using a widget does. The game is called last, since it may close the menu or load a save."""

import math
from collections.abc import Callable
from typing import Any

from ecs_hyperview.components.widgets import (
    UiButton,
    UiChoice,
    UiSlider,
    UiToggle,
    WidgetChanged,
    WidgetPressed,
)
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

_DIGITS = 12
"""A slider's value is rounded to these, so that three steps of 0.1 are 0.3."""
_ON_STEP = 1e-6
"""In steps. A value that is as near as this to one of a slider's steps is on it."""


def notify(world: World, event: object, callback: Callable[..., object] | None, *args: Any) -> None:
    if callback is not None:
        world.call(callback, *args)
    world.emit(event)


def changed(world: World, item: LayoutItem, value: object) -> None:
    notify(world, WidgetChanged(item.entity, item.node.name, value), item.part.on_change, value)


def press(world: World, tree: MenuTree, item: LayoutItem) -> None:
    button: UiButton = item.part
    if button.closes:
        world.despawn(tree.root.entity)
    notify(world, WidgetPressed(item.entity, item.node.name), button.on_press)


def slide(world: World, item: LayoutItem, steps: int) -> None:
    """To a number of steps above `low`. The last is `high`, even if that one is shorter."""
    slider: UiSlider = item.part
    value = min(max(round(slider.low + steps * slider.step, _DIGITS), slider.low), slider.high)
    if isinstance(slider.value, int) and isinstance(slider.step, int) and value == int(value):
        value = int(value)
    if value != slider.value:
        slider.value = value
        changed(world, item, value)


def slide_to(world: World, item: LayoutItem, share: float) -> None:
    """To the step that is nearest to a share of the way along."""
    slider: UiSlider = item.part
    last = (slider.high - slider.low) / slider.step
    wanted = min(max(share, 0), 1) * last
    below = math.floor(wanted)
    slide(world, item, below + (wanted > (below + min(below + 1, last)) / 2))


def adjust(world: World, item: LayoutItem, by: int) -> None:
    """Left is -1, and right is 1."""
    part = item.part
    if isinstance(part, UiSlider):
        now = (part.value - part.low) / part.step
        start = math.floor(now + _ON_STEP) if by > 0 else math.ceil(now - _ON_STEP)
        slide(world, item, start + by)
    elif isinstance(part, UiToggle) and part.value != (by > 0):
        part.value = by > 0
        changed(world, item, part.value)
    elif isinstance(part, UiChoice) and len(part.options) > 1:
        part.index = (part.index + by) % len(part.options)
        changed(world, item, part.value)
