"""Menus, dialogue and the ready screens for options and save slots.

    hv.ui.menu(scene, hv.ui.heading("Paused"), hv.ui.back("Resume"), pause=True)

See docs/menus.md and docs/options.md.
"""

from ecs_hyperview.components.theme import Skin, Theme
from ecs_hyperview.components.widgets import Answered, MenuClosed, WidgetChanged, WidgetPressed
from ecs_hyperview.ui.containers import column, grid, panel, row, scroll, spacer
from ecs_hyperview.ui.handle import Widget
from ecs_hyperview.ui.opening import active, find, hud, menu
from ecs_hyperview.ui.screens import options, slots
from ecs_hyperview.ui.speech import dialogue, say
from ecs_hyperview.ui.widgets import (
    back,
    button,
    choice,
    heading,
    label,
    picture,
    rebind,
    slider,
    text_field,
    toggle,
)

__all__ = [
    "Answered",
    "MenuClosed",
    "Skin",
    "Theme",
    "Widget",
    "WidgetChanged",
    "WidgetPressed",
    "active",
    "back",
    "button",
    "choice",
    "column",
    "dialogue",
    "find",
    "grid",
    "heading",
    "hud",
    "label",
    "menu",
    "options",
    "panel",
    "picture",
    "rebind",
    "row",
    "say",
    "scroll",
    "slider",
    "slots",
    "spacer",
    "text_field",
    "toggle",
]
