"""Menus, dialogue and the ready screens for options and save slots.

    hv.ui.menu(scene, hv.ui.heading("Paused"), hv.ui.back("Resume"), pause=True)

See docs/menus.md and docs/options.md.
"""

from ecs_hyperview.components.theme import Skin, Theme
from ecs_hyperview.components.widgets import Answered, MenuClosed, WidgetChanged, WidgetPressed
from ecs_hyperview.systems.ui.dialogue_box import dialogue, say
from ecs_hyperview.systems.ui.handle import Widget
from ecs_hyperview.systems.ui.opening import active, add_button, find, hud, menu
from ecs_hyperview.systems.ui.screens import options, slots
from ecs_hyperview.systems.ui.system import MenuSystem as MenuSystem
from ecs_hyperview.systems.ui.system import install as install
from ecs_hyperview.systems.ui.tooltips import TooltipSystem as TooltipSystem
from ecs_hyperview.systems.ui.tooltips import tooltip
from ecs_hyperview.systems.ui.widgets import (
    back,
    button,
    choice,
    column,
    grid,
    heading,
    label,
    panel,
    picture,
    rebind,
    row,
    scroll,
    slider,
    spacer,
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
    "add_button",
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
    "tooltip",
]
