"""Menus: laying widgets out, operating them and drawing them. `hv.ui` makes them."""

from ecs_hyperview.systems.ui.dialogue import PAGE_BREAK
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.navigation import reveal
from ecs_hyperview.systems.ui.rebinding import action_label, bound
from ecs_hyperview.systems.ui.system import MenuSystem, install

__all__ = ["PAGE_BREAK", "MenuSystem", "Menus", "action_label", "bound", "install", "reveal"]
