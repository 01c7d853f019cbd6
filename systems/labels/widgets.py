"""One-call labels and bars on the HUD."""

from collections.abc import Callable
from typing import Any

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import render
from ecs_hyperview.systems.labels.bars import bar_quads
from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.text import measure, text_quads

HUD_BAR_HEIGHT = 12.0
"""Pixels."""


def spawn_label(world: World, text: object, gob: Gob, style: dict[str, Any]) -> int:
    """`text` is shown as a string; if it is a function, its result is."""
    align = {0.5: "center", 1: "right"}.get(gob.anchor[0], "left")
    label = Text("" if callable(text) else str(text), **{"align": align, **style})
    return _spawn(world, gob, label, text)


def spawn_bar(
    world: World, value: float | Callable[[], float], gob: Gob, style: dict[str, Any]
) -> int:
    bar = Bar(0.0 if callable(value) else value, **{"height": HUD_BAR_HEIGHT, **style})
    return _spawn(world, gob, bar, value)


def _spawn(world: World, gob: Gob, widget: Text | Bar, value: object) -> int:
    entity = world.spawn(gob, widget, Hud())
    if callable(value):
        world.resource(Bindings).bind(entity, type(widget), value)
    return entity


def install(world: World) -> None:
    """Text and bars are drawn."""
    world.use(render.install)
    world.add_resource(Bindings(world))
    world.on_add(Text, lambda _, text: text.font is None or measure(world, text))
    for source in (bar_quads, text_quads):
        world.resource(render.Stage).add_source(source)
