"""One-call labels and bars on the HUD."""

from collections.abc import Callable
from typing import Any, Unpack

from ecs_hyperview.components.bar import Bar
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.components.hud import Hud
from ecs_hyperview.components.rich import Rich, TextLike, Translatable, as_text
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.styles import BarStyle, TextStyle
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import render
from ecs_hyperview.systems.labels.bars import bar_quads
from ecs_hyperview.systems.labels.bindings import Bindings, name_functions, note_origins
from ecs_hyperview.systems.labels.drawing import LabelPainter
from ecs_hyperview.systems.labels.text import measure

HUD_BAR_HEIGHT = 12.0
"""Pixels."""


def label(
    world: World,
    text: TextLike | Callable[[], object],
    x: float,
    y: float,
    *,
    anchor: Point = (0.0, 0.0),
    **style: Unpack[TextStyle],
) -> int:
    """Spawns text on the HUD. A function is asked at each frame. `style` is Text's fields."""
    fields: dict[str, Any] = {"align": {0.5: "center", 1: "right"}.get(anchor[0], "left"), **style}
    widget = Text("" if callable(text) else as_text(text), **fields)
    return _spawn(world, Gob(None, x, y, anchor=anchor), widget, text)


def bar(
    world: World,
    value: float | Callable[[], float],
    x: float,
    y: float,
    *,
    anchor: Point = (0.0, 0.0),
    **style: Unpack[BarStyle],
) -> int:
    """Spawns a bar on the HUD. A function is asked at each frame. `style` is Bar's fields."""
    fields: dict[str, Any] = {"height": HUD_BAR_HEIGHT, **style}
    widget = Bar(0.0 if callable(value) else value, **fields)
    return _spawn(world, Gob(None, x, y, anchor=anchor), widget, value)


def _spawn(world: World, gob: Gob, widget: Text | Bar, value: object) -> int:
    world.use(install)
    entity = world.spawn(gob, widget, Hud())
    if callable(value):
        world.resource(Bindings).bind(entity, type(widget), value)
    return entity


@declare(
    Bar,
    GridFont,
    Rich,
    Text,
    Translatable,
    resources=[Bindings],
    migrations={2: note_origins, 3: name_functions},
)
def install(world: World) -> None:
    """Text and bars are drawn."""
    world.use(render.install)
    world.add_resource(Bindings(world))
    world.on_add(Text, lambda _, text: _try_files(world, text))
    for source in (bar_quads, LabelPainter(world)):
        world.resource(render.Stage).add_source(source)


def _try_files(world: World, text: Text) -> None:
    """So that a bad font or a missing icon fails at the spawn, and not in a frame."""
    if text.font is not None or not isinstance(text.text, str):
        measure(world, text)
